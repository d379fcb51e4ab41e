// Drives the kernels of kernels/route/: for each tier, a field of ways and then the links that it shows.
#include "engine/road/grow/stages.h"

#include "kernels/road/zone.h"
#include "kernels/runtime/primitives.h"

// The share of max_grade that a route plans for, since the ground is rougher than its cells.
#define STEEPEST_SHARE 0.85F
#define USUAL_GRADE 0.15F // a route shuns slopes as if max_grade were no more than this

// Metres of the world's edge for each exit. A small world has at least so many as suit its largest place.
#define MAIN_EXIT_SPACING 16000.0
#define LANE_EXIT_SPACING 2800.0
enum {
    CITY_EXITS = 7,
    TOWN_EXITS = 5,
    VILLAGE_EXITS = 4,
};

enum {
    // Rounds in one launch. A launch on the CPU is cheap, and each one sizes its team to the front again.
    GPU_BATCH = 256,
    CPU_BATCH = 8,
    // A front has this many times the cells that it starts with, or that lie along a side.
    GPU_FRONT_SLACK = 4,
};

// Each `easy_grade` is a share of the steepest grade.
static const RouteTier city_tier = {.least_people = CITY_PEOPLE / 2,
                                    .prices = {.easy_grade = 0.4F, .turn = 20, .bridge = 2.5F},
                                    .detour = 1.35F,
                                    .greater = CLASS_TRUNK,
                                    .lesser = CLASS_PRIMARY,
                                    .greater_people = CITY_PEOPLE / 2,
                                    .greater_length = 6000,
                                    .passes_existing = true};
static const RouteTier town_tier = {.least_people = TOWN_PEOPLE / 4,
                                    .prices = {.easy_grade = 0.5F, .turn = 10, .bridge = 3},
                                    .detour = 1.3F,
                                    .greater = CLASS_PRIMARY,
                                    .lesser = CLASS_SECONDARY,
                                    .greater_people = 2 * TOWN_PEOPLE,
                                    .passes_existing = true};
static const RouteTier village_tier = {.least_people = 0,
                                       .prices = {.easy_grade = 0.7F, .turn = 4, .bridge = 5},
                                       .detour = 1.22F,
                                       .greater = CLASS_TERTIARY,
                                       .lesser = CLASS_UNCLASSIFIED,
                                       .greater_people = VILLAGE_PEOPLE};

// What the tiers of routes work on: the terrain, and the first so many places.
typedef struct {
    RouteTerrain terrain;
    uint32_t place_count;
} Joining;

static size_t cell_count(const RouteTerrain *terrain) {
    return (size_t)terrain->columns * (size_t)terrain->rows;
}

RouteTerrain road_survey_terrain(RoadWork *work) {
    Context *context = work->context;
    GridShape shape = road_terrain_shape(work->params);
    Spot size = work->ground.size;
    RouteTerrainArgs args = {work->rules,
                             road_highway_ground(work),
                             {shape.columns, shape.rows, spot(size.x / shape.columns, size.y / shape.rows)}};
    args.ground.maps[MAP_POPULATION] = work->unsteered_people; // so that new people move no main road
    size_t cells = cell_count(&args.terrain);
    args.terrain.cells = CONTEXT_NEW(context, TerrainCell, cells);
    args.terrain.strides = CONTEXT_NEW(context, uint8_t, ROUTE_HEADINGS * cells);
    route_survey_cells(context, cells, &args);
    args.lanes = TERRAIN_LANES(context->backend->is_gpu);
    route_survey_steps(context, cells * args.lanes, &args);
    return args.terrain;
}

void road_free_terrain(Context *context, RouteTerrain *terrain) {
    context_free(context, terrain->cells);
    context_free(context, terrain->strides);
    *terrain = (RouteTerrain){0};
}

