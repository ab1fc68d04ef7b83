"""Which release this is."""


def version() -> str:
    """Return the installed package's version. A checkout that was never installed has none."""
    from importlib import metadata  # slow to import, and the start has no use for it

    try:
        return metadata.version("lantern-table")
    except metadata.PackageNotFoundError:
        return "(not installed)"
