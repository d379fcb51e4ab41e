#include "api/types/road/tiles/tiles.h"

#include "api/types/road/tiles/flat_map.h"
#include "api/types/road/tiles/style.h"
#include "api/types/road/tiles/tileset.h"

// clang-format off
const TileFile road_tiles[] = {
    // The flat map.
    {"tilejson.json", "tilejson", {"json", "application/json", "TileJSON 3 for the vector tiles.", true,
     .write = city_write_tilejson}},
    {"style.json", "style", {"json", "application/json", "A MapLibre style for the vector tiles, which needs no other host.", true,
     .write = city_write_style}},
    {VECTOR_TILE_PATH, NULL, {"mvt", "application/vnd.mapbox-vector-tile", "A Mapbox Vector Tile, with the layers of Shortbread.", true,
     FORMAT_OPTIONS(city_vector_tile_options, GridOptions), .write = city_write_vector_tile, .make_atlas = city_tiles_atlas}},
    {"{z}/{x}/{y}.png", NULL, {"png", "image/png", "512 pixels of the street map.", false,
     FORMAT_OPTIONS(city_raster_tile_options, GridOptions), .picture = city_raster_tile, .raster_writer = png_write_picture,
     .make_atlas = city_tiles_atlas}},

    // The city in 3D.
    CITY_3D_TILE_FILES

    {0},
};
// clang-format on
