// Finds where a bridge can cross water.
#pragma once

#include "kernels/road/ground.h"

#define CROSSING_STRIDE 8.0F      // metres between probes, unless the map's pixels are smaller
#define CROSSING_PIXEL_SHARE 0.9F // of those that a stride then is
#define CROSSING_MOST_PROBES 96   // before the water, and again over it
#define CROSSING_FIRST_PROBES 8
#define CROSSING_LANDING 30.0F // metres of firm land beyond the footing; less is only a sandbank

// The stretch of a line, in metres from its start, that a bridge would have to span.
typedef struct {
    float from, to;
} Crossing;

// A few probes tell most water that is too wide, and spare the many that would find its far bank.
KERNEL_FN bool crossing_is_open_sea(const Ground *ground, Vec bank, Vec heading, float longest) {
    bool is_wet = true;
    for (int probe = 1; probe <= CROSSING_FIRST_PROBES; probe++)
        is_wet &=
            ground_is_wet(ground, vec_step(bank, heading, longest * (float)probe / CROSSING_FIRST_PROBES));
    return is_wet;
}

// Looks `sight` metres ahead for water that a bridge of up to `longest` metres can span.
KERNEL_FN bool crossing_find(const Ground *ground, float longest, Spot at, Vec heading, float sight,
                             Crossing *crossing) {
    Vec from = spot_metres(at);
    float stride = MAX(MIN(CROSSING_PIXEL_SHARE * ground->water_pixel, CROSSING_STRIDE),
                       sight / CROSSING_MOST_PROBES),
          distance = 0;
    float footing = 1.5F * ground->margin + stride;
    do {
        distance += stride;
        if (distance > sight)
            return false;
    } while (!ground_is_wet(ground, vec_step(from, heading, distance)));
    crossing->from = distance - footing - stride;
    if (crossing_is_open_sea(ground, vec_step(from, heading, distance), heading, longest))
        return false;
    stride = MAX(stride, longest / CROSSING_MOST_PROBES);
    for (float dry = 0; dry < 3 * footing + CROSSING_LANDING;) {
        distance += stride;
        bool is_wet = ground_is_wet(ground, vec_step(from, heading, distance));
        dry = is_wet ? 0 : dry + stride;
        crossing->to = distance - dry + footing + stride;
        if (crossing->to - crossing->from > longest)
            return false;
    }
    return ground_contains(ground, spot_move(at, vec_scale(heading, distance)));
}
