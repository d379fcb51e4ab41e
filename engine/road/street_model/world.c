#include "engine/road/street_model/world.h"

#include "engine/road/model/ground.h"
#include "kernels/runtime/primitives.h"

#define WIDEST_ROAD_REACH 14 // metres from a trunk's middle to the back of its pavement, and a little more

// Metres round the window. One more tile settles the triangles of the margin, and the roads beyond that still
// grade it.
#define LATTICE_MARGIN (WORLD_MARGIN + TILE_SIDE)
#define EXCERPT_MARGIN (LATTICE_MARGIN + TILE_SIDE + ROAD_GRID_REACH + WIDEST_ROAD_REACH)
#define LEAST_CELL_SIDE 16 // metres
#define MOST_CELLS 2048    // along a side
#define BYTES_FOR_A_CORNER 17
#define BYTES_FOR_A_CELL 8
#define BYTES_FOR_AN_EDGE (2 * sizeof(Arm) + 64)
#define BYTES_FOR_A_METRE 2 // of road, in the grid's lists

Extent street_world_reach(Extent window) {
    return extent_widen(window, EXCERPT_MARGIN);
}

static Arm *lay_arms(Context *context, const City *city) {
    size_t count = 2 * city->edge_count;
    ArmArgs args = {*city, CONTEXT_NEW(context, Arm, count), CONTEXT_NEW(context, float, count)};
    street_place_arms(context, count, &args);
    street_want_trims(context, count, &args);
    street_share_trims(context, count, &args);
    context_free(context, args.wanted_trims);
    return args.arms;
}

// Whole tiles round the window.
static Extent lattice_extent(Extent window) {
    Extent extent = extent_widen(window, LATTICE_MARGIN);
    for (int axis = 0; axis < 2; axis++) {
        extent.low[axis] = TILE_SIDE * floor(extent.low[axis] / TILE_SIDE);
        extent.high[axis] = TILE_SIDE * ceil(extent.high[axis] / TILE_SIDE);
    }
    return extent;
}

static RoadGrid plan_grid(Extent window) {
    Extent extent = lattice_extent(window);
    double width = extent_side(extent, 0), height = extent_side(extent, 1);
    double side = MAX(LEAST_CELL_SIDE, MAX(width, height) / MOST_CELLS);
    return (RoadGrid){
        {extent.low[0], extent.low[1]}, side, (int)(width / side) + 1, (int)(height / side) + 1};
}

static size_t cell_count(const RoadGrid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static RoadGrid list_edges(Context *context, const StreetWorld *world) {
    RoadGridArgs args = {plan_grid(world->window), world->arms};
    size_t cells = cell_count(&args.grid);
    args.counts = args.grid.starts = CONTEXT_NEW_ZEROED(context, uint32_t, cells + 1);
    street_list_edges(context, world->city.edge_count, &args);
    args.grid.edges =
        CONTEXT_NEW(context, uint32_t, primitive_scan(context, args.grid.starts, cells + 1) + 1);
    args.counts = CONTEXT_NEW_ZEROED(context, uint32_t, cells);
    street_list_edges(context, world->city.edge_count, &args);
    context_free(context, args.counts);
    return args.grid;
}

static StreetWorld lay_roads(Context *context, const City *city, Extent window, const PlotLists *plots) {
    CityExcerpt excerpt = city_excerpt(context, city, street_world_reach(window), plots);
    StreetWorld world = {excerpt.city, excerpt.building_ids, window, lay_arms(context, &excerpt.city)};
    world.grid = list_edges(context, &world);
    return world;
}

StreetWorld street_world_roads(Context *context, const City *city, Extent window) {
    return lay_roads(context, city, window, NULL);
}

static Terrain plan_lattice(Extent window) {
    Extent extent = lattice_extent(window);
    return (Terrain){{extent.low[0], extent.low[1]},
                     {extent.high[0], extent.high[1]},
                     (int)(extent_side(extent, 0) / GROUND_STEP),
                     (int)(extent_side(extent, 1) / GROUND_STEP),
                     GROUND_STEP,
                     GROUND_STEP};
}

static void judge_sides(Context *context, ReliefArgs *args) {
    const Terrain *lattice = &args->relief.lattice;
    for (args->reach = 1; args->reach < TILE_SQUARES; args->reach *= 2) {
        int side = 2 * args->reach, squares = (lattice->columns / side + 1) * (lattice->rows / side + 1);
        for (int is_diagonal = 0; is_diagonal < 2; is_diagonal++) {
            args->is_diagonal = is_diagonal;
            street_judge_sides(context, (size_t)squares, args);
        }
    }
}

static Relief lay_relief(Context *context, const StreetWorld *world) {
    ReliefArgs args = {world->city.ground, world->grid, world->arms, {plan_lattice(world->window)}};
    Relief *relief = &args.relief;
    size_t corners = terrain_corner_count(&relief->lattice);
    relief->lattice.heights = CONTEXT_NEW(context, float, corners);
    relief->waters = CONTEXT_NEW(context, float, corners);
    relief->ceilings = CONTEXT_NEW(context, float, corners);
    relief->is_split = CONTEXT_NEW(context, uint8_t, corners);
    street_grade_ground(context, corners, &args);
    terrain_mark_uses(context, &world->city, &relief->lattice, true);
    judge_sides(context, &args);
    context_free(context, relief->ceilings);
    relief->ceilings = NULL;
    return *relief;
}

StreetWorld street_world(Context *context, const City *city, Extent window) {
    return street_world_of_plots(context, city, window, NULL);
}

StreetWorld street_world_of_plots(Context *context, const City *city, Extent window, const PlotLists *plots) {
    if (extent_area(window) > STREET_MAX_AREA) {
        context_fail(
            context, STATUS_TOO_LARGE,
            "the street model covers at most %.0f square kilometres at once, and this would be %.0f; "
            "take a part of the world, by bbox in a mesh or by zoom in a 3D view",
            STREET_MAX_AREA / 1e6, ceil(extent_area(window) / 1e6));
        return (StreetWorld){0};
    }
    StreetWorld world = lay_roads(context, city, window, plots);
    world.relief = lay_relief(context, &world);
    return world;
}

double street_world_share(const City *city, Extent window) {
    return city_share_around(city, street_world_reach(window));
}

size_t street_world_roads_memory(const City *city, Extent window) {
    RoadGrid grid = plan_grid(window);
    double roads = (double)(BYTES_FOR_AN_EDGE * city->edge_count) +
                   BYTES_FOR_A_METRE * city->figures[FIGURE_TOTAL_LENGTH];
    return city_excerpt_memory(city, street_world_reach(window)) + BYTES_FOR_A_CELL * cell_count(&grid) +
           (size_t)(street_world_share(city, window) * roads);
}

size_t street_world_memory(const City *city, Extent window) {
    if (extent_area(window) > STREET_MAX_AREA)
        return 0;
    Terrain lattice = plan_lattice(window);
    return street_world_roads_memory(city, window) +
           BYTES_FOR_A_CORNER * (size_t)terrain_corner_count(&lattice);
}
