#include "api/types/segment/trials.h"

#include "api/types/segment/farmland.h"

FARMLAND_PARAMS(segment_in_tiles, "\"scales\": [20, 50], \"tile_size\": 256, \"min_size\": 20}");
FARMLAND_PARAMS(segment_by_best, "\"scale\": 10, \"heuristic\": \"best\"}");

// clang-format off
const Trial segment_trials[] = {
    {"Two levels, in tiles", segment_in_tiles, {"png?width=120&borders=true"}},
    {"The whole image, by best", segment_by_best},
    {0},
};
// clang-format on
