// What blocks and buildings are used for.
#pragma once

// Results store these numbers, so add new ones at the end. Those of 0.1.0 have only the first three.
typedef enum {
    USE_FARMLAND,
    USE_PARK,
    USE_RESIDENTIAL,
    USE_COMMERCIAL,
    USE_INDUSTRIAL,
    USE_CIVIC,
    USE_FOREST,
    USE_COUNT,
} LandUse;

// Land is built up where the population is this dense or more. A village has two to five times as much.
#define BUILT_UP_DENSITY 0.05F
