#!/bin/sh
# Puts Lantern Table in this user's menu, and lets a double click open a campaign.
# With --remove, takes it out again. Neither touches campaigns, backups or settings.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
program=$HOME/.local/lib/lantern-table
bin=$HOME/.local/bin
entry=$data/applications/lantern-table.desktop
icon=$data/icons/hicolor/scalable/apps/lantern-table.svg
kind=$data/mime/packages/lantern-table.xml

if [ "${1:-}" = --remove ]; then
    for name in vtt lantern-table; do
        [ "$(readlink "$bin/$name")" != "$program/$name" ] || rm "$bin/$name"
    done
    rm -rf "$program" "$entry" "$icon" "$kind"
    echo "Lantern Table is removed. Your campaigns are where they were."
else
    mkdir -p "${program%/*}" "$bin" "${entry%/*}" "${icon%/*}" "${kind%/*}"
    # Copied first: the old version stays if the disk fills, and this may be that very folder.
    rm -rf "$program.new"
    cp -a "$here" "$program.new"
    rm -rf "$program"
    mv "$program.new" "$program"
    for name in vtt lantern-table; do
        [ -e "$bin/$name" ] || ln -sf "$program/$name" "$bin/$name"
    done
    cp "$program/lantern-table.svg" "$icon"
    cp "$program/lantern-table.xml" "$kind"
    grep -v '^Exec=' "$program/lantern-table.desktop" >"$entry"
    printf 'Exec="%s" %%f\n' "$program/lantern-table" >>"$entry"
    echo "Lantern Table is in your menu. You can delete what you downloaded."
fi
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
