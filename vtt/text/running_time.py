"""How long a sound or a video lasts, as players of music show it."""


def running_time(seconds: float) -> str:
    """Return a length such as "0.4 s", "3:07" or "1:02:03"."""
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
