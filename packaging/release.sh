#!/usr/bin/env bash
# Attaches the installers in dist/, with their checksums, to a tag's release on GitHub.
# If the tag has no release, it makes one with the changelog's section for that version.
#
#     packaging/release.sh v0.2.0
set -euo pipefail
tag=${1:?Give the tag, such as v0.2.0.}
version=${tag#v}
cd "$(dirname "$0")/../dist"

if ! compgen -G "Lantern-Table-$version-*" >/dev/null; then
    echo "dist/ has no installer of $version. The tag must match the version in pyproject.toml." >&2
    exit 1
fi
installers=("Lantern-Table-$version-"*)
sha256sum "${installers[@]}" >SHA256SUMS

if gh release view "$tag" >/dev/null 2>&1; then
    gh release upload "$tag" --clobber "${installers[@]}" SHA256SUMS
else
    awk -v version="$version" '/^## / { wanted = ($2 == version); next } wanted' ../CHANGELOG.md |
        gh release create "$tag" --verify-tag --title "Lantern Table $version" --notes-file - \
            "${installers[@]}" SHA256SUMS
fi
