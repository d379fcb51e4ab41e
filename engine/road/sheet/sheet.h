// A sheet: what one tile of the flat map shows, as shapes in the tile's own coordinates (frame.h). Vector and
// raster tiles are both made from it.
//
// Two tiles that adjoin have the same shapes along their border. Roads are simplified as wholes, and the land
// is traced on one lattice for each zoom.
#pragma once

#include "engine/road/atlas/atlas.h"
#include "engine/road/sheet/frame.h"
#include "engine/road/sheet/shape_list.h"

// From the bottom up. Those marked * are traced: they end at the margin, and are valid polygons even when
// they are rounded to an eighth of a pixel. The rest are not cut.
typedef enum {
    SHEET_WORLD,     // * its rectangle
    SHEET_FIELDS,    // tagged with their crops
    SHEET_COUNTRY,   // * all that is not built up
    SHEET_BUILT_UP,  // *
    SHEET_BLOCKS,    // tagged with their uses
    SHEET_WOODS,     // *
    SHEET_RELIEF,    // * tagged with their shades, from 1. Each shade lies on the one before
    SHEET_CONTOURS,  // lines, whose ids are their heights in metres, as int32_t
    SHEET_WATER,     // *
    SHEET_BUILDINGS, // tagged with their uses
    SHEET_ROADS,     // lines, tagged as by map_road_tag; their ids are those of the atlas's lines
    SHEET_PLACES,    // points
    SHEET_LAYER_COUNT,
} SheetLayer;

typedef enum {
    SHEET_FOR_PAINTING,
    SHEET_FOR_VECTORS,
    SHEET_FOR_LAST_VECTORS, // they are enlarged for all higher zooms, so nothing is left out
} SheetPurpose;

typedef struct {
    const CityAtlas *atlas;
    SheetPurpose purpose;
    Viewport viewport;
    ShapeList layers[SHEET_LAYER_COUNT];
} CitySheet;

// The context is on the CPU, and the shapes are in its arena.
void city_sheet_make(Context *context, CitySheet *sheet, const CityAtlas *atlas, const EarthWorld *world,
                     TileAddress address, SheetPurpose purpose);

// The size of pixel, in metres, that decides what is left out.
static inline double city_sheet_thinning_pixel(const CitySheet *sheet) {
    return sheet->purpose == SHEET_FOR_LAST_VECTORS ? 0 : sheet->viewport.pixel;
}
