#include "api/types/road/tiles/grid.h"

#include "api/types/road/request.h"

#define OVERVIEW_PIXELS 800     // that the world's longer side takes at first
#define MOST_LATITUDE 85.051129 // of the grid

const void *city_tiles_atlas(const WriteCall *call) {
    return city_atlas_build(call->context, call->result);
}

EarthWorld city_earth_world(const WriteCall *call) {
    City city = city_of(call->result);
    Bounds bounds;
    road_bounds(call->params, &bounds);
    return (EarthWorld){city.width, city.height, {{bounds.west, bounds.south}, {bounds.east, bounds.north}}};
}

bool city_tile_address(const WriteCall *call, TileAddress *address) {
    const GridOptions *options = call->options;
    *address = (TileAddress){(int)options->z, options->x, options->y};
    int64_t side = (int64_t)1 << options->z;
    return MAX(options->x, options->y) < side ||
           context_fail(call->context, STATUS_INVALID, "at zoom %d, x and y run from 0 to %lld",
                        address->zoom, (long long)side - 1);
}

static double on_grid(double latitude) {
    return CLAMP(latitude, -MOST_LATITUDE, MOST_LATITUDE);
}

CityOverview city_overview(const EarthWorld *world) {
    const Extent *box = &world->degrees;
    bool goes_round = box->high[0] > 180;
    double longitude = (box->low[0] + box->high[0]) / 2;
    double pixel = MAX(world->width, world->height) / OVERVIEW_PIXELS;
    double zoom = math_log(earth_world_pixel(world, 0) / pixel) / MATH_LN2;
    return (CityOverview){
        {goes_round ? -180 : box->low[0], on_grid(box->low[1]), goes_round ? 180 : box->high[0],
         on_grid(box->high[1])},
        {longitude > 180 ? longitude - 360 : longitude, on_grid((box->low[1] + box->high[1]) / 2)},
        floor(10 * CLAMP(zoom, 0.0, (double)RASTER_MAX_ZOOM)) / 10,
    };
}
