"""The campaign clock counts seconds from the start of day 1."""


def show_clock(seconds: int) -> str:
    days, rest = divmod(seconds, 86_400)
    return f"Day {days + 1}, {rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"
