// What the user gives to steer a city: roads that exist already, and brush strokes.
#pragma once

#include "kernels/road/geometry.h"
#include "kernels/road/road_class.h"

// What the edges of one existing road share. Results store these as the rows of `given_roads`.
typedef struct {
    uint32_t name;      // where it starts in the text of the names, which ends each with a NUL; or ROAD_NONE
    uint8_t lanes;      // 0 for those of its class
    uint8_t speed;      // km/h; 0 for that of its class
    uint8_t is_one_way; // it is driven only in the direction of its segments
    int8_t layer;       // as in OpenStreetMap: which of two roads passes over the other
} GivenRoad;

// A straight piece of an existing road, inside the world. Segments that share an end meet there.
typedef struct {
    Spot a, b;
    // The class, and any of EDGE_HIGHWAY, EDGE_BRIDGE, EDGE_TUNNEL and EDGE_AT_GRADE.
    uint32_t flags;
    uint32_t road; // the index of its GivenRoad
} GivenSegment;

// One step of a brush stroke. It covers all that is within `radius` metres of the line from `a` to `b`.
typedef struct {
    Spot a, b; // may be equal, and may lie outside the world
    float radius;
    uint8_t map;   // MAP_POPULATION, MAP_WATER or MAP_BLOCKADES
    uint8_t shade; // that it paints
    uint8_t begins_stroke;
} Dab;
