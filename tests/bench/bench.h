// The harness of a benchmark program, which is a table of cases and a call of bench_main:
//
//   build/tests/bench/NAME [FLAG...] [WORD...]
//
// Each case whose name holds one of the words runs on the GPU, on all CPU threads, on one, and through its
// peers. The exit status is 1 if a job fails, digests differ, a peer disagrees, or the GPU misses a target.
// docs/performance.md lists the flags.
#pragma once

#include "api/io/sink.h"
#include "api/request/run.h"
#include "tests/bench/peer.h"

typedef struct {
    const char *name; // NULL ends a table
    // JSON text. {"path": "input"} is the file that `make_input` writes; other paths are from the working
    // folder, and a case whose file is missing is skipped.
    const char *request;
    double target_ms;    // for compute_ms on the GPU; 0 for none
    const char *formats; // to time, with spaces between, such as "json png?width=4096"; or NULL
    void (*make_input)(Sink *sink, const void *argument);
    const void *argument;
    const Peer *peers[MAX_PEERS];
    const char *tenth; // the name of an earlier case that is this one at a tenth of the size, or NULL
    const char *(*find_input)(void); // in place of `make_input`: the path of a file that may be missing
    // Prints how good the result is, and returns whether that meets its target. May be NULL.
    bool (*judge)(const Run *run);
    // For a request with several files: writes the one that {"path": "part/N"} names.
    void (*make_part)(Sink *sink, const void *argument, int number);
} BenchCase;

int bench_main(int count, char **arguments, const BenchCase *cases);
