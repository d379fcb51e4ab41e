// The part of a box that a camera sees.
#pragma once

#include "kernels/render/camera.h"

#define FRUSTUM_MAX_CORNERS 64

typedef struct {
    Vec3 points[FRUSTUM_MAX_CORNERS];
    size_t count; // 0 if the box is out of sight
} SeenCorners;

// The corners of the solid that is both in the box and in view, at any depth. Some are repeated.
SeenCorners frustum_clip_box(const Camera *camera, Box3 box);
