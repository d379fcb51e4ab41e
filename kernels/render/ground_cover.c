#include "kernels/render/ground_cover.h"

#define GROUND_BLUR 7 // places to each side

KERNEL(render_find_cover, GroundCoverArgs) {
    uint32_t side = (uint32_t)a->shadow.camera.width;
    uint32_t x = i % GROUND_SIDE * side / GROUND_SIDE, y = i / GROUND_SIDE * side / GROUND_SIDE;
    a->to[i] = a->shadow.depths[y * side + x] == SHADOW_EMPTY ? 0.0F : 1.0F;
}

KERNEL(render_blur_cover, GroundCoverArgs) {
    int x = (int)(i / GROUND_SIDE), y = (int)(i % GROUND_SIDE);
    float sum = 0;
    for (int at = MAX(x - GROUND_BLUR, 0); at <= MIN(x + GROUND_BLUR, GROUND_SIDE - 1); at++)
        sum += a->from[y * GROUND_SIDE + at];
    a->to[i] = sum / (2 * GROUND_BLUR + 1);
}
