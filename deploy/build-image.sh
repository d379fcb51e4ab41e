#!/bin/sh
# Builds the image with no registry and no container engine: buildah, over bases made by debootstrap.
# Run it as root. Arguments go to `buildah build`, such as --build-arg CUDA_ARCHS=90.
# Where overlay mounts are not allowed, set STORAGE_DRIVER=vfs.
set -eu
cd "$(dirname "$0")/.."

image=${IMAGE:-localhost/sprawl}
suite=${SUITE:-bookworm}
runtime_base=localhost/sprawl-runtime-base:$suite
build_base=localhost/sprawl-build-base:$suite
export BUILDAH_ISOLATION=chroot

# Like debian:slim, it has no manuals or translations, and keeps them out of later packages.
make_runtime_base() {
    container=$(buildah from scratch)
    root=$(buildah mount "$container")
    if [ -n "${BOOTSTRAPPED:-}" ]; then
        cp -a "$BOOTSTRAPPED/." "$root"
    else
        debootstrap --variant=minbase "$suite" "$root" ${MIRROR:+"$MIRROR"} >/dev/null
    fi
    for folder in doc info locale man; do
        echo "path-exclude /usr/share/$folder/*"
        find "$root/usr/share/$folder" ! -type d ! -name copyright -delete
    done >"$root/etc/dpkg/dpkg.cfg.d/slim"
    echo 'path-include /usr/share/doc/*/copyright' >>"$root/etc/dpkg/dpkg.cfg.d/slim"
    find "$root/var/cache/apt" "$root/var/lib/apt/lists" "$root/var/log" -type f -delete
    buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
    buildah commit --quiet --rm "$container" "$runtime_base"
}

# The build's base gets this computer's certificates, in case downloads pass a proxy. The image does not.
make_build_base() {
    container=$(buildah from --pull-never "$runtime_base")
    trusted=/etc/ssl/host-certificates.crt
    buildah copy --quiet "$container" "$(command -v micromamba)" /usr/local/bin/micromamba
    buildah copy --quiet "$container" /etc/ssl/certs/ca-certificates.crt $trusted
    buildah config --env MAMBA_SSL_VERIFY=$trusted --env NODE_EXTRA_CA_CERTS=$trusted "$container"
    buildah commit --quiet --rm "$container" "$build_base"
}

[ "$(id -u)" = 0 ] || { echo "Run this as root, which debootstrap needs." >&2 && exit 1; }
command -v micromamba >/dev/null || { echo "Install micromamba, which fetches nvcc." >&2 && exit 1; }
deploy/install-packages.sh image
buildah inspect --type image "$runtime_base" >/dev/null 2>&1 || make_runtime_base
buildah inspect --type image "$build_base" >/dev/null 2>&1 || make_build_base

# The image is in Docker's format, because OCI's has no health check.
buildah build --format docker --layers --pull-never --tag "$image" \
    --build-arg BUILD_IMAGE="$build_base" --build-arg RUNTIME_IMAGE="$runtime_base" "$@" .
