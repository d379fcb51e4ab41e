#include "engine/road/model/ground.h"

#include "engine/road/model/parts.h"
#include "engine/scene/runs.h"

// Squares along the longer side. There are more than usual if they would be wider than TERRAIN_WIDEST_STEP.
#define USUAL_SQUARES 300
#define MAX_SQUARES 1024
#define ROUGH_SHARE 0.05 // of the usual squares
#define SIDE_COLOR 0x9a8a74ffU
// Its arrays and runs, and a vertex and two triangles with half as much again for the shore.
#define BYTES_FOR_A_CORNER 80

Terrain terrain_plan_grid(const City *city, const double low[2], const double high[2], int columns,
                          int rows) {
    return (Terrain){{low[0], low[1]},
                     {high[0], high[1]},
                     columns,
                     rows,
                     (high[0] - low[0]) / columns,
                     (high[1] - low[1]) / rows,
                     .is_flat = !city->ground.maps[MAP_ELEVATION].pixels};
}

Terrain terrain_plan(const City *city, const double low[2], const double high[2]) {
    double width = high[0] - low[0], height = high[1] - low[1], longer = MAX(width, height);
    double step = MAX(MIN(longer / USUAL_SQUARES, TERRAIN_WIDEST_STEP), longer / MAX_SQUARES);
    return terrain_plan_grid(city, low, high, MAX(math_round(width / step), 1),
                             MAX(math_round(height / step), 1));
}

Terrain terrain_plan_whole(const City *city) {
    return terrain_plan(city, (double[]){0, 0}, (double[]){city->width, city->height});
}

Terrain terrain_plan_squares(const City *city, Extent extent) {
    Terrain plan = terrain_plan_whole(city);
    const double steps[] = {plan.step_x, plan.step_y};
    int *counts[] = {&plan.columns, &plan.rows};
    extent = extent_within(extent, city_extent(city));
    for (int axis = 0; axis < 2; axis++) {
        int first = MIN(math_round(extent.low[axis] / steps[axis]), *counts[axis] - 1);
        *counts[axis] = MAX(math_round(extent.high[axis] / steps[axis]) - first, 1);
        plan.low[axis] = first * steps[axis];
        plan.high[axis] = (first + *counts[axis]) * steps[axis];
    }
    return plan;
}

// The longer side takes what the shorter leaves, so that the count grows in small steps even in a thin world.
Terrain terrain_plan_coarse(const City *city, uint32_t squares) {
    Terrain usual = terrain_plan_whole(city);
    double share = (double)squares / terrain_square_count(&usual);
    int shorter = MAX(math_round(MIN(usual.columns, usual.rows) * sqrt(share)), 1);
    int longer = (int)squares / shorter;
    bool is_wide = usual.columns >= usual.rows;
    Terrain plan = terrain_plan_grid(city, usual.low, usual.high, is_wide ? longer : shorter,
                                     is_wide ? shorter : longer);
    plan.is_rough = share < ROUGH_SHARE;
    return plan;
}

// All but the uses.
static void lay_bare(Context *context, const City *city, Terrain *terrain) {
    size_t corners = terrain_corner_count(terrain);
    terrain->heights = CONTEXT_NEW(context, float, corners);
    terrain->wetness = CONTEXT_NEW(context, float, corners);
    terrain_sample(context, corners, &(TerrainArgs){*city, *terrain});
    if (!terrain->is_rough)
        return;
    TerrainChannelArgs args = {*terrain, CONTEXT_NEW(context, float, corners)};
    terrain_open_channels(context, corners, &args);
    context_free(context, terrain->wetness);
    terrain->wetness = args.opened;
}

static void press_under_roads(Context *context, const City *city, const Terrain *terrain) {
    TerrainArgs args = {*city, *terrain,
                        .dents = CONTEXT_NEW_ZEROED(context, uint32_t, terrain_corner_count(terrain))};
    terrain_find_dents(context, city->edge_count, &args);
    terrain_press(context, terrain_corner_count(terrain), &args);
    context_free(context, args.dents);
}

void terrain_lay(Context *context, const City *city, Terrain *terrain) {
    lay_bare(context, city, terrain);
    if (!terrain->is_draped)
        press_under_roads(context, city, terrain);
    terrain_mark_uses(context, city, terrain, false);
}

void terrain_mark_uses(Context *context, const City *city, Terrain *terrain, bool marks_all) {
    terrain->uses = CONTEXT_NEW_ZEROED(context, uint32_t, terrain_corner_count(terrain));
    TerrainArgs args = {*city, *terrain, marks_all};
    terrain_cross_blocks(context, city->block_count, &args);
    terrain_fill_blocks(context, (size_t)terrain->rows + 1, &args);
}

void terrain_free(Context *context, const Terrain *terrain) {
    context_free(context, terrain->heights);
    context_free(context, terrain->wetness);
    context_free(context, terrain->uses);
}

double terrain_foresee_height(const Terrain *plan, const City *city, double x, double y) {
    TerrainSpot spot = terrain_find(plan, x, y);
    double height = 0;
    for (int i = 0; i < 3; i++)
        height += spot.shares[i] * ground_elevation(&city->ground, terrain_place(plan, spot.corners[i]));
    return height;
}

// Leaves the runs in `args`.
static MeshSize count_surface(Context *context, TerrainArgs *args) {
    size_t corners = terrain_corner_count(&args->terrain);
    args->runs = runs_allocate(context, corners);
    terrain_count(context, corners, args);
    return runs_scan(context, &args->runs, corners);
}

uint32_t terrain_count_triangles(Context *context, const City *city, const Terrain *plan) {
    uint64_t mark = context_mark(context);
    TerrainArgs args = {*city, *plan};
    lay_bare(context, city, &args.terrain);
    uint32_t triangles = count_surface(context, &args).triangles;
    args.is_water = true;
    triangles += count_surface(context, &args).triangles;
    context_release(context, mark);
    return triangles;
}

ScenePart terrain_surface(Context *context, const City *city, const Terrain *terrain, bool is_water) {
    TerrainArgs args = {*city, *terrain, .is_water = is_water};
    MeshSize size = count_surface(context, &args);
    args.mesh = mesh_allocate(context, size.vertices, size.triangles, !is_water);
    terrain_build(context, size.triangles > 0 ? terrain_corner_count(terrain) : 0, &args);
    runs_free(context, &args.runs);
    return (ScenePart){model_part_names[is_water ? MODEL_WATER : MODEL_TERRAIN], args.mesh,
                       material_plain(is_water ? WATER_COLOR : LAND_COLOR)};
}

ScenePart terrain_sides(Context *context, const Terrain *terrain, float floor) {
    uint32_t corners = 2 * (uint32_t)(terrain->columns + terrain->rows);
    TerrainArgs args = {
        .terrain = *terrain, .floor = floor, .mesh = mesh_allocate(context, 2 * corners, 2 * corners, false)};
    terrain_build_sides(context, corners, &args);
    return (ScenePart){"sides", args.mesh, material_plain(SIDE_COLOR)};
}

size_t terrain_memory(const Terrain *plan) {
    return BYTES_FOR_A_CORNER * (size_t)terrain_corner_count(plan);
}
