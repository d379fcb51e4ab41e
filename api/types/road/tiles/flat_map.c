#include "api/types/road/tiles/flat_map.h"

#include "api/io/json.h"
#include "api/types/road/tiles/shortbread.h"
#include "api/types/tiles.h"
#include "engine/road/sheet/picture.h"

const Param city_vector_tile_options[] = {GRID_OPTIONS(VECTOR_MAX_ZOOM), {0}};
const Param city_raster_tile_options[] = {GRID_OPTIONS(RASTER_MAX_ZOOM), {0}};

void city_write_vector_tile(const WriteCall *call) {
    EarthWorld world = city_earth_world(call);
    TileAddress address;
    if (city_tile_address(call, &address))
        shortbread_write(call->sink, call->atlas, &world, address);
}

Picture city_raster_tile(const WriteCall *call) {
    EarthWorld world = city_earth_world(call);
    TileAddress address;
    if (!city_tile_address(call, &address))
        return (Picture){0};
    CitySheet sheet;
    city_sheet_make(call->context, &sheet, call->atlas, &world, address, SHEET_FOR_PAINTING);
    return context_ok(call->context) ? city_sheet_paint(call->context, &sheet) : (Picture){0};
}

json_t *city_tile_source(const WriteCall *call, const CityOverview *overview) {
    const double *bounds = overview->bounds;
    return json_pack("{s[o] si si s[ffff]}", "tiles", tile_url(call, VECTOR_TILE_PATH), "minzoom", 0,
                     "maxzoom", VECTOR_MAX_ZOOM, "bounds", bounds[0], bounds[1], bounds[2], bounds[3]);
}

void city_write_tilejson(const WriteCall *call) {
    EarthWorld world = city_earth_world(call);
    CityOverview overview = city_overview(&world);
    json_t *document = json_pack("{ss ss ss}", "tilejson", "3.0.0", "name", "Sprawl", "scheme", "xyz");
    json_object_update_new(document, city_tile_source(call, &overview));
    json_object_update_new(document, json_pack("{s[ffi] so}", "center", overview.centre[0],
                                               overview.centre[1], MIN((int)overview.zoom, VECTOR_MAX_ZOOM),
                                               "vector_layers", shortbread_layers()));
    json_write_indented(call->sink, document);
    sink_char(call->sink, '\n');
    json_decref(document);
}
