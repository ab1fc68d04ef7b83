"""Says which packages to install when Linux lacks a library that Qt's wheels count on."""

import ctypes
from collections.abc import Mapping

from rules.errors import Refusal


def require_libraries(who_needs: str, libraries: Mapping[str, tuple[str, str]]) -> None:
    """Refuse unless all the libraries load. Each comes with its Debian and Fedora packages."""
    missing = [packages for library, packages in libraries.items() if not _loads(library)]
    if missing:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing, strict=True))
        raise Refusal(
            f"{who_needs} system libraries that are missing. Install them with\n"
            f"  sudo apt install {debian}   (Debian, Ubuntu)\n"
            f"  sudo dnf install {fedora}   (Fedora)"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
