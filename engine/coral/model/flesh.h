// What the scenes and the pictures of a coral share: its skeleton, and its part of a scene.
#pragma once

#include "engine/coral/model/skeleton.h"
#include "engine/scene/scene.h"

// Of its mould if it is shown by that, or else of its particles.
Skeleton coral_skeleton(Context *context, const CoralShape *shape);

// The particles that are shown, in the back end's memory.
const Site *coral_sites(Context *context, const CoralShape *shape);

ScenePart coral_scene_part(const CoralShape *shape, const char *name, Mesh mesh);
