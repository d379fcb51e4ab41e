#include "api/types/road/maps/map_site.h"

static bool is_amid_white(const Raster *site, int column, int row) {
    const uint8_t *pixels = site->pixels;
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, site->height - 1); y++)
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, site->width - 1); x++)
            if (pixels[(size_t)y * (size_t)site->width + (size_t)x] < GROUND_SOLID)
                return false;
    return true;
}

// The answer goes into the pixels of `outlines`, since each one depends on its neighbours in `site`.
void site_trim(Raster *site, PolygonMap *outlines, bool joins_shapes) {
    const uint8_t *shade = site->pixels;
    uint8_t *pixel = outlines->pixels;
    for (int row = 0; row < site->height; row++)
        for (int column = 0; column < site->width; column++, pixel++, shade++)
            *pixel = !*pixel || (joins_shapes && is_amid_white(site, column, row)) ? *shade : 0;
    context_free(outlines->context, site->pixels);
    site->pixels = outlines->pixels;
}

void site_check(Context *context, const Raster *site) {
    const uint8_t *pixels = site->pixels;
    size_t count = (size_t)site->width * (size_t)site->height;
    if (!context_ok(context))
        return;
    for (size_t i = 0; i < count; i++)
        if (pixels[i] >= GROUND_SOLID)
            return;
    context_fail(
        context, STATUS_INVALID,
        "params.site has no white in the world, so nothing could grow: it is empty, lies outside the "
        "world, or is narrower than a pixel or two of the map");
}
