// The buildings, trees and lamps of the street model.
#pragma once

#include "kernels/scene/instance.h"
#include "kernels/street_model/footprints.h"
#include "kernels/street_model/pen.h"
#include "kernels/street_model/samples.h"

typedef struct {
    StreetWorld world;
    FootprintIndex footprints;
    PenCase to;
} BuildingArgs;

// For each building. One that the window does not hold adds nothing.
KERNEL_DECLARE(street_build_buildings, BuildingArgs);

// The things that stand in many places.
typedef enum {
    PROP_OAK,
    PROP_LIME,
    PROP_SPRUCE,
    PROP_BUSH,
    PROP_OAK_GROVE, // a grove is four trees in one, so that a wood takes fewer nodes
    PROP_SPRUCE_GROVE,
    PROP_LAMP, // its arm points east
    PROP_COUNT,
} PropKind;

enum {
    GROVE_TREES = 4,
};

// The radius of a prop's crown, or of each crown of a grove, in metres and before it is scaled.
KERNEL_FN float prop_radius(PropKind kind) {
    const float radii[PROP_COUNT] = {5, 2.8F, 3.2F, 1.1F, 6, 4.2F, 0.1F};
    return radii[kind];
}

KERNEL_FN MaterialKind prop_material(PropKind kind) {
    return kind == PROP_LAMP ? MATERIAL_METAL : MATERIAL_FOLIAGE;
}

// Where one of a grove's trunks stands, before the grove is turned.
KERNEL_FN Vec grove_trunk(int tree) {
    const Vec trunks[GROVE_TREES] = {{-5.6F, -3.4F}, {3.9F, -5.8F}, {5.9F, 4.6F}, {-2.6F, 4.9F}};
    return trunks[tree];
}

typedef struct {
    uint64_t seed;
    PenCase to; // its layers are the kinds, and it has one item
} PropShapeArgs;

KERNEL_DECLARE(street_shape_props, PropShapeArgs); // for each kind

#define PLANTING_SQUARE 20.0 // metres; the squares start at the world's corner, and each has up to four trees

// Sites are the squares that meet the window, and then the edges.
typedef struct {
    StreetWorld world;
    FootprintIndex footprints;
    bool has_trees, has_lamps;
    Box squares;
    uint32_t square_count;
    Tally tally; // of the sites' props
    bool is_counting;
    Instance *instances[PROP_COUNT];
} PlantingArgs;

KERNEL_DECLARE(street_place_props, PlantingArgs); // for each site

typedef struct {
    const Instance *instances;
    PropKind kind;
    SampleSheet sheet;
} CrownArgs;

KERNEL_DECLARE(street_sample_trees, CrownArgs); // for each tree
