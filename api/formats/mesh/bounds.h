// Boxes around a scene's parts, in doubles, for the formats that store floats. The context is on the CPU.
#pragma once

#include "engine/points/points.h"
#include "engine/scene/scene.h"

// The box of a part's own mesh, before any instance moves it.
PointBox part_bounds(Context *context, const ScenePart *part);

// Fails the context if `format` cannot hold exact positions of this scale in its 32-bit floats.
bool scene_check_single_precision(Context *context, const Scene *scene, const char *format);

static inline double box_longest_side(PointBox box) {
    return fmax(box.high.x - box.low.x, fmax(box.high.y - box.low.y, box.high.z - box.low.z));
}
