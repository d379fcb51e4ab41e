// A hull's result as a scene.
#pragma once

#include "engine/hull/hull.h"
#include "engine/scene/scene.h"

// The closed surface of a hull with three vertices or more, in host memory and with exact positions. A flat
// one has both its sides, and one in the plane lies at z = 0.
ScenePart hull_surface(Context *context, const Result *result);

// A scene of that surface. The points of a map become (x, z, -y), as in the map's own scene.
Scene hull_scene(Context *context, const Result *result, bool is_of_map);
size_t hull_scene_memory(const Result *result);

bool hull_is_solid(const Result *result);
