// A mixed city is a patchwork of zones, each with its own grid or none. A zone's grid lies along the main
// roads that pass through it, as a town's streets do.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/math/random.h"
#include "kernels/road/graph.h"
#include "kernels/road/ground.h"
#include "kernels/road/rules.h"

#define ZONE_SIZE 1.9F   // cells of the highways across one
#define ZONE_JITTER 0.3F // of its size, by which its site lies off the middle of its square

// What is drawn from the hash of a zone, or of a neighbourhood.
enum {
    ZONE_AXIS,
    ZONE_PATTERN,
    ZONE_STRETCH,
    ZONE_OWN_PLAN,
    ZONE_GROUNDS,
};

typedef struct {
    uint64_t hash;
    Vec site;
} Zone;

KERNEL_FN Zone zone_at(const Rules *rules, Vec point) {
    float size = ZONE_SIZE * rules->branching_distance, least = INFINITY;
    Vec place = vec_scale(point, 1 / size), nearest = place;
    int32_t column = math_floor(place.x - 0.5), row = math_floor(place.y - 0.5);
    uint32_t seed = (uint32_t)random_hash(rules->seed, SALT_ZONES), square = 0;
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t x = column + corner % 2, y = row + corner / 2;
        Vec site = vec((float)x + 0.5F + ZONE_JITTER * noise_corner(seed, x, y),
                       (float)y + 0.5F + ZONE_JITTER * noise_corner(seed + 1, x, y));
        float distance = vec_dot(vec_sub(site, place), vec_sub(site, place));
        if (distance < least) {
            least = distance;
            nearest = site;
            square = (uint32_t)y << 16 ^ (uint32_t)x;
        }
    }
    Zone zone = {random_hash(rules->seed + SALT_ZONE_HASH, square), vec_scale(nearest, size)};
    return zone;
}

// A pixel of the ground's grain sums the directions of the main roads near it. Each angle is taken four times
// over, so that roads at right angles agree.
typedef struct {
    int32_t x, y;
} Grain;

// The direction of the grid in a zone. A mixed city has its own for each zone. Any other city, and one with a
// raster pattern map, has the same everywhere.
KERNEL_FN Vec zone_axis(const Rules *rules, const Ground *ground, Zone zone) {
    if (rules->pattern != PATTERN_MIXED || ground->maps[MAP_RASTER].pixels)
        return rules->axis;
    Grain grain = {0, 0};
    if (ground->grain.pixels)
        grain = ((const Grain *)ground->grain.pixels)[raster_index(&ground->grain, zone.site)];
    if (grain.x == 0 && grain.y == 0)
        return vec_of_angle(MATH_PI * random_unit(zone.hash, ZONE_AXIS));
    Vec four = vec_unit(vec((float)grain.x, (float)grain.y), vec(1, 0));
    Vec axis = vec_halve_angle(vec_halve_angle(four));
    return random_hash(zone.hash, ZONE_AXIS) & 1 ? axis : vec_left(axis);
}

typedef struct {
    const Edge *edges;
    Raster grain;
    uint32_t ignored; // flags of the edges that do not count
} GrainArgs;

KERNEL_DECLARE(road_sum_grain, GrainArgs); // for each edge
