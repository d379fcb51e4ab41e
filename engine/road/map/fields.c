#include "engine/road/map/fields.h"

#include "engine/road/map/areas.h"
#include "kernels/road_map/country.h"
#include "kernels/runtime/primitives.h"

#define MOST_FARMS 40000

static Extent extent_in_view(const Viewport *view) {
    return (Extent){{view->left, view->top - view->height * view->pixel},
                    {view->left + view->width * view->pixel, view->top}};
}

// Returns how many fields may be in view.
static size_t plan_farms(const City *city, Extent window, double pixel, FarmArgs *args) {
    double west = MAX(window.low[0], 0), east = MIN(window.high[0], city->width);
    double south = MAX(window.low[1], 0), north = MIN(window.high[1], city->height);
    args->first_column = math_floor(west / FARM_SIDE) - 1;
    args->first_row = math_floor(south / FARM_SIDE) - 1;
    args->columns = math_floor(east / FARM_SIDE) + 2 - args->first_column;
    int32_t rows = math_floor(north / FARM_SIDE) + 2 - args->first_row;
    bool are_shown =
        west < east && south < north && pixel <= MAP_LAST_FIELD_PIXEL && rows * args->columns <= MOST_FARMS;
    return are_shown ? (size_t)rows * (size_t)args->columns * FARM_FIELDS : 0;
}

static Shapes cut_fields(Context *context, const City *city, Extent window, double pixel, bool is_hasty) {
    FarmArgs args = {.seed = city->seed, .is_hasty = is_hasty};
    size_t count = plan_farms(city, window, pixel, &args);
    if (count == 0)
        return (Shapes){0};
    args.starts = CONTEXT_NEW_ZEROED(context, uint32_t, count + 1);
    args.tags = CONTEXT_NEW(context, uint8_t, count);
    uint64_t mark = context_mark(context);
    args.ground = city_import(context, city, CITY_POPULATION | CITY_WATER | CITY_BLOCKADES).ground;
    country_cut_fields(context, count, &args);
    context_release(context, mark);
    args.corners =
        CONTEXT_NEW(context, double, 2 * (size_t)primitive_scan(context, args.starts, count + 1) + 1);
    country_cut_fields(context, count, &args);
    return (Shapes){(uint32_t)count, args.corners, .ring_starts = args.starts, .tags = args.tags};
}

Shapes city_cut_fields(Context *context, const City *city, Extent window, double pixel) {
    return cut_fields(context, city, window, pixel, true);
}

void city_draw_fields(Context *context, const City *city, Drawing *drawing) {
    Shapes fields =
        cut_fields(context, city, extent_in_view(&drawing->viewport), drawing->viewport.pixel, false);
    if (fields.count > 0)
        map_draw_fields(drawing, fields);
}

size_t city_fields_memory(const City *city, const Viewport *viewport) {
    return plan_farms(city, extent_in_view(viewport), viewport->pixel, &(FarmArgs){0}) *
           (2 * sizeof(double) * MAX_CORNERS + sizeof(uint32_t) + 1);
}
