#include "kernels/land/overlay.h"

KERNEL(land_overlay, OverlayArgs) {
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
