"""Makes a process give way to all others, so that work in the background never slows the window."""

import ctypes
import os
import sys

_NICENESS = 10
_BELOW_NORMAL = 0x4000  # Windows' BELOW_NORMAL_PRIORITY_CLASS
_THIS_PROCESS = ctypes.c_void_p(-1)  # what Windows' GetCurrentProcess returns


def lower_priority() -> None:
    """Lower the priority of the process that calls this."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(_THIS_PROCESS, _BELOW_NORMAL)
    else:
        os.nice(_NICENESS)
