#!/usr/bin/env bash
# Runs the cmocka programs that it is given, one to a core, and fails if any of them does. Under CI a test that
# is skipped is a failure too, unless it has printed "needs a GPU".
set -u

refuse_skips() {
    awk -v ci="${CI:-}" '
        { print }
        /^\[ RUN +\] / { running = $NF; excused = 0 }
        /needs a GPU/ { excused = 1 }
        ci && /^\[ +SKIPPED \] / && $NF == running && !excused { skipped = skipped " " running; running = "" }
        END { if (skipped) { print "In CI only a test that needs a GPU may be skipped, and not:" skipped; exit 1 } }'
}

# A report is held until its program ends, so that the lines of two programs do not mix.
run_program() {
    local report status
    report=$(set -o pipefail; CMOCKA_MESSAGE_OUTPUT=STDOUT "$1" 2>&1 | refuse_skips)
    status=$?
    printf '%s\n' "$report"
    [ $status = 0 ] || { echo "$1 failed with status $status"; return 1; }
}

export -f refuse_skips run_program
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_program "$0"' || exit 1
