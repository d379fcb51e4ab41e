// The files under a road job's tiles/.
#pragma once

#include "api/types/tiles.h"

extern const TileFile road_tiles[];
