#include "kernels/land/overlay.h"

KERNEL(land_overlay_smoothly, OverlayArgs) {
    int32_t row = (int32_t)i / a->target.width / (a->target.height / a->given.height);
    int32_t column = (int32_t)i % a->target.width / (a->target.width / a->given.width);
    bool is_solid = ((const uint8_t *)a->given.pixels)[row * a->given.width + column] >= GROUND_SOLID;
    // The given map is smoothed for the sake of pictures, but no pixel of it changes sides.
    Vec point = raster_pixel_centre(&a->target, i);
    float given = raster_smooth(&a->given, point, false),
          invented = raster_smooth(&a->invented, point, false);
    given = is_solid ? MAX(given, GROUND_SOLID) : MIN(given, GROUND_SOLID - 1);
    a->pixels[i] = (uint8_t)MAX(given, invented);
}

KERNEL(land_overlay, OverlayArgs) {
    const Raster *given = &a->given, *target = &a->target;
    int64_t row = (int32_t)i / target->width, column = (int32_t)i % target->width;
    uint8_t value =
        ((const uint8_t *)a->invented.pixels)[row * a->invented.height / target->height * a->invented.width +
                                              column * a->invented.width / target->width];
    for (int64_t y = row * given->height / target->height; y * target->height < (row + 1) * given->height;
         y++)
        for (int64_t x = column * given->width / target->width;
             x * target->width < (column + 1) * given->width; x++)
            value =
                ((const uint8_t *)given->pixels)[y * given->width + x] >= GROUND_SOLID ? UINT8_MAX : value;
    a->pixels[i] = value;
}
