// A grown coral as a scene, made on either back end.
#pragma once

#include "engine/coral/model/shape.h"
#include "engine/scene/scene.h"

// Its arrays are in the back end's memory.
Scene coral_scene(Context *context, const CoralShape *shape);

// The most that its normal maps have together.
double coral_scene_texels(const CoralShape *shape);
