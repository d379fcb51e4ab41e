// Scales points about the origin.
#pragma once

#include "kernels/math/vec3.h"

typedef struct {
    Vec3 *points;
    double scale;
} ScaleArgs;

KERNEL_DECLARE(scene_scale_points, ScaleArgs);
