// Colours, as one word.
#pragma once

#include "kernels/math/math.h"

typedef uint32_t Color; // sRGB as 0xRRGGBBAA; alpha 0xff is opaque

// Channel 0 is red, 3 alpha.
KERNEL_FN uint8_t color_channel(Color color, int channel) {
    return (uint8_t)(color >> (24 - 8 * channel));
}

// `share` is from 0 to 1.
KERNEL_FN Color color_mix(Color from, Color to, double share) {
    Color mixed = 0;
    for (int channel = 0; channel < 4; channel++) {
        double value = color_channel(from, channel) * (1 - share) + color_channel(to, channel) * share;
        mixed = mixed << 8 | (Color)(value + 0.5);
    }
    return mixed;
}

// The light, from 0 to 1, that an sRGB channel stands for.
KERNEL_FN double color_to_light(uint8_t channel) {
    double value = channel / 255.0;
    double light = value <= 0.04045 ? value / 12.92 : math_pow((value + 0.055) / 1.055, 2.4);
    return MIN(light, 1.0);
}

KERNEL_FN uint8_t color_from_light(double light) {
    double value = light <= 0.0031308 ? 12.92 * light : 1.055 * math_pow(light, 1 / 2.4) - 0.055;
    return (uint8_t)(255 * value + 0.5);
}
