// What a street map needs beside the city's own arrays.
#pragma once

#include "kernels/draw/shapes.h"
#include "kernels/road/city.h"
#include "kernels/road_map/samples.h"

#define MAP_RANGE_RUN 64 // the samples that one thread of map_find_range reads
#define MAP_TAG_TUNNEL 8
#define MAP_TAG_CLASS_SHIFT 4
#define MAP_TAG_HIDDEN 0x80 // a bit that no edge's flags and no block's use has

typedef struct {
    Raster map;
    bool is_float;
    SampleGrid field; // without its values
    float *values;
    bool keeps_rivers; // the samples are further apart than the pixels, and would miss narrow water
} MapSampleArgs;

typedef struct {
    SampleGrid field;
    float scale;
    int32_t *range; // whole numbers just below and just above all the samples, times `scale`
} MapRangeArgs;

typedef struct {
    double west, east, south, north;
} MapBounds;

typedef struct {
    const double *positions;
    MapBounds bounds;
    uint8_t *sides; // for each node, a bit for each of those bounds that it is beyond
} NodeSideArgs;

typedef struct {
    Shapes shapes;
    MapBounds bounds;
    const uint8_t *node_sides; // if the corners are nodes, which saves looking each one up many times
    uint8_t *tags; // the shapes' own, and MAP_TAG_HIDDEN for those that are wholly beyond one bound
} HiddenShapeArgs;

typedef struct {
    City city;
    uint8_t *tags;
} RoadTagArgs;

typedef struct {
    Shapes roads;
    uint8_t *is_shown;
} ShownRoadArgs;

// An edge's three lowest flags and MAP_TAG_TUNNEL, with its class from MAP_TAG_CLASS_SHIFT up.
KERNEL_FN uint8_t map_road_tag(const City *city, size_t edge) {
    uint8_t flags = city->flags[edge];
    return (uint8_t)(flags % MAP_TAG_TUNNEL | (flags & EDGE_TUNNEL ? MAP_TAG_TUNNEL : 0) |
                     city_edge_class(city, edge) << MAP_TAG_CLASS_SHIFT);
}

KERNEL_DECLARE(map_sample, MapSampleArgs);
KERNEL_DECLARE(map_find_range, MapRangeArgs);
KERNEL_DECLARE(map_find_node_sides, NodeSideArgs);
KERNEL_DECLARE(map_tag_roads, RoadTagArgs);
KERNEL_DECLARE(map_tag_hidden, HiddenShapeArgs);
KERNEL_DECLARE(map_find_shown_roads, ShownRoadArgs);