static size_t team_size_for(const Context *context, const RouteTerrain *terrain, uint32_t front) {
    if (!context->backend->is_gpu)
        return front;
    size_t cells = GPU_FRONT_SLACK * MAX((size_t)front, (size_t)MAX(terrain->columns, terrain->rows));
    return MIN(ROUTE_HEADINGS * cells, UINT32_MAX);
}

static RouteField spread_field(RoadWork *work, Joining joining, const RouteTier *tier) {
    Context *context = work->context;
    RouteTerrain terrain = joining.terrain;
    size_t cells = cell_count(&terrain);
    RouteFieldArgs args = {{terrain, tier->prices, STEEPEST_SHARE * work->rules.max_grade, work->places,
                            joining.place_count, .passes_existing = tier->passes_existing},
                           road_highway_ground(work),
                           work->graph.edges,
                           tier->least_people,
                           tier->first_place};
    args.field.prices.easy_grade *= MIN(work->rules.max_grade, USUAL_GRADE);
    args.field.ways = context_alloc_filled(context, cells, sizeof(uint64_t), 0xff);
    args.field.origins = context_alloc_filled(context, cells, sizeof(uint32_t), 0xff);

    uint64_t mark = context_mark(context);
    FrontCounters counters = {.least = {0, UINT32_MAX, UINT32_MAX}};
    args.fronts[0] = CONTEXT_NEW(context, uint32_t, cells);
    args.fronts[1] = CONTEXT_NEW(context, uint32_t, cells);
    args.counters = CONTEXT_NEW(context, FrontCounters, 1);
    context_upload(context, args.counters, &counters, sizeof counters);
    route_open_sources(context, (size_t)joining.place_count + (tier->cut_ends ? 0 : work->graph.edge_count),
                       &args);
    for (;;) {
        context_download(context, &counters, args.counters, sizeof counters);
        uint32_t front = counters.counts[counters.round % FRONT_SETS];
        if (front == 0 || !road_report(work, 0))
            break;
        args.last_round = counters.round + (context->backend->is_gpu ? GPU_BATCH : CPU_BATCH);
        route_spread(context, team_size_for(context, &terrain, front), &args);
    }
    context_release(context, mark);
    return args.field;
}

// Leaves the links in `args`, and returns how many of them are kept.
static uint32_t choose_links(Context *context, LinkArgs *args) {
    size_t cells = cell_count(&args->field.terrain);
    args->origin_bits = bits_needed((uint64_t)args->field.place_count + args->exit_count);
    args->chosen = CONTEXT_NEW(context, uint8_t, cells);
    args->cells = CONTEXT_NEW(context, uint32_t, cells);
    route_find_borders(context, cells, args);
    uint32_t borders = primitive_compact(context, args->chosen, cells, args->cells);

    args->keys = CONTEXT_NEW(context, uint64_t, borders);
    args->firsts = CONTEXT_NEW(context, uint32_t, borders);
    route_key_borders(context, borders, args);
    primitive_sort(context, args->keys, args->cells, borders, 2 * args->origin_bits + LINK_COST_BITS);
    route_choose_cheapest(context, borders, args);
    args->link_count = primitive_compact(context, args->chosen, borders, args->firsts);

    args->links = CONTEXT_NEW(context, Link, args->link_count);
    args->kept = CONTEXT_NEW(context, uint32_t, args->link_count);
    route_list_links(context, args->link_count, args);
    route_drop_detours(context, args->link_count, args);
    return primitive_compact(context, args->chosen, args->link_count, args->kept);
}

static void join_tier(RoadWork *work, Joining joining, const RouteTier *tier, uint32_t exits) {
    Context *context = work->context;
    if (work->is_full)
        return;
    LinkArgs args = {spread_field(work, joining, tier), *tier, work->rules, road_highway_ground(work), exits};
    uint32_t kept = choose_links(context, &args);
    if (kept > 0)
        road_grow_routes(work, &args, kept);
    const void *blocks[] = {args.field.ways, args.field.origins, args.chosen, args.cells,
                            args.keys,       args.firsts,        args.links,  args.kept};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        context_free(context, blocks[i]);
}

