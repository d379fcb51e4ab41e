// What is measured for a case, and its rows in the table that `make bench-computing` prints.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define MAX_RUNS 99
#define MAX_PEERS 2

typedef struct {
    double ms[MAX_RUNS];
    int count;
    double spent_ms; // with all that is not timed, such as loading
} Timings;

// Slow things are measured fewer times than `runs`, and the slowest once.
bool timings_want_more(const Timings *timings, int runs);
double timings_median(Timings *timings);

typedef struct {
    double ms; // 0 if it was not measured
    double peak_bytes;
} TableFigure;

typedef enum {
    ON_GPU,
    ON_ALL_CORES,
    ON_ONE_CORE,
    PLACES,
} RunPlace;

typedef struct {
    const char *name;
    TableFigure own[PLACES];
    const char *peer_names[MAX_PEERS];
    TableFigure peers[MAX_PEERS];
} Figures;

// Appends a row for each peer, or one for none, after the heading if the file is empty. `tenth` is the
// same case at a tenth of the size, or NULL.
bool figures_append(const char *path, const Figures *figures, const Figures *tenth);
