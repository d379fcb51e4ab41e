#include "engine/road/street_model/sheets.h"

#include "engine/road/model/soup.h"
#include "kernels/street_model/sheets.h"

#define BUSY_THREADS 60000 // of a large GPU
#define TRIANGLES_FOR_A_SQUARE_METRE 0.03
#define TRIANGLES_FOR_A_METRE 1.5 // of road
#define TRIANGLES_FOR_AN_EDGE 100

typedef struct {
    ModelPart part;
    MaterialKind material;
    bool has_colors;
} SheetLook;

static SheetLook look_of(int sheet) {
    static const SheetLook ground[SHEET_ROADS] = {
        [SHEET_GRASS] = {MODEL_TERRAIN, MATERIAL_GRASS, true},
        [SHEET_FIELD] = {MODEL_TERRAIN, MATERIAL_FIELD, true},
        [SHEET_WOODS] = {MODEL_TERRAIN, MATERIAL_WOODS_FLOOR, true},
        [SHEET_PAVED] = {MODEL_TERRAIN, MATERIAL_PAVING, true},
        [SHEET_SHORE] = {MODEL_TERRAIN, MATERIAL_SAND, true},
        [SHEET_WALL] = {MODEL_TERRAIN, MATERIAL_STONE},
        [SHEET_WATER] = {MODEL_WATER, MATERIAL_WATER},
    };
    static const MaterialKind finishes[ROAD_FINISH_COUNT] = {
        [ROAD_ASPHALT] = MATERIAL_ASPHALT,
        [ROAD_PAVING] = MATERIAL_PAVING,
        [ROAD_CONCRETE] = MATERIAL_KERB,
        [ROAD_PAINT] = MATERIAL_PAINT,
    };
    if (sheet < SHEET_ROADS)
        return ground[sheet];
    if (sheet == road_sheet(PART_BRIDGES, ROAD_CONCRETE))
        return (SheetLook){MODEL_BRIDGES, MATERIAL_CONCRETE};
    int number = sheet - SHEET_ROADS;
    return (SheetLook){MODEL_STREETS + number / ROAD_FINISH_COUNT, finishes[number % ROAD_FINISH_COUNT]};
}

Color street_sheet_color(int sheet) {
    return material_of_kind(look_of(sheet).material).color;
}

static size_t half_tile_count(const StreetWorld *world) {
    const Terrain *lattice = &world->relief.lattice;
    return 2 * (size_t)(lattice->columns / TILE_SQUARES) * (size_t)(lattice->rows / TILE_SQUARES);
}

// A GPU is done when its slowest thread is, so it shares out a small window more finely.
static uint32_t count_hands(const Context *context, const StreetWorld *world) {
    size_t items = half_tile_count(world) + 2 * world->city.edge_count;
    uint32_t hands = 1;
    while (context->backend->is_gpu && hands < 1 << TILE_HALVINGS && items * hands < BUSY_THREADS)
        hands *= 2;
    return hands;
}

static size_t index_count(const Context *context, const StreetWorld *world) {
    size_t halves = 2 * world->city.edge_count;
    return (half_tile_count(world) + halves) * count_hands(context, world) + 2 * halves +
           world->city.buildings.count;
}

static void fill(Context *context, Soup soup, const void *state) {
    const StreetWorld *world = state;
    SheetArgs args = {*world, soup, count_hands(context, world)};
    size_t halves = 2 * world->city.edge_count;
    if (soup.wanted & ((1U << SHEET_ROADS) - 1))
        street_mesh_ground(context, half_tile_count(world) * args.hands, &args);
    args.soup.runs += half_tile_count(world) * args.hands;
    street_mesh_strips(context, halves, &args);
    args.soup.runs += halves;
    street_mesh_junctions(context, halves * args.hands, &args);
    args.soup.runs += halves * args.hands;
    if (soup.is_plain)
        street_mesh_prisms(context, world->city.buildings.count, &args);
    else
        street_mesh_markings(context, halves, &args);
}

void street_add_ground(Context *context, Scene *scene, const StreetWorld *world, unsigned parts,
                       Materials *materials) {
    Soup soup = {world->window};
    for (int sheet = 0; sheet < SHEET_COUNT; sheet++)
        soup.wanted |= model_has(parts, look_of(sheet).part) ? 1U << sheet : 0;
    if (soup.wanted == 0)
        return;
    Sheets sheets = sheets_make(context, soup, index_count(context, world), fill, world);
    for (int sheet = 0; sheet < SHEET_COUNT; sheet++) {
        if (!sheets_have(&sheets, sheet))
            continue;
        SheetLook look = look_of(sheet);
        SheetLayout layout = {look.has_colors, true, 1 / material_metres(look.material)};
        scene_add(context, scene,
                  &(ScenePart){model_part_names[look.part], sheets_mesh(context, &sheets, sheet, layout),
                               materials_get(context, materials, look.material)});
    }
    sheets_free(context, &sheets);
}

void street_add_collision(Context *context, Scene *scene, const StreetWorld *world) {
    Soup soup = {world->window, ~(1U << SHEET_WATER), .is_plain = true};
    sheets_add_collision(context, scene,
                         sheets_make(context, soup, index_count(context, world), fill, world));
}

double street_ground_triangles(const City *city, Extent window) {
    if (extent_area(window) > STREET_MAX_AREA)
        return 0;
    double roads = TRIANGLES_FOR_AN_EDGE * (double)city->edge_count +
                   TRIANGLES_FOR_A_METRE * city->figures[FIGURE_TOTAL_LENGTH];
    double all =
        TRIANGLES_FOR_A_SQUARE_METRE * extent_area(window) + street_world_share(city, window) * roads;
    return MIN(all, SCENE_MAX_TRIANGLES);
}
