#!/bin/sh
# Bundles the playground's libraries into FOLDER: three.js, and MapLibre with its worker. Without npm or a
# network the bundles are empty, and the playground shows the server's pictures instead of maps and meshes.
set -eu
here=$(dirname "$0")
folder=$1

bundle() {
    [ "${NO_INSTALL:-0}" = 0 ] && command -v npm >/dev/null &&
        cp "$here/package.json" "$here/package-lock.json" "$folder" &&
        cp "$here/three.js" "$here/maplibre.js" "$folder/entries" &&
        (cd "$folder" && npm ci --silent --no-audit --no-fund --fetch-retries=0 --fetch-timeout=60000 &&
            node_modules/.bin/esbuild entries/three.js entries/maplibre.js \
                maplibre_worker=node_modules/maplibre-gl/dist/maplibre-gl-worker.mjs \
                --bundle --minify --format=esm --log-level=warning --outdir=.)
}

mkdir -p "$folder/entries"
if ! bundle; then
    echo "three.js and MapLibre could not be had from npm: the playground will show pictures in their place."
    for name in three maplibre maplibre_worker; do
        echo 'export {};' >"$folder/$name.js"
        touch -t 200001010000 "$folder/$name.js" # out of date, so that the next build tries again
    done
fi
