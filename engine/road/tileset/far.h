// A tile that is seen from afar: a grid of ground that wears a picture of the city from above, and the masses
// of the buildings that are large enough to show. The city that these functions take is in host memory.
#pragma once

#include "engine/road/tileset/sketch.h"
#include "engine/scene/scene.h"

Scene far_scene(Context *context, const TileSketch *sketch);

// About how many triangles that scene has, and what making it takes from the arena and from one core.
double far_scene_triangles(void);
size_t far_scene_memory(void);
double far_scene_cpu_ms(const City *city, TileKey key);
