#include "api/types/road/tiles/tiles.h"

// clang-format off
const TileFile road_tiles[] = {
    // The flat map.

    // The city in 3D.

    {0},
};
// clang-format on
