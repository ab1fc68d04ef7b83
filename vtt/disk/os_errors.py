"""The system's errors, in words for the GM."""

import errno


def reason_of(error: OSError) -> str:
    """Return why a file could not be used, as the end of a sentence."""
    return "the disk is full" if error.errno == errno.ENOSPC else str(error.strerror).lower()
