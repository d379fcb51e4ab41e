// The wall that hangs from a tile's edge, wherever another tile may adjoin it. Tiles of different levels do
// not agree on the ground's height there, and the higher one's skirt closes the gap.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/tileset/land.h"

#define SKIRT_NAME "skirt"

TileLand tile_land(const StreetWorld *world);

// `far_ground` is that of a far tile, or NULL for the street model's.
void skirt_add(Context *context, Scene *scene, const TileLand *land, const Terrain *far_ground, double floor);
