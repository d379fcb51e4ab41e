#include "engine/road/street_model/town.h"

#include "engine/road/model/parts.h"
#include "engine/road/street_model/world.h"
#include "kernels/runtime/primitives.h"
#include "kernels/street_model/town.h"

#define BUCKETS_FOR_A_BUILDING 2
#define TRIANGLES_FOR_A_BUILDING 100
#define BYTES_FOR_A_TRIANGLE 84  // with its vertices, which few others share
#define BYTES_FOR_A_BUILDING 192 // its runs, and its entries in the index
#define BYTES_FOR_A_SITE (PROP_COUNT * sizeof(uint32_t))
#define TREES_FOR_A_SQUARE 1.2 // in a wood or among gardens; fields have next to none
#define METRES_FOR_A_PROP 25   // of road
#define MS_FOR_A_BUILDING 0.02
#define MS_FOR_A_SQUARE 1.5e-3

static const MaterialKind BUILDING_MATERIALS[PEN_LAYERS] = {
    MATERIAL_COTTAGE_WALL, MATERIAL_STUCCO_WALL, MATERIAL_BRICK_WALL,  MATERIAL_PANEL_WALL,
    MATERIAL_GLASS_WALL,   MATERIAL_SHED_WALL,   MATERIAL_FRONTS,      MATERIAL_PLASTER,
    MATERIAL_BRICK,        MATERIAL_ROOF_TILES,  MATERIAL_SHEET_METAL, MATERIAL_CONCRETE,
    MATERIAL_STONE,        MATERIAL_HEDGE};

static FootprintIndex index_footprints(Context *context, const City *city) {
    size_t count = city->buildings.count;
    FootprintArgs args = {{city->buildings, 1}};
    while (args.index.bucket_count < BUCKETS_FOR_A_BUILDING * count)
        args.index.bucket_count *= 2;
    size_t buckets = args.index.bucket_count;
    args.counts = args.index.starts = CONTEXT_NEW_ZEROED(context, uint32_t, buckets + 1);
    street_list_footprints(context, count, &args);
    args.index.entries =
        CONTEXT_NEW(context, uint32_t, primitive_scan(context, args.index.starts, buckets + 1) + 1);
    args.counts = CONTEXT_NEW_ZEROED(context, uint32_t, buckets);
    street_list_footprints(context, count, &args);
    context_free(context, args.counts);
    return args.index;
}

static Tally tally_allocate(Context *context, size_t items, uint32_t kinds) {
    return (Tally){CONTEXT_NEW_ZEROED(context, uint32_t, kinds * items + 1), (uint32_t)items, kinds};
}

// Turns the counts into starts. `totals` gets that of each kind.
static void tally_scan(Context *context, const Tally *tally, uint32_t *totals) {
    TallyArgs args = {*tally, CONTEXT_NEW(context, uint32_t, tally->kinds)};
    primitive_scan(context, tally->values, (size_t)tally->kinds * tally->items + 1);
    tally_find_totals(context, tally->kinds, &args);
    context_download(context, totals, args.totals, tally->kinds * sizeof *totals);
    context_free(context, args.totals);
}

// Makes room for what the pens have counted.
static void allocate_layers(Context *context, PenCase *to, bool has_ids) {
    uint32_t totals[2 * PEN_LAYERS];
    uint64_t all_triangles = 0;
    tally_scan(context, &to->tally, totals);
    to->is_counting = false;
    for (size_t layer = 0; layer < pen_case_layers(to); layer++) {
        uint32_t vertices = totals[2 * layer], triangles = totals[2 * layer + 1];
        all_triangles += triangles;
        if (triangles == 0 || !scene_check_size(context, all_triangles))
            continue;
        Mesh *mesh = &to->meshes[layer];
        *mesh = mesh_allocate(context, vertices, triangles, true);
        mesh->normals = CONTEXT_NEW(context, Vec3, vertices);
        mesh->uvs = CONTEXT_NEW(context, Uv, vertices);
        mesh->ids = has_ids ? CONTEXT_NEW(context, uint32_t, vertices) : NULL;
    }
}

static void add_buildings(Context *context, Scene *scene, BuildingArgs *args, Materials *materials) {
    size_t count = args->world.city.buildings.count;
    args->to = (PenCase){tally_allocate(context, count, 2 * PEN_LAYERS), .is_counting = true};
    for (size_t layer = 0; layer < PEN_LAYERS; layer++)
        args->to.layer_of[BUILDING_MATERIALS[layer]] = (uint8_t)layer;
    street_build_buildings(context, count, args);
    allocate_layers(context, &args->to, true);
    street_build_buildings(context, count, args);
    context_free(context, args->to.tally.values);
    for (size_t layer = 0; layer < PEN_LAYERS; layer++)
        if (args->to.meshes[layer].triangle_count > 0)
            scene_add(context, scene,
                      &(ScenePart){model_part_names[MODEL_BUILDINGS], args->to.meshes[layer],
                                   materials_get(context, materials, BUILDING_MATERIALS[layer]),
                                   .is_closed = true, .id_name = BUILDING_ID_NAME, .is_faceted = true});
}

