#include "api/types/road/tiles/tiles.h"

#include "api/types/road/tiles/tileset.h"

// clang-format off
const TileFile road_tiles[] = {
    // The flat map.

    // The city in 3D.
    CITY_3D_TILE_FILES

    {0},
};
// clang-format on
