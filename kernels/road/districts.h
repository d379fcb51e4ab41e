// The step from arteries to streets. It gives each neighbourhood its pattern, axis and blocks, and puts the
// seeds of streets along its sides.
#pragma once

#include "kernels/road/cells.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"
#include "kernels/road/rules.h"
#include "kernels/road/tip.h"

typedef struct {
    Rules rules;
    Ground ground;
    Graph graph;
    const uint32_t *face_of;
    const Cell *neighbourhoods;
    const Place *places;
    uint32_t *towns;        // for each neighbourhood, like the next
    uint8_t *has_collector; // if not, it is a whole cell
    District *districts;    // for each half-edge
    Tip *seeds;
    uint32_t *seed_count;
} DistrictArgs;

KERNEL_DECLARE(road_survey_neighbourhoods, DistrictArgs); // for each half-edge, like the next
KERNEL_DECLARE(road_sow_streets, DistrictArgs);
