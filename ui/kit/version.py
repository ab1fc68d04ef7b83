"""Which release this is."""

from importlib import metadata


def version() -> str:
    """Return the installed package's version. A checkout that was never installed has none."""
    try:
        return metadata.version("lantern-table")
    except metadata.PackageNotFoundError:
        return "(not installed)"
