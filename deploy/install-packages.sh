#!/bin/sh
# Installs the Debian or Ubuntu packages of the named groups that are missing, and says which.
# With NO_INSTALL=1 it only lists them.
set -eu

least_node=18.19

packages_of() {
    case $1 in
    build) echo gcc g++ libc6-dev pkg-config libmicrohttpd-dev libjansson-dev libsqlite3-dev libpng-dev \
        zlib1g-dev libxxhash-dev nettle-dev libjpeg-dev libtiff-dev libgdal-dev libproj-dev \
        libexif-dev libpq-dev libcurl4-gnutls-dev libstb-dev libunistring-dev libexpat1-dev \
        libmeshoptimizer-dev libzip-dev libgeos-dev libprotozero-dev fonts-dejavu-core ;;
    demo) echo curl jq ;;
    test) echo libcmocka-dev python3 libgmp-dev nodejs npm ca-certificates ;;
    lint) echo clang clang-format clang-tidy libclang-rt-dev ;;
    full) echo assimp-utils blender chromium imagemagick postgresql gdal-bin nginx-light qhull-bin admesh python3-networkx python3-numpy sumo \
        python3-gdal python3-geopandas python3-osmnx python3-pyosmium python3-igraph python3-shapely python3-pyproj python3-scipy \
        prometheus systemd pgbouncer strace prusa-slicer ;;
    bench) echo libcgal-dev libqhull-dev python3-scipy python3-skimage sumo glmark2-data gdal-bin ;;
    image) echo buildah debootstrap curl jq iproute2 ;;
    *) echo "$0: there is no group of packages called $1" >&2 && exit 2 ;;
    esac
}

is_present() {
    # Node.js is often installed from elsewhere, and Debian's would then conflict with it.
    case $1 in
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
        grep -qE "^installed (.* )?$(echo "$1" | sed 's/+/[+]/g')[ ,]" ;;
    esac
}

# Says why, and fails, if the Node.js that is installed is too old.
check_node() {
    command -v node >/dev/null || return 0
    version=$(node --version | tr -d v)
    [ "$(printf '%s\n' $least_node "$version" | sort -V | head -n 1)" != $least_node ] || return 0
    echo "The tests need Node.js $least_node or later, but $(command -v node) is $version." \
        "Install a newer one, from nodejs.org or conda-forge, and put it first on the PATH." >&2
    exit 1
}

install_missing() {
    missing=
    for package in "$@"; do
        is_present "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    if [ "${NO_INSTALL:-0}" != 0 ]; then
        echo "These packages are missing; install them, or let make demo or make test do so:$missing"
        exit 1
    fi
    as_root=
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || { echo "Ask an administrator to install:$missing" >&2 && exit 1; }
        as_root=sudo
    fi
    echo "Installing:$missing"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

wanted=$(for group in "$@"; do packages_of "$group"; done)
if command -v dpkg-query >/dev/null; then
    install_missing $wanted
else
    echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of:" $wanted
fi
case $wanted in *nodejs*) check_node ;; esac