static uint32_t count_exits(const RoadWork *work, double spacing, uint32_t least) {
    double perimeter = 2 * (work->params->world_width + work->params->world_height);
    return road_has_exits(work) ? MAX((uint32_t)(perimeter / spacing), least) : 0;
}

// How many places have at least so many people.
static uint32_t count_places(const RoadWork *work, Joining joining, uint32_t people) {
    uint32_t count = 0;
    for (uint32_t i = 0; work->host_places && i < joining.place_count; i++)
        count += work->host_places[i].population >= people;
    return count;
}

// The user's spawn points all count as towns. So does the largest place, since even among villages one road
// is the main one.
static uint32_t least_town(const RoadWork *work, Joining joining) {
    if (work->places_are_given || joining.place_count == 0 || !work->host_places)
        return 0;
    return MIN(work->host_places[0].population, town_tier.least_people);
}

static void join_if_needed(RoadWork *work, Joining joining, const RouteTier *tier, uint32_t joined,
                           uint32_t exits) {
    uint32_t places = count_places(work, joining, tier->least_people);
    if (places > joined && (places > 1 || exits > 0))
        join_tier(work, joining, tier, exits);
}

void road_join_towns(RoadWork *work, RouteTerrain terrain, uint32_t place_count) {
    Joining joining = {terrain, place_count};
    uint32_t cities = count_places(work, joining, city_tier.least_people);
    join_if_needed(work, joining, &city_tier, 0, count_exits(work, MAIN_EXIT_SPACING, CITY_EXITS));
    RouteTier towns = town_tier;
    towns.least_people = least_town(work, joining);
    bool has_town = count_places(work, joining, TOWN_PEOPLE) > 0;
    uint32_t least_exits = cities > 0 ? 0 : has_town ? TOWN_EXITS : VILLAGE_EXITS;
    join_if_needed(work, joining, &towns, cities, count_exits(work, MAIN_EXIT_SPACING / 2, least_exits));
}

void road_sum_main_roads(RoadWork *work) {
    if (work->rules.pattern != PATTERN_MIXED)
        return;
    GridShape shape = road_grain_shape(work->params);
    const Grain *sums = CONTEXT_NEW_ZEROED(work->context, Grain, grid_shape_cells(shape));
    work->ground.grain = raster_over(work->ground.size, sums, shape.columns, shape.rows);
    // A drawn road would turn the grids for a long way round it, and so change all of a city.
    uint32_t ignored = road_has_town(work) ? 0 : EDGE_EXISTING;
    road_sum_grain(work->context, work->graph.edge_count,
                   &(GrainArgs){work->graph.edges, work->ground.grain, ignored});
}

void road_join_villages(RoadWork *work, RouteTerrain terrain, uint32_t place_count) {
    Joining joining = {terrain, place_count};
    join_if_needed(work, joining, &village_tier, count_places(work, joining, least_town(work, joining)),
                   count_exits(work, LANE_EXIT_SPACING, 0));
}

void road_join_painted_places(RoadWork *work, RouteTerrain terrain) {
    RouteTier tier = village_tier;
    tier.first_place = work->painted_places.first;
    tier.least_people = 1; // which leaves out the points that are no places
    join_tier(work, (Joining){terrain, work->place_count}, &tier, 0);
}

void road_mend_highways(RoadWork *work, RouteTerrain terrain) {
    RouteTier tier = town_tier;
    tier.least_people = 0;
    tier.first_place = work->place_count;
    tier.cut_ends = context_import(work->context, work->cut_ends, work->cut_count * sizeof(CutEnd));
    road_add_places(work, work->cut_places, work->cut_count);
    join_tier(work, (Joining){terrain, work->place_count}, &tier, 0);
}
