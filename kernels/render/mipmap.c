#include "kernels/render/mipmap.h"

KERNEL(render_halve_texture, HalveArgs) {
    size_t column = i % (uint32_t)a->to.width, row = i / (uint32_t)a->to.width, width = (size_t)a->from.width;
    const uint8_t *upper = a->from.pixels + 8 * (row * width + column), *lower = upper + 4 * width;
    for (size_t channel = 0; channel < 4; channel++)
        a->to.pixels[4 * (size_t)i + channel] =
            (uint8_t)((upper[channel] + upper[4 + channel] + lower[channel] + lower[4 + channel] + 2) / 4);
}
