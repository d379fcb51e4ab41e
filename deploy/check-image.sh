#!/bin/sh
# Runs the image that build-image.sh made as an engine would: its own command, variables and user, on a
# read-only root with one volume and no network. Run it as root.
set -eu

image=${IMAGE:-localhost/sprawl}
[ "${1:-}" = isolated ] || exec unshare --mount --net "$0" isolated
ip link set lo up

fail() {
    echo "FAILED: $*" >&2
    cat "$scratch/log" >&2
    exit 1
}

setting() {
    jq -r ".Docker.config | $1" "$scratch/image.json"
}

# Replaces the shell, so that a signal reaches the program itself.
enter() {
    exec env -i $(setting '.Env[]') SPRAWL_API_KEY=check \
        chroot --userspec="$(setting .User)" --groups= "$root" "$@"
}

is_healthy() {
    (enter $(setting '.Healthcheck.Test[1:][]')) >/dev/null 2>&1
}

start() {
    enter $(setting '.Entrypoint + .Cmd | .[]') >>"$scratch/log" 2>&1 &
    server=$!
    for _ in $(seq 100); do
        is_healthy && return
        sleep 0.1
    done
    fail "the health check does not pass"
}

stop() {
    kill -TERM "$server"
    wait "$server" || fail "SIGTERM gave the status $?"
    server=
}

call() {
    path=$1
    shift
    curl --silent --show-error --fail --noproxy '*' -H 'Authorization: Bearer check' "http://127.0.0.1:8080$path" "$@"
}

clean_up() {
    [ -z "$server" ] || kill -KILL "$server" || true
    umount --recursive --lazy "$root" || true
    buildah rm "$container" >/dev/null
    rm -rf --one-file-system "$scratch"
}

container=$(buildah from --pull-never "$image")
scratch=$(mktemp -d)
root=$scratch/root
server=
trap clean_up EXIT
touch "$scratch/log"
buildah inspect --type image "$image" >"$scratch/image.json"
mkdir "$root"
mount --bind -o ro "$(buildah mount "$container")" "$root"
cp -a "$root/data" "$scratch/volume"
mount --bind "$scratch/volume" "$root/data"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"

# The size is that of all the layers, since deleting a file that an earlier layer holds saves nothing.
megabytes=$(jq '.Manifest | fromjson | [.layers[].size] | add / 1e6 | ceil' "$scratch/image.json")
[ "$megabytes" -lt 350 ] || fail "the image takes $megabytes MB"
echo "The image takes $megabytes MB."

! is_healthy || fail "the health check passes with no server"
start
[ "$(stat -c %u "/proc/$server")" != 0 ] || fail "the server is root"
call /playground/three.js | grep WebGLRenderer >/dev/null || fail "three.js is not bundled"
call /playground/maplibre.js | grep setWorkerUrl >/dev/null || fail "MapLibre is not bundled"
for type in $(call /v1/types | jq -r '.types[].name'); do
    call /v1/types | jq --arg type "$type" '.types[] | select(.name == $type).examples[0]' >"$scratch/request"
    job=$(call '/v1/jobs?wait=60' --data-binary "@$scratch/request" | jq -er 'select(.status == "succeeded").id') ||
        fail "a $type job did not succeed"
    call "/v1/jobs/$job/result.png" -o "$scratch/picture" || fail "a $type job gave no picture"
    echo "A $type job succeeded."
done
# This checks that PROJ has its database, which says that UTM zone 33 is centred on 15 degrees east.
call '/v1/jobs?wait=60' -d '{"type": "hull", "params": {"points": {"type": "MultiPoint",
    "crs": {"type": "name", "properties": {"name": "EPSG:32633"}}, "coordinates": [[500000, 0]]}}}' >"$scratch/job"
call "$(jq -r .links.geojson "$scratch/job")" | jq -e '.features[0].geometry.coordinates[0] | round == 15' >/dev/null ||
    fail "coordinates are not converted"
stop

start
call "/v1/jobs/$job/result.png" | cmp - "$scratch/picture" || fail "a result did not outlast a restart"
stop
echo "The health check, SIGTERM and a restart work."
