// The plan of an invented landscape: the few numbers that the seed picks, from which its maps are made.
#pragma once

#include "kernels/math/noise.h"
#include "kernels/road/geometry.h"

typedef enum {
    LANDSCAPE_UNSET = -1,
    LANDSCAPE_COAST,
    LANDSCAPE_RIVER,
    LANDSCAPE_ISLAND,
    LANDSCAPE_LAKE,
    LANDSCAPE_VALLEY,
    LANDSCAPE_PLAIN,
    LANDSCAPE_COUNT,
} LandscapeKind;

// The outline of the sea or the lake. A lake or an island is an ellipse, and a coast is a line with one bay
// or cape. Noise then makes either ragged.
typedef struct {
    Vec centre;   // of the ellipse, or the point on the line where the bay is
    Vec axis;     // the direction of the ellipse's first radius, or out to sea
    Vec radii;    // of the ellipse; of a bay, its depth (negative for a cape) and its half width
    float wander; // metres: the size of the noise's largest features
    int octaves;
} Waterline;

typedef struct {
    LandscapeKind kind;
    uint32_t seed;
    float scale;       // of all lengths: under 1 in a tiny world, and over 1 in one with coarse maps
    Vec centre;        // of the world
    Vec downhill;      // the way that the land drains as a whole
    Vec trough;        // a point of the low line along which the main river runs
    float trough_bend; // metres from one of that line's bends to the next
    float inflow;      // square kilometres beyond the world that the main river drains
    float river_start; // square kilometres that a stream must drain to be a river
    float steepness;   // rise over run of a usual hillside
    float meander;     // how far rivers swing, from 0 to 1
    float wooded;      // the share of the country that is wood, before gaps are cut
    Waterline waterline;
} Landscape;

// Each use of noise has a layer of its own.
typedef enum {
    NOISE_WATERLINE,
    NOISE_WARP_X,
    NOISE_WARP_Y,
    NOISE_TROUGH,
    NOISE_UPLANDS,
    NOISE_HILLS,
    NOISE_KNOLLS,
    NOISE_NODE_X,
    NOISE_NODE_Y,
    NOISE_NODE_HEIGHT,
    NOISE_MEANDER_LENGTH,
    NOISE_MEANDER_SWING,
    NOISE_RIVER_X,
    NOISE_RIVER_Y,
    NOISE_FORESTS,
    NOISE_WOODS,
    NOISE_WOOD_EDGES,
    NOISE_WOOD_GAPS,
    NOISE_STRIP_BENDS,
    NOISE_STRIP_WIDTHS,
    NOISE_CANDIDATES,
    NOISE_TOWN_EDGES,
    NOISE_QUARTERS,
} NoiseLayer;

KERNEL_FN uint32_t land_layer_seed(uint32_t seed, NoiseLayer layer) {
    return seed + (uint32_t)layer * 0x632be5abU;
}

// In [-1, 1], and mostly within a third of 0. Its largest features are `size` metres across.
KERNEL_FN float land_noise(uint32_t seed, NoiseLayer layer, Vec point, float size, int octaves) {
    return noise_fractal(land_layer_seed(seed, layer), point.x / size, point.y / size, octaves);
}

KERNEL_FN float land_smoothstep(float low, float high, float value) {
    float share = (value - low) / (high - low);
    return noise_blend(0, 1, CLAMP(share, 0.0F, 1.0F));
}

KERNEL_FN float land_mix(float from, float to, float share) {
    return from + (to - from) * share;
}

// Positive in the tracts that have large woods and few places, and negative in those that are farmed.
KERNEL_FN float land_forest(uint32_t seed, Vec point, float scale) {
    const float size = 3800; // metres
    return land_noise(seed, NOISE_FORESTS, point, size * scale, 2);
}

KERNEL_FN bool landscape_has_sea(const Landscape *land) {
    return land->kind == LANDSCAPE_COAST || land->kind == LANDSCAPE_ISLAND;
}

KERNEL_FN bool landscape_has_waterline(const Landscape *land) {
    return landscape_has_sea(land) || land->kind == LANDSCAPE_LAKE;
}
