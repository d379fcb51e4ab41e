// The hooks of the flat map's tiles, and of their TileJSON.
#pragma once

#include "api/types/road/tiles/grid.h"

extern const Param city_vector_tile_options[], city_raster_tile_options[];

void city_write_vector_tile(const WriteCall *call);
Picture city_raster_tile(const WriteCall *call);
void city_write_tilejson(const WriteCall *call);

// What TileJSON and a style's source have in common: the vector tiles' URL, zooms and bounds.
json_t *city_tile_source(const WriteCall *call, const CityOverview *overview);
