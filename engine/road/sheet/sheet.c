#include "engine/road/sheet/sheet.h"

#include "engine/road/gazetteer/attributes.h"
#include "engine/road/map/areas.h"
#include "engine/road/map/fields.h"
#include "engine/road/sheet/land.h"
#include "engine/road/sheet/roads.h"
#include "kernels/road_map/country.h"
#include "kernels/road_map/map.h"

#define FEW_BUILDINGS 25000

typedef struct {
    Context *context;
    CitySheet *sheet;
    const City *city;
    const TileFrame *frame;
} SheetMaker;

static void add_ring(const SheetMaker *maker, ShapeList *list, const Shapes *shapes, uint32_t ring) {
    uint32_t first = shape_ring_start(shapes, ring), count = shape_ring_start(shapes, ring + 1) - first;
    double *out = shape_list_begin_ring(maker->context, list, count);
    if (!out)
        return;
    for (uint32_t corner = 0; corner < count; corner++)
        tile_frame_place(maker->frame, shape_corner(shapes, first + corner), out + 2 * (size_t)corner);
    shape_list_end_ring(list, count);
}

static bool is_in_window(const Shapes *shapes, uint32_t shape, Extent window) {
    Extent box = extent_empty();
    for (uint32_t at = shape_first_corner(shapes, shape); at < shape_first_corner(shapes, shape + 1); at++)
        box = extent_with(box, shape_corner(shapes, at)[0], shape_corner(shapes, at)[1]);
    return extent_touches(box, window);
}

// `shapes` are in the world's metres.
static void add_shape(const SheetMaker *maker, SheetLayer layer, const Shapes *shapes, uint32_t shape,
                      int tag) {
    if (!is_in_window(shapes, shape, maker->frame->window))
        return;
    ShapeList *list = &maker->sheet->layers[layer];
    for (uint32_t ring = shape_first_ring(shapes, shape); ring < shape_first_ring(shapes, shape + 1); ring++)
        add_ring(maker, list, shapes, ring);
    shape_list_end_shape(maker->context, list, (uint8_t)tag, shape);
}

static void add_fields(const SheetMaker *maker) {
    Shapes fields = city_cut_fields(maker->context, maker->city, maker->frame->window, maker->frame->pixel);
    for (uint32_t field = 0; field < fields.count && maker->context->status == STATUS_OK; field++)
        if (fields.tags[field] != FIELD_HIDDEN)
            add_shape(maker, SHEET_FIELDS, &fields, field, fields.tags[field]);
}

static void add_blocks(const SheetMaker *maker) {
    const City *city = maker->city;
    const Shapes blocks = {
        (uint32_t)city->block_count,       city->positions, true, city->ring_nodes, city->ring_starts,
        .shape_starts = city->block_starts};
    IdList found = box_tree_find(maker->context, &maker->sheet->atlas->plots.blocks, maker->frame->window,
                                 city_sheet_thinning_pixel(maker->sheet));
    for (size_t at = 0; at < found.count; at++)
        if (map_block_color(city->block_uses[found.items[at]]))
            add_shape(maker, SHEET_BLOCKS, &blocks, found.items[at], city->block_uses[found.items[at]]);
}

static void add_buildings(const SheetMaker *maker) {
    const City *city = maker->city;
    const Plots *plots = &maker->sheet->atlas->plots;
    const Shapes buildings = {(uint32_t)city->buildings.count, city->buildings.corners,
                              .ring_starts = city->buildings.starts};
    IdList blocks = box_tree_find(maker->context, &plots->blocks, maker->frame->window, 0);
    for (size_t at = 0; at < blocks.count; at++)
        for (uint32_t run = plots->last_runs[blocks.items[at]]; run != ROAD_NONE;
             run = plots->runs[run].earlier)
            for (uint32_t building = plots->runs[run].first; building < plots->runs[run].end; building++)
                add_shape(maker, SHEET_BUILDINGS, &buildings, building, city_building_use(city, building));
}

// A painted tile makes its own choice among the places.
static void add_places(const SheetMaker *maker) {
    const City *city = maker->city;
    const Shapes places = {(uint32_t)city->spawn_point_count, city->spawn_points, .ring_size = 1};
    double pixel = maker->sheet->purpose == SHEET_FOR_PAINTING ? 0 : city_sheet_thinning_pixel(maker->sheet);
    IdList found = box_tree_find(maker->context, &maker->sheet->atlas->places, maker->frame->window, pixel);
    for (size_t at = 0; at < found.count; at++)
        add_shape(maker, SHEET_PLACES, &places, found.items[at], 0);
}

// A vector tile is enlarged up to twice. That takes in too many buildings, unless the whole city has only a
// few.
static bool has_buildings(const CitySheet *sheet) {
    if (sheet->purpose == SHEET_FOR_VECTORS)
        return sheet->atlas->city.buildings.count <= FEW_BUILDINGS &&
               sheet->viewport.pixel / 2 <= MAP_LAST_BUILDING_PIXEL;
    return city_sheet_thinning_pixel(sheet) <= MAP_LAST_BUILDING_PIXEL;
}

void city_sheet_make(Context *context, CitySheet *sheet, const CityAtlas *atlas, const EarthWorld *world,
                     TileAddress address, SheetPurpose purpose) {
    double pixel = earth_world_pixel(world, address.zoom);
    *sheet = (CitySheet){atlas, purpose, {TILE_PIXELS, TILE_PIXELS, 0, TILE_PIXELS * pixel, pixel}};
    // The part of a world that is east of 180 is in the first columns.
    for (int round = 0; round < 2; round++, address.column += (int64_t)1 << address.zoom) {
        TileFrame frame;
        if (!tile_frame_open(&frame, world, address))
            continue;
        SheetMaker maker = {context, sheet, &atlas->city, &frame};
        sheet_trace_land(context, sheet, &frame);
        add_fields(&maker);
        add_blocks(&maker);
        if (has_buildings(sheet))
            add_buildings(&maker);
        sheet_add_roads(context, sheet, &frame);
        add_places(&maker);
    }
}
