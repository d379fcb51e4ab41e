// The plane is cut into upright strips, or space into upright cells, and a sample of the points gives each
// its highest and lowest one. A point cannot be a vertex if on every side of it there is a sampled point at
// least as high, and also one at least as low. In the plane the sides are left and right, and in space the
// four quadrants. A point that repeats an earlier sampled point is dropped too.
#include "engine/hull/sieve.h"

#include "kernels/hull/sieve.h"
#include "kernels/runtime/primitives.h"

enum {
    LEAST_STRIDE = 16,
    SAMPLES_A_CELL = 4,
    PLANE_SAMPLES = 1 << 18, // more would cost more than they save
    MAX_STRIPS = 2048,
    MAX_CELLS_A_SIDE = 128,
};

static const Span no_span = {INFINITY, -INFINITY};

static Span span_union(Span a, Span b) {
    return (Span){MIN(a.low, b.low), MAX(a.high, b.high)};
}

// Narrows each cell's `inside` to the range of heights that the sample has in one of the cell's quadrants. In
// the plane there is only one row, so the quadrant is the part of that row to one side.
static void narrow(const SieveArgs *sieve, const Span *sampled, int quadrant, Span *inside) {
    Span behind[MAX_STRIPS]; // for each column, the earlier columns of the earlier rows
    for (size_t i = 0; i < sieve->columns; i++)
        behind[i] = no_span;
    for (size_t j = 0; j < sieve->rows; j++) {
        size_t row = quadrant & 2 ? sieve->rows - 1 - j : j;
        Span in_row = no_span;
        for (size_t i = 0; i < sieve->columns; i++) {
            size_t cell = row * sieve->columns + (quadrant & 1 ? sieve->columns - 1 - i : i);
            Span seen = sieve->points.dimensions == 2 ? in_row : behind[i];
            inside[cell] = (Span){MAX(inside[cell].low, seen.low), MIN(inside[cell].high, seen.high)};
            behind[i] = span_union(behind[i], in_row);
            in_row = span_union(in_row, sampled[cell]);
        }
    }
}

static const Span *find_inside(Context *context, const SieveArgs *sieve) {
    size_t cells = (size_t)sieve->columns * sieve->rows;
    uint64_t *keys = CONTEXT_NEW_HOST(context, uint64_t, 2 * cells);
    Span *sampled = CONTEXT_NEW_HOST(context, Span, cells), *inside = CONTEXT_NEW_HOST(context, Span, cells);
    context_download(context, keys, sieve->extremes, 2 * cells * sizeof *keys);
    if (!context_ok(context))
        return NULL;
    for (size_t cell = 0; cell < cells; cell++) {
        const uint64_t *pair = keys + 2 * cell;
        sampled[cell] = pair[0] ? (Span){-ordered_value(pair[0]), ordered_value(pair[1])} : no_span;
        inside[cell] = (Span){-INFINITY, INFINITY};
    }
    for (int quadrant = 0; quadrant < (sieve->points.dimensions == 2 ? 2 : 4); quadrant++)
        narrow(sieve, sampled, quadrant, inside);
    return context_import(context, inside, cells * sizeof *inside);
}

static double density_of(uint32_t steps, double low, double high) {
    double density = steps / (high - low);
    return density > 0 && density <= DBL_MAX ? density : 1;
}

uint32_t *hull_sieve(Context *context, const Points *points, PointBox box, uint32_t *count) {
    uint32_t *kept = CONTEXT_NEW(context, uint32_t, points->count);
    uint64_t mark = context_mark(context);
    uint32_t stride = MAX(LEAST_STRIDE, points->dimensions == 2 ? points->count / PLANE_SAMPLES : 0);
    uint32_t samples = points->count / stride, side = (uint32_t)sqrt((double)samples / SAMPLES_A_CELL);
    SieveArgs sieve = {.points = *points, .stride = stride, .origin = {box.low.x, box.low.y}};
    sieve.rows = points->dimensions == 2 ? 1 : CLAMP(side, 1, MAX_CELLS_A_SIDE);
    sieve.columns = points->dimensions == 2 ? CLAMP(samples / SAMPLES_A_CELL, 1, MAX_STRIPS) : sieve.rows;
    sieve.density = (Point2){density_of(sieve.columns, box.low.x, box.high.x),
                             density_of(sieve.rows, box.low.y, box.high.y)};
    sieve.extremes = CONTEXT_NEW_ZEROED(context, uint64_t, 2 * (size_t)sieve.columns * sieve.rows);
    sieve.twins = context_alloc_filled(context, SIEVE_TWIN_SLOTS, sizeof(uint32_t), 0xff);
    sieve.has_twins = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    sieve.keep = CONTEXT_NEW(context, uint8_t, points->count);
    sieve_sample(context, samples, &sieve);
    sieve.inside = find_inside(context, &sieve);
    sieve_test(context, points->count, &sieve);
    *count = primitive_compact(context, sieve.keep, points->count, kept);
    context_release(context, mark);
    return kept;
}
