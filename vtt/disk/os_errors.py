"""The system's errors, in words for the GM."""

import errno

from vtt.disk.windows import is_too_long


def reason_of(error: OSError) -> str:
    """Return why a file could not be used, as the end of a sentence."""
    if error.errno == errno.ENOSPC:
        return "the disk is full"
    if is_too_long(error):
        return "its path is too long for Windows"
    reason = str(error.strerror)
    return reason if reason.startswith("Windows") else reason.lower()
