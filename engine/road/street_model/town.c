#include "engine/road/street_model/town.h"

#include "engine/road/model/parts.h"
#include "engine/road/street_model/world.h"
#include "engine/scene/runs.h"
#include "kernels/street_model/town.h"

#define BUCKETS_FOR_A_BUILDING 2
#define TRIANGLES_FOR_A_BUILDING 100
#define BYTES_FOR_A_TRIANGLE 84    // with its vertices, which few others share
#define BYTES_FOR_A_BUILDING 192   // its runs, and its entries in the index
#define BYTES_FOR_AN_INSTANCE 88   // in the list of all, and in its part
#define TREES_FOR_A_SQUARE 1.2     // in a wood or among gardens; fields have next to none
#define METRES_FOR_A_PROP 25       // of road
#define MS_FOR_A_BUILDING 0.02
#define MS_FOR_A_SQUARE 1.5e-3

static const MaterialKind BUILDING_MATERIALS[] = {
    MATERIAL_COTTAGE_WALL, MATERIAL_STUCCO_WALL, MATERIAL_BRICK_WALL, MATERIAL_PANEL_WALL, MATERIAL_GLASS_WALL,
    MATERIAL_SHED_WALL,    MATERIAL_FRONTS,      MATERIAL_PLASTER,    MATERIAL_BRICK,      MATERIAL_ROOF_TILES,
    MATERIAL_SHEET_METAL,  MATERIAL_CONCRETE,    MATERIAL_STONE,      MATERIAL_HEDGE};

static FootprintIndex index_footprints(Context *context, const City *city) {
    size_t count = city->buildings.count;
    FootprintArgs args = {{city->buildings, 1}};
    while (args.index.bucket_count < BUCKETS_FOR_A_BUILDING * count)
        args.index.bucket_count *= 2;
    size_t buckets = args.index.bucket_count;
    args.counts = args.index.starts = CONTEXT_NEW_ZEROED(context, uint32_t, buckets + 1);
    street_list_footprints(context, count, &args);
    args.index.entries = CONTEXT_NEW(context, uint32_t, primitive_scan(context, args.index.starts, buckets + 1) + 1);
    args.counts = CONTEXT_NEW_ZEROED(context, uint32_t, buckets);
    street_list_footprints(context, count, &args);
    context_free(context, args.counts);
    return args.index;
}

// Turns the counts that a pen has left into starts, and makes room for them.
static void allocate_layer(Context *context, PenLayer *layer, size_t count, bool has_ids) {
    MeshSize size = runs_scan(context, &layer->runs, count);
    if (size.triangles == 0 || !scene_check_size(context, size.triangles))
        return;
    layer->mesh = mesh_allocate(context, size.vertices, size.triangles, true);
    layer->mesh.normals = CONTEXT_NEW(context, Vec3, size.vertices);
    layer->mesh.uvs = CONTEXT_NEW(context, Uv, size.vertices);
    layer->mesh.ids = has_ids ? CONTEXT_NEW(context, uint32_t, size.vertices) : NULL;
}

static void add_buildings(Context *context, Scene *scene, BuildingArgs *args, Materials *materials) {
    size_t count = args->world.city.buildings.count;
    PenLayer layers[MATERIAL_COUNT] = {0};
    for (size_t at = 0; at < COUNT_OF(BUILDING_MATERIALS); at++)
        layers[BUILDING_MATERIALS[at]].runs = runs_allocate(context, count);
    args->layers = context_import(context, layers, sizeof layers);
    args->is_counting = true;
    street_build_buildings(context, count, args);
    for (size_t at = 0; at < COUNT_OF(BUILDING_MATERIALS); at++)
        allocate_layer(context, &layers[BUILDING_MATERIALS[at]], count, true);
    args->layers = context_import(context, layers, sizeof layers);
    args->is_counting = false;
    street_build_buildings(context, count, args);
    for (size_t at = 0; at < COUNT_OF(BUILDING_MATERIALS); at++) {
        const PenLayer *layer = &layers[BUILDING_MATERIALS[at]];
        runs_free(context, &layer->runs);
        if (layer->mesh.triangle_count > 0)
            scene_add(context, scene,
                      &(ScenePart){model_part_names[MODEL_BUILDINGS], layer->mesh,
                                   materials_get(context, materials, BUILDING_MATERIALS[at]), .is_closed = true,
                                   .id_name = BUILDING_ID_NAME, .is_faceted = true});
    }
}

