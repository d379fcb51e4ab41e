#!/bin/sh
# Bundles three.js into FOLDER/three.js. Without npm or a network the bundle is empty, and the
# playground shows the server's pictures instead of meshes.
set -eu
here=$(dirname "$0")
folder=$1

bundle() {
    [ "${NO_INSTALL:-0}" = 0 ] && command -v npm >/dev/null &&
        cp "$here/package.json" "$here/package-lock.json" "$folder" &&
        cp "$here/three.js" "$folder/entry.js" &&
        (cd "$folder" && npm ci --silent --no-audit --no-fund --fetch-retries=0 --fetch-timeout=60000 &&
            node_modules/.bin/esbuild entry.js --bundle --minify --format=esm --log-level=warning --outfile=three.js)
}

mkdir -p "$folder"
if ! bundle; then
    echo "three.js could not be had from npm: the playground will show pictures in place of meshes."
    echo 'export {};' >"$folder/three.js"
    touch -t 200001010000 "$folder/three.js" # out of date, so that the next build tries again
fi
