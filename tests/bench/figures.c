#include "tests/bench/figures.h"

#include <math.h>
#include <stdlib.h>

#define PATIENCE_MS 1000

bool timings_want_more(const Timings *timings, int runs) {
    return timings->count < runs && timings->spent_ms < PATIENCE_MS;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double timings_median(Timings *timings) {
    qsort(timings->ms, (size_t)timings->count, sizeof timings->ms[0], compare_doubles);
    return (timings->ms[(timings->count - 1) / 2] + timings->ms[timings->count / 2]) / 2;
}

// A dash stands for what was not measured, and for a ratio with that.
static void write_number(FILE *file, const char *before, double value) {
    if (isfinite(value) && value > 0)
        fprintf(file, "%s%.*f", before, (value < 10) + (value < 1), value);
    else
        fprintf(file, "%s–", before);
}

static void write_own(FILE *file, const Figures *figures, const Figures *tenth) {
    const TableFigure *own = figures->own;
    for (int place = 0; place < PLACES; place++)
        write_number(file, " | ", own[place].ms);
    write_number(file, " | ", own[ON_GPU].peak_bytes / 1e6);
    write_number(file, " / ", own[ON_ALL_CORES].peak_bytes / 1e6);
    fputs(" |", file);
    for (int place = 0; tenth && place < PLACES; place++)
        write_number(file, place ? " / " : " ", own[place].ms / tenth->own[place].ms);
}

static void write_peer(FILE *file, const Figures *figures, int index) {
    const TableFigure *peer = &figures->peers[index];
    const char *name = figures->peer_names[index];
    if (!name || peer->ms == 0) {
        fprintf(file, " | %s%s | | | |\n", name ? name : "", name ? ": skipped" : "");
        return;
    }
    fprintf(file, " | %s", name);
    write_number(file, " | ", peer->ms);
    write_number(file, " | ", peer->peak_bytes / 1e6);
    write_number(file, " | ", peer->ms / figures->own[ON_GPU].ms);
    write_number(file, " / ", peer->ms / figures->own[ON_ONE_CORE].ms);
    fputs(" |\n", file);
}

bool figures_append(const char *path, const Figures *figures, const Figures *tenth) {
    FILE *file = fopen(path, "ae");
    if (!file) {
        perror(path);
        return false;
    }
    if (ftell(file) == 0)
        fputs("| Case | GPU | All cores | One core | MB | Growth | Peer | Its time | Its MB | Ratio |\n"
              "| --- | --: | --: | --: | --: | --: | --- | --: | --: | --: |\n",
              file);
    fprintf(file, "| %s", figures->name);
    write_own(file, figures, tenth);
    write_peer(file, figures, 0);
    for (int index = 1; index < MAX_PEERS && figures->peer_names[index]; index++) {
        fputs("| | | | | |", file);
        write_peer(file, figures, index);
    }
    return fclose(file) == 0;
}
