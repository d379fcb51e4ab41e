// Lays a georeferenced image on the world, whose rows and columns follow latitude and longitude.
#pragma once

#include "api/road/maps.h"
#include "engine/image.h"

#define WARP_MAX_SIDE 4096
#define WARP_MEMORY ((size_t)5 * WARP_MAX_SIDE * WARP_MAX_SIDE)

// Returns false if the image's coordinate system cannot be used.
bool warp_find_bounds(const Image *image, Bounds *bounds);

typedef struct Warp Warp;

// Picks a size that keeps the image's detail. The plan is in the arena; NULL if the context has failed.
Warp *warp_plan(Context *context, const Image *image, const Bounds *bounds, int32_t *width, int32_t *height);

// Tells `put`, from any thread, which pixel of the image lies under each of the map's. Beyond the image
// that is -1, or with `extends` the nearest. Returns whether the two overlap at all.
bool warp_run(Context *context, Warp *warp, bool extends,
              void (*put)(void *state, size_t index, int64_t pixel), void *state);
