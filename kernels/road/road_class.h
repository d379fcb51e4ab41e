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
    CLASS_COUNT,
} RoadClass;