static Mesh shape_prop(Context *context, PropKind kind, MaterialKind material, uint64_t seed) {
    PenLayer layers[MATERIAL_COUNT] = {0};
    layers[material].runs = runs_allocate(context, 1);
    street_shape_prop(context, 1, &(PropShapeArgs){kind, seed, context_import(context, layers, sizeof layers), true});
    allocate_layer(context, &layers[material], 1, false);
    street_shape_prop(context, 1, &(PropShapeArgs){kind, seed, context_import(context, layers, sizeof layers), false});
    runs_free(context, &layers[material].runs);
    return layers[material].mesh;
}

// Leaves the props in `args`, and returns how many there are.
static uint32_t place_props(Context *context, PlantingArgs *args) {
    Extent window = args->world.window;
    Box squares = {math_floor(window.low[0] / PLANTING_SQUARE), math_floor(window.low[1] / PLANTING_SQUARE),
                   math_floor(window.high[0] / PLANTING_SQUARE), math_floor(window.high[1] / PLANTING_SQUARE)};
    args->squares = squares;
    if (args->has_trees)
        args->square_count = (uint32_t)(squares.east - squares.west + 1) * (uint32_t)(squares.north - squares.south + 1);
    size_t sites = args->square_count + args->world.city.edge_count;
    args->starts = CONTEXT_NEW_ZEROED(context, uint32_t, sites + 1);
    street_place_props(context, sites, args);
    uint32_t count = primitive_scan(context, args->starts, sites + 1);
    if (count > 0) {
        args->instances = CONTEXT_NEW(context, Instance, count);
        args->kinds = CONTEXT_NEW(context, uint8_t, count);
        street_place_props(context, sites, args);
    }
    context_free(context, args->starts);
    return count;
}

static void add_prop(Context *context, Scene *scene, PropChoiceArgs *args, uint32_t count, Materials *materials) {
    static const char *const names[PROP_COUNT] = {"oak",  "lime",      "spruce",       
                                                  "bush", "oak_grove", "spruce_grove", "lamp"};
    street_mark_props(context, count, args);
    uint32_t kept = primitive_compact(context, args->keep, count, args->kept);
    if (kept == 0)
        return;
    args->chosen = CONTEXT_NEW(context, Instance, kept);
    street_gather_props(context, kept, args);
    bool is_lamp = args->kind == PROP_LAMP;
    MaterialKind material = is_lamp ? MATERIAL_METAL : MATERIAL_FOLIAGE;
    scene_add(context, scene,
              &(ScenePart){model_part_names[is_lamp ? MODEL_LAMPS : MODEL_TREES],
                           shape_prop(context, args->kind, material, materials->seed),
                           materials_get(context, materials, material), true, args->chosen, kept,
                           .shape_name = names[args->kind]});
}

static void add_props(Context *context, Scene *scene, PlantingArgs *planting, Materials *materials) {
    uint32_t count = place_props(context, planting);
    if (count == 0)
        return;
    PropChoiceArgs args = {planting->instances, planting->kinds, .keep = CONTEXT_NEW(context, uint8_t, count),
                           .kept = CONTEXT_NEW(context, uint32_t, count)};
    for (args.kind = 0; args.kind < PROP_COUNT; args.kind++)
        add_prop(context, scene, &args, count, materials);
    const void *scratch[] = {args.instances, args.kinds, args.keep, args.kept};
    for (size_t at = 0; at < COUNT_OF(scratch); at++)
        context_free(context, scratch[at]);
}

void town_add(Context *context, Scene *scene, const StreetWorld *world, unsigned parts, Materials *materials) {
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
    uint32_t count = place_props(context, &planting);
    street_sample_trees(context, count, &(CrownArgs){planting.instances, planting.kinds, *sheet});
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
    return (size_t)(BYTES_FOR_A_TRIANGLE * size.triangles + BYTES_FOR_AN_INSTANCE * size.instances +
                    BYTES_FOR_A_BUILDING * street_world_share(city, window) * (double)city->buildings.count);
}

double town_cpu_ms(const City *city, Extent window, unsigned parts) {
    return MS_FOR_A_BUILDING * town_estimate(city, window, parts).triangles / TRIANGLES_FOR_A_BUILDING +
           MS_FOR_A_SQUARE * count_squares(window, parts);
}
