#include "engine/road/map/fields.h"

#include "kernels/road_map/country.h"
#include "kernels/runtime/primitives.h"

#define FARTHEST_PIXEL 20.0 // metres; a strip is then 6 pixels wide
#define HEDGED_PIXEL 5.0    // metres; with smaller pixels fields have outlines
#define HEDGE_COLOR 0xd9dcc0ff
#define MOST_FARMS 40000

// The first crop is the colour of open land.
static const Color crop_colors[CROP_COUNT] = {0, 0xe8edd3ff, 0xf4efd6ff, 0xedeed9ff};

// Returns how many fields may be in view.
static size_t plan_farms(const City *city, const Viewport *view, FieldArgs *args) {
    double west = MAX(view->left, 0), east = MIN(view->left + view->width * view->pixel, city->width);
    double south = MAX(view->top - view->height * view->pixel, 0), north = MIN(view->top, city->height);
    args->first_column = math_floor(west / FARM_SIDE) - 1;
    args->first_row = math_floor(south / FARM_SIDE) - 1;
    args->columns = math_floor(east / FARM_SIDE) + 2 - args->first_column;
    int32_t rows = math_floor(north / FARM_SIDE) + 2 - args->first_row;
    bool are_shown =
        west < east && south < north && view->pixel <= FARTHEST_PIXEL && rows * args->columns <= MOST_FARMS;
    return are_shown ? (size_t)rows * (size_t)args->columns * FARM_FIELDS : 0;
}

static Shapes cut_fields(Context *context, const City *city, FieldArgs args, size_t count) {
    args.starts = CONTEXT_NEW_ZEROED(context, uint32_t, count + 1);
    args.tags = CONTEXT_NEW(context, uint8_t, count);
    uint64_t mark = context_mark(context);
    args.ground = city_import(context, city, CITY_POPULATION | CITY_WATER | CITY_BLOCKADES).ground;
    country_cut_fields(context, count, &args);
    context_release(context, mark);
    args.corners =
        CONTEXT_NEW(context, double, 2 * (size_t)primitive_scan(context, args.starts, count + 1) + 1);
    country_cut_fields(context, count, &args);
    return (Shapes){(uint32_t)count, args.corners, .ring_starts = args.starts, .tags = args.tags,
                    .tag_mask = UINT8_MAX};
}

void city_draw_fields(Context *context, const City *city, Drawing *drawing) {
    FieldArgs args = {.seed = city->seed};
    size_t count = plan_farms(city, &drawing->viewport, &args);
    if (count == 0)
        return;
    Shapes fields = cut_fields(context, city, args, count);
    for (fields.tag = 1; fields.tag < CROP_COUNT; fields.tag++)
        drawing_add(drawing, (Layer){{"fields", crop_colors[fields.tag]}, SHAPE_AREA, .shapes = fields});
    fields.tag_mask = FIELD_HIDDEN;
    fields.tag = 0;
    double pixel = drawing->viewport.pixel;
    if (pixel < HEDGED_PIXEL)
        drawing_add(
            drawing,
            (Layer){{"hedges", .stroke = HEDGE_COLOR, .width = 0.8 * pixel}, SHAPE_AREA, .shapes = fields});
}

size_t city_fields_memory(const City *city, const Viewport *viewport) {
    return plan_farms(city, viewport, &(FieldArgs){0}) *
           (2 * sizeof(double) * MAX_CORNERS + sizeof(uint32_t) + 1);
}
