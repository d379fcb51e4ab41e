#!/usr/bin/env bash
# Runs the cmocka programs that it is given, and fails if any of them does. Under CI a test that is skipped
# is a failure too, unless it has printed "needs a GPU".
set -uo pipefail

refuse_skips() {
    awk -v ci="${CI:-}" '
        { print; fflush() }
        /^\[ RUN +\] / { running = $NF; excused = 0 }
        /needs a GPU/ { excused = 1 }
        ci && /^\[ +SKIPPED \] / && $NF == running && !excused { skipped = skipped " " running; running = "" }
        END { if (skipped) { print "In CI only a test that needs a GPU may be skipped, and not:" skipped; exit 1 } }'
}

failed=0
for program in "$@"; do
    CMOCKA_MESSAGE_OUTPUT=STDOUT "$program" 2>&1 | refuse_skips || failed=1
done
exit $failed