// Leaves the instances of each kind in `args`, and their numbers in `counts`.
static void place_props(Context *context, PlantingArgs *args, uint32_t counts[PROP_COUNT]) {
    Extent window = args->world.window;
    Box squares = {math_floor(window.low[0] / PLANTING_SQUARE), math_floor(window.low[1] / PLANTING_SQUARE),
                   math_floor(window.high[0] / PLANTING_SQUARE),
                   math_floor(window.high[1] / PLANTING_SQUARE)};
    args->squares = squares;
    if (args->has_trees)
        args->square_count =
            (uint32_t)(squares.east - squares.west + 1) * (uint32_t)(squares.north - squares.south + 1);
    size_t sites = args->square_count + args->world.city.edge_count;
    args->tally = tally_allocate(context, sites, PROP_COUNT);
    args->is_counting = true;
    street_place_props(context, sites, args);
    tally_scan(context, &args->tally, counts);
    for (size_t kind = 0; kind < PROP_COUNT; kind++)
        args->instances[kind] = counts[kind] > 0 ? CONTEXT_NEW(context, Instance, counts[kind]) : NULL;
    args->is_counting = false;
    street_place_props(context, sites, args);
    context_free(context, args->tally.values);
}

static void add_props(Context *context, Scene *scene, PlantingArgs *planting, Materials *materials) {
    static const char *const names[PROP_COUNT] = {"oak",       "lime",         "spruce", "bush",
                                                  "oak_grove", "spruce_grove", "lamp"};
    uint32_t counts[PROP_COUNT];
    place_props(context, planting, counts);
    PropShapeArgs shapes = {materials->seed,
                            {tally_allocate(context, 1, 2 * PROP_COUNT), .is_counting = true}};
    street_shape_props(context, PROP_COUNT, &shapes);
    allocate_layers(context, &shapes.to, false);
    street_shape_props(context, PROP_COUNT, &shapes);
    context_free(context, shapes.to.tally.values);
    for (PropKind kind = 0; kind < PROP_COUNT; kind++)
        if (counts[kind] > 0)
            scene_add(context, scene,
                      &(ScenePart){model_part_names[kind == PROP_LAMP ? MODEL_LAMPS : MODEL_TREES],
                                   shapes.to.meshes[kind],
                                   materials_get(context, materials, prop_material(kind)), .is_closed = true,
                                   planting->instances[kind], counts[kind], .shape_name = names[kind]});
}

void town_add(Context *context, Scene *scene, const StreetWorld *world, unsigned parts,
              Materials *materials) {
    bool has_trees = model_has(parts, MODEL_TREES), has_lamps = model_has(parts, MODEL_LAMPS);
    FootprintIndex footprints = index_footprints(context, &world->city);
    if (model_has(parts, MODEL_BUILDINGS) && world->city.buildings.count > 0)
        add_buildings(context, scene, &(BuildingArgs){*world, footprints}, materials);
    if (has_trees || has_lamps)
        add_props(context, scene, &(PlantingArgs){*world, footprints, has_trees, has_lamps}, materials);
    context_free(context, footprints.starts);
    context_free(context, footprints.entries);
}

void town_sample_trees(Context *context, const StreetWorld *world, const SampleSheet *sheet) {
    PlantingArgs planting = {*world, index_footprints(context, &world->city), .has_trees = true};
    uint32_t counts[PROP_COUNT];
    place_props(context, &planting, counts);
    for (PropKind kind = 0; kind < PROP_LAMP; kind++)
        street_sample_trees(context, counts[kind], &(CrownArgs){planting.instances[kind], kind, *sheet});
}

static double count_squares(Extent window, unsigned parts) {
    return model_has(parts, MODEL_TREES) ? extent_area(window) / (PLANTING_SQUARE * PLANTING_SQUARE) : 0;
}

TownSize town_estimate(const City *city, Extent window, unsigned parts) {
    if (extent_area(window) > STREET_MAX_AREA)
        return (TownSize){0};
    double share = street_world_share(city, window);
    bool lines_roads = model_has(parts, MODEL_TREES) || model_has(parts, MODEL_LAMPS);
    double buildings = model_has(parts, MODEL_BUILDINGS) ? share * (double)city->buildings.count : 0;
    double on_roads = lines_roads ? share * city->figures[FIGURE_TOTAL_LENGTH] / METRES_FOR_A_PROP : 0;
    return (TownSize){MIN(TRIANGLES_FOR_A_BUILDING * buildings, SCENE_MAX_TRIANGLES),
                      TREES_FOR_A_SQUARE * count_squares(window, parts) + on_roads};
}

size_t town_memory(const City *city, Extent window, unsigned parts) {
    TownSize size = town_estimate(city, window, parts);
    return (size_t)(BYTES_FOR_A_TRIANGLE * size.triangles +
                    (sizeof(Instance) + BYTES_FOR_A_SITE) * size.instances +
                    BYTES_FOR_A_BUILDING * street_world_share(city, window) * (double)city->buildings.count);
}

double town_cpu_ms(const City *city, Extent window, unsigned parts) {
    return MS_FOR_A_BUILDING * town_estimate(city, window, parts).triangles / TRIANGLES_FOR_A_BUILDING +
           MS_FOR_A_SQUARE * count_squares(window, parts);
}
