// What can be learnt of a map without loading it.
#pragma once

#include "api/types/road/request.h"

typedef struct {
    uint32_t width, height; // 0 for shapes, and for a map that is absent or at fault
    bool is_data;           // whether as an elevation map it holds heights, and not shades of grey
    bool is_georeferenced;  // whether it is a raster with a coordinate system
    bool is_placed;         // whether it has a box on Earth of its own, which is then `bounds`
    Bounds bounds;
} MapHeader;
