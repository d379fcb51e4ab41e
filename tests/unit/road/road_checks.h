// What must hold of every city, checked from its arrays by plain means that share nothing with the kernels.
#pragma once

#include "engine/road/city.h"
#include "tests/unit/support.h"

// Runs a road job with the members of `params` that the format makes, and checks it.
TestJob *road_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define assert_between(value, low, high)                                                                     \
    do {                                                                                                     \
        double seen = (value);                                                                               \
        if (!(seen >= (low) && seen <= (high)))                                                              \
            fail_msg("%s is %g", #value, seen);                                                              \
    } while (0)

void road_check(const TestJob *job);

// In lot_checks.c: lots and buildings, pair by pair against each other, the roads and the water. A lot lies
// at most `furthest` metres from a kerb.
void road_check_lots(const City *city, double furthest);

// Runs the job again on the stand-in card of two_memories.h, and demands the same arrays.
void road_assert_same_on_a_card(const TestJob *job);

double road_figure(const TestJob *job, const char *name); // from the summary
double road_param(const TestJob *job, const char *name);

size_t road_count_edges(const City *city, uint8_t mask, uint8_t flags);
double road_largest_component_share(const City *city);

// Whether a segment meets the closed square of any pixel that is half white or more.
bool road_segment_is_on(const City *city, MapKind map, const double *from, const double *to);

bool road_polygon_holds(const double *corners, size_t count, const double *point);

// The members of params for one of the real scenes, without its elevation. Skips the test if it is absent.
const char *road_scene(const char *name);

// A reference to a grey PNG whose pixels `shade` gives, from x and y between 0 and 1 with y up.
// Good until eight more have been made.
const char *road_map(int width, int height, uint8_t (*shade)(double x, double y));
