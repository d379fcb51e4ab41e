#!/bin/sh
# Installs programs that Debian lacks from conda-forge, into the user's cache, and prints their folder.
set -eu

folder=${XDG_CACHE_HOME:-$HOME/.cache}/sprawl/$(echo "$*" | tr -c 'a-z0-9.\n' -)
if [ ! -e "$folder/installed" ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba, which is needed to get: $*" >&2 && exit 1; }
    [ "${NO_INSTALL:-0}" = 0 ] || { echo "These conda-forge packages are missing: $*" >&2 && exit 1; }
    echo "Installing from conda-forge: $*" >&2
    micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    touch "$folder/installed"
fi
echo "$folder/bin"
