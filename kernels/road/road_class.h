// The classes of road, from the least to the greatest.
#pragma once

#include "kernels/math/math.h"

// Results store these numbers in `edge_classes`, so add new ones at the end.
typedef enum {
    CLASS_RESIDENTIAL,
    CLASS_UNCLASSIFIED,
    CLASS_TERTIARY,
    CLASS_SECONDARY,
    CLASS_PRIMARY,
    CLASS_TRUNK,
    CLASS_MOTORWAY, // only an existing road is one
    CLASS_COUNT,
} RoadClass;

// An edge's flags. Results store those up to EDGE_STORED_FLAGS in `edge_flags`, and the class apart.
enum {
    EDGE_HIGHWAY = 1,
    EDGE_BRIDGE = 2,
    EDGE_FILAMENT = 4,
    EDGE_EXISTING = 8,  // it was given, and not grown. Only such edges have the next two
    EDGE_TUNNEL = 16,   // it runs underground
    EDGE_BACKWARD = 32, // it runs against the direction of its GivenRoad
    EDGE_STORED_FLAGS = 63,
    EDGE_PRUNED = 1 << 6,
    EDGE_BY_SMALL_CELL = 1 << 7, // beside a cell that is too small for streets
    EDGE_CLASS_SHIFT = 8,        // the next four bits hold the class
    EDGE_AT_GRADE = 1 << 12,     // an existing road that makes a junction with any other such that it crosses
    EDGE_FRAGILE = 1 << 13, // an existing one so near another's node that a split could bend it over that
    EDGE_ROUTE_SHIFT = 16,  // the bits from here up tell one growing route from those near it
};

KERNEL_FN RoadClass edge_class(uint32_t flags) {
    return (RoadClass)(flags >> EDGE_CLASS_SHIFT & 15);
}

// No new road may join or cross a motorway, a tunnel or an existing bridge, and no lot fronts one.
KERNEL_FN bool edge_is_closed(uint32_t flags) {
    return flags & EDGE_EXISTING &&
           (flags & (EDGE_BRIDGE | EDGE_TUNNEL) || edge_class(flags) == CLASS_MOTORWAY);
}

typedef struct {
    uint8_t lanes;         // of both directions together
    uint8_t width;         // metres from kerb to kerb, with room to park where there is any
    uint8_t town_speed;    // km/h
    uint8_t country_speed; // km/h
} ClassTraits;

KERNEL_FN ClassTraits class_traits(RoadClass road_class) {
    const ClassTraits rows[CLASS_COUNT] = {
        {2, 8, 30, 30},    // residential
        {2, 6, 40, 60},    // unclassified
        {2, 9, 40, 70},    // tertiary
        {2, 12, 50, 80},   // secondary
        {4, 16, 50, 90},   // primary
        {4, 20, 60, 100},  // trunk
        {2, 11, 100, 120}, // motorway, of which each carriageway is a road of its own
    };
    return rows[road_class];
}

#define PAVEMENT_WIDTH 2.0F // metres, which the lots leave free

// Roads, pavements and lots have their full size beside streets of 60 m or more, and shrink with shorter
// ones.
KERNEL_FN float edge_width_scale(float street_length) {
    return MIN(street_length / 60, 1);
}

// Half the width of a road's surface, in metres, in a city whose streets are `street_length` long.
KERNEL_FN float class_half_width(RoadClass road_class, float street_length) {
    return (float)class_traits(road_class).width / 2 * edge_width_scale(street_length);
}

KERNEL_FN float edge_half_width(uint32_t flags, float street_length) {
    return class_half_width(edge_class(flags), street_length);
}
