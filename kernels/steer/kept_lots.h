// Carries an earlier job's land uses and lots over to the city that has been grown from it.
#pragma once

#include "kernels/road/edge_grid.h"
#include "kernels/steer/fates.h"

typedef struct {
    City earlier;
    Graph graph;
    Faces faces;
    uint8_t *block_uses;
    // A hash of each earlier block's shape, sorted, and the block that it is of.
    uint64_t *keys;
    uint32_t *order;

    EdgeGrid grid;
    Raster site;
    Obstacles obstacles;
    uint32_t *lot_blocks; // for each earlier lot, the block that it now lies in; ROAD_NONE if it has gone
    Raster vacant;        // white where new lots may lie; it may be absent
    uint8_t *vacant_pixels;
    uint32_t lanes; // that share the rows of a lot
} KeptLotArgs;

KERNEL_DECLARE(kept_key_blocks, KeptLotArgs); // for each earlier block
KERNEL_DECLARE(kept_copy_uses, KeptLotArgs);  // for each block; one with an earlier shape has the earlier use
KERNEL_DECLARE(kept_judge_lots, KeptLotArgs); // for each earlier lot
// For each of them, once for each lane.
KERNEL_DECLARE(kept_take_land, KeptLotArgs); // takes the lots that stay out of `vacant`, and out of parks
