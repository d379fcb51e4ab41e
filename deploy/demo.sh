#!/bin/sh
# Starts a server, posts the first example of every job type, and saves each result in every format.
# It is also a short lesson in using the API with curl and jq.
set -eu

sprawl=${SPRAWL:-build/sprawl}
output=${DEMO_OUTPUT:-demo-output}
scratch=$(mktemp -d)
mkdir -p "$output"

# Settings meant for a real server must not reach this one.
unset SPRAWL_API_KEY SPRAWL_API_KEY_FILE SPRAWL_PUBLIC_URL
mkfifo "$scratch/ready"
"$sprawl" serve --host 127.0.0.1 --port 0 --data "$scratch/data" >"$scratch/ready" 2>"$scratch/log" &
server=$!
trap 'kill $server 2>/dev/null && wait $server; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
read -r _ _ url <"$scratch/ready" || { cat "$scratch/log" >&2 && exit 1; }

call() {
    curl --silent --show-error --noproxy '*' "$@"
}

echo "Sprawl is at $url, computing on: $(call "$url/readyz" | jq -r .device_name)"
call "$url/v1/types" >"$scratch/types"
failed=0
for type in $(jq -r '.types[].name' "$scratch/types"); do
    job=$output/$type.job.json
    jq --arg type "$type" '.types[] | select(.name == $type)' "$scratch/types" >"$scratch/type"
    jq '.examples[0]' "$scratch/type" >"$output/$type.request.json"
    call "$url/v1/jobs?wait=60" --data-binary "@$output/$type.request.json" | jq . >"$job"
    while jq -e '.status == "queued" or .status == "running"' "$job" >/dev/null; do
        link=$(jq -r .links.self "$job")
        call "$url$link?wait=60" | jq . >"$job"
    done
    if ! jq -e '.status == "succeeded"' "$job" >/dev/null; then
        echo "$type failed: $(jq -r '.error.detail // .detail' "$job")" >&2
        failed=1
        continue
    fi

    jq -r '"\(.type): \(.label), in \(.timings.compute_ms) ms on the \(.device)"' "$job"
    for format in $(jq -r '.formats[]' "$scratch/type"); do
        link=$(jq -r --arg format "$format" '.links[$format]' "$job")
        status=$(call "$url$link" --output "$scratch/result" --write-out '%{http_code}')
        if [ "$status" = 200 ]; then
            mv "$scratch/result" "$output/$type.$format"
            echo "  $output/$type.$format"
        elif [ "$status" != 422 ]; then # which means that the format does not apply to this result
            echo "$type.$format failed: $(jq -r .detail "$scratch/result")" >&2
            failed=1
        fi
    done
done
echo "The results are in $(cd "$output" && pwd)"
exit $failed
