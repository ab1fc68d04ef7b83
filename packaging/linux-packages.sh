#!/bin/sh
# Installs what Debian or Ubuntu needs to run the program, and to build and try the AppImage.
# Run it as root.
set -eu
apt-get update -qq
grep -v '^#' "$(dirname "$0")/linux-packages.txt" | xargs apt-get install -y -qq --no-install-recommends \
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-randr0 libxkbcommon-x11-0 \
    binutils squashfs-tools desktop-file-utils shared-mime-info libglib2.0-bin xvfb xauth
