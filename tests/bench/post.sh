#!/bin/sh
# Prints a table of the milliseconds from POSTing each type's first example to the last byte of each
# format: the median of five. Every run has a new job, so nothing comes from the cache.
set -eu

sprawl=${SPRAWL:-build/sprawl}
scratch=$(mktemp -d)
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

# Prints curl's seconds for the POST, which waits for the job, its seconds for the download, and that one's status.
post_and_fetch() {
    call "$url/v1/jobs?wait=60" --data-binary "@$scratch/request" -o "$scratch/job" -w '%{time_total} '
    job=$url$(jq -r .links.self "$scratch/job")
    call "$job/result.$1" -o /dev/null -w '%{time_total} %{http_code}\n'
    call -X DELETE "$job" -o /dev/null
}

call "$url/v1/types" >"$scratch/types"
echo "| Example | Milliseconds from POST to the last byte |"
echo "| --- | --- |"
for type in $(jq -r '.types[].name' "$scratch/types"); do
    jq --arg type "$type" '.types[] | select(.name == $type)' "$scratch/types" >"$scratch/type"
    jq '.examples[0]' "$scratch/type" >"$scratch/request"
    times=
    for format in $(jq -r '.formats[]' "$scratch/type"); do
        for _ in 1 2 3 4 5; do post_and_fetch "$format"; done >"$scratch/runs"
        # 422 is a format that does not fit this result, as a map does not fit a solid.
        ! grep -q ' 422$' "$scratch/runs" || continue
        ! grep -qv ' 200$' "$scratch/runs" || { echo "$type as $format FAILED" >&2 && exit 1; }
        median=$(awk '{ printf "%.0f\n", 1000 * ($1 + $2) }' "$scratch/runs" | sort -n | sed -n 3p)
        times="$times${times:+, }\`$format\` $median"
    done
    echo "| \`$type\`: $(jq -r .label "$scratch/request") | $times |"
done
