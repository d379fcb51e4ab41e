// Another program that does a case's job, on one core.
#pragma once

#include "tests/bench/figures.h"

#include <jansson.h>

typedef struct {
    const char *name;
    // For the shell, with the case's input on standard input and the drivers of tests/bench/peers/ in the
    // folder $PEERS. It exits with 127 if the peer is not installed. It prints a JSON object: "ms", unless
    // the whole command is to be timed, and any keys of the job's summary that it has an answer for.
    const char *command;
    double tolerance; // of those answers, as a share of ours
} Peer;

// A command of a few lines of Python, which find `json`, `numpy`, `sys` and `clock` (in milliseconds) at
// hand.
#define PYTHON_PEER(module, lines)                                                                           \
    "${PYTHON:-python3} -c 'import importlib.util, sys, time\n"                                              \
    "if not importlib.util.find_spec(\"" module "\"): sys.exit(127)\n"                                       \
    "import json, numpy; clock = lambda: 1000 * time.perf_counter()\n" lines "'"

// `input` is a file, or -1. Returns false if the peer fails or disagrees; one that is not installed leaves
// `figure` as it is.
bool peer_measure(const Peer *peer, int input, const json_t *summary, int runs, TableFigure *figure);
