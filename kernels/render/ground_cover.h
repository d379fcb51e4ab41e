// A small, blurred copy of what the sun sees, from which the soft shadow on the ground is shaded.
#pragma once

#include "kernels/render/light.h"

typedef struct {
    ShadowMap shadow;
    const float *from;
    float *to;
} GroundCoverArgs;

// These are for each of the GROUND_SIDE^2 places. The second blurs along rows and writes them as columns, so
// two launches blur both ways.
KERNEL_DECLARE(render_find_cover, GroundCoverArgs);
KERNEL_DECLARE(render_blur_cover, GroundCoverArgs);
