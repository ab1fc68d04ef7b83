#!/bin/sh
# Installs what Debian or Ubuntu needs to run the tests, and to build and try the AppImage.
# Run it as root.
set -eu
apt-get update -qq
apt-get install -y -qq --no-install-recommends \
    libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 fonts-dejavu-core \
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-randr0 libxkbcommon-x11-0 \
    libva2 libva-drm2 libpulse0 libdrm2 libxrandr2 libxext6 libgssapi-krb5-2 \
    binutils squashfs-tools desktop-file-utils shared-mime-info libglib2.0-bin xvfb xauth
