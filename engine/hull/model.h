// A hull's result as a scene.
#pragma once

#include "engine/hull/hull.h"
#include "engine/scene/scene.h"

// The closed surface of a hull with three vertices or more, in host memory and with exact positions. A flat
// one has both its sides, and one in the plane lies at z = 0.
ScenePart hull_surface(Context *context, const Result *result);

// How a scene is turned, so that it fits the mesh of the job that the points came from.
typedef enum {
    HULL_OWN_AXES,
    HULL_UPRIGHT, // y is up, as in a coral
    HULL_OF_MAP,  // the points become (x, z, -y)
} HullAxes;

#define HULL_MAX_NAMED 4096 // groups that are each an object of a scene

// A scene of that surface; or with `names`, of an object for each group that has three vertices or more.
Scene hull_scene(Context *context, const Result *result, const char *const *names, HullAxes axes);
size_t hull_scene_memory(const Result *result);

bool hull_is_solid(const Result *result);
