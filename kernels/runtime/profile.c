#include "kernels/runtime/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROWS = 128,
};

typedef struct {
    const char *name;
    double ms;
    long calls;
} Row;

struct Profile {
    Row rows[MAX_ROWS];
    size_t count;
};

Profile *profile_open(void) {
    const char *wanted = getenv("SPRAWL_PROFILE");
    return wanted && strcmp(wanted, "1") == 0 ? calloc(1, sizeof(Profile)) : NULL;
}

static int slowest_first(const void *left, const void *right) {
    double a = ((const Row *)left)->ms, b = ((const Row *)right)->ms;
    return (a < b) - (a > b);
}

void profile_close(Profile *profile) {
    if (!profile)
        return;
    qsort(profile->rows, profile->count, sizeof(Row), slowest_first);
    for (const Row *row = profile->rows; row < profile->rows + profile->count; row++)
        fprintf(stderr, "%10.3f ms %6ld x %s\n", row->ms, row->calls, row->name);
    free(profile);
}

static double settled_clock(Context *context) {
    if (context->status == STATUS_OK)
        context->backend->finish(context);
    return clock_ms();
}

double profile_begin(Context *context) {
    return context->profile ? settled_clock(context) : 0;
}

void profile_end(Context *context, const char *name, double began) {
    Profile *profile = context->profile;
    if (!profile)
        return;
    size_t index = 0;
    while (index < profile->count && strcmp(profile->rows[index].name, name) != 0)
        index++;
    if (index == MAX_ROWS)
        return;
    if (index == profile->count)
        profile->rows[profile->count++].name = name;
    profile->rows[index].ms += settled_clock(context) - began;
    profile->rows[index].calls++;
}
