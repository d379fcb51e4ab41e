// The step from arteries to streets. It gives each neighbourhood its pattern, axis and blocks, and puts the
// seeds of streets along its sides.
#pragma once

#include "kernels/road/cells.h"
#include "kernels/road/ground.h"
#include "kernels/road/place.h"
#include "kernels/road/rules.h"
#include "kernels/road/tip.h"

// What a neighbourhood has round it. The last that applies counts.
typedef enum {
    BORDER_HIGHWAYS, // alone, so it is a whole cell
    BORDER_COLLECTOR,
    BORDER_EXISTING, // a street that was given, or any existing road on a site
} Border;

typedef struct {
    Rules rules;
    Ground ground;
    Graph graph;
    const uint32_t *face_of;
    const Cell *neighbourhoods;
    const Place *places;
    Raster unsteered_people;    // the population before drawn roads and edits added to it
    const uint32_t *road_towns; // as for edge_town
    float least_infill;         // the area that a neighbourhood with existing streets needs, to get more
    uint32_t *towns;            // for each neighbourhood, like the next
    uint32_t *borders;          // a Border
    District *districts;        // for each half-edge
    Tip *seeds;
    uint32_t *seed_count;
} DistrictArgs;

KERNEL_DECLARE(road_survey_neighbourhoods, DistrictArgs); // for each half-edge, like the next
KERNEL_DECLARE(road_sow_streets, DistrictArgs);
