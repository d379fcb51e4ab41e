// The surroundings of the window are modelled on the whole world's grid, and then cut at its sides.
#include "engine/road/model/window.h"

#include "engine/road/model/ground.h"
#include "engine/road/model/items.h"
#include "engine/road/model/soup.h"

#define MARGIN_STEPS 2 // of the grid, which covers the pieces of road that cross a side
#define MARGIN 100     // metres more, which covers a junction or a building
#define DECIMALS 2
#define MS_FOR_A_TRIANGLE 2e-4
#define BYTES_FOR_A_TRIANGLE (SOUP_BYTES_FOR_A_TRIANGLE + 32) // with the mesh that is cut

typedef struct {
    ScenePart parts[MODEL_TREES]; // as ModelPart numbers them, and not yet cut
} UncutParts;

static Extent surroundings(const City *city, Extent window) {
    Terrain whole = terrain_plan_whole(city);
    return extent_widen(window, MARGIN_STEPS * MAX(whole.step_x, whole.step_y) + MARGIN);
}

static UncutParts mesh_parts(Context *context, const City *host, Extent window, unsigned wanted) {
    CityExcerpt excerpt = city_excerpt(context, host, surroundings(host, window), NULL);
    UncutParts uncut = {0};
    if (!context_ok(context))
        return uncut;
    const City *city = &excerpt.city;
    Terrain terrain = terrain_plan_squares(host, excerpt.reach);
    terrain_lay(context, city, &terrain);
    for (ModelPart part = MODEL_TERRAIN; part <= MODEL_WATER; part++)
        if (model_has(wanted, part))
            uncut.parts[part] = terrain_surface(context, city, &terrain, part == MODEL_WATER);
    ItemChoice choice = {items_choose_all(city).edges, items_choose_anchored(context, city, window)};
    choice.buildings.ids = excerpt.building_ids;
    for (CityPart part = 0; part < PART_COUNT; part++)
        if (model_has(wanted, MODEL_STREETS + part))
            uncut.parts[MODEL_STREETS + part] =
                items_mesh(context, city, &terrain, part, items_of_part(&choice, part));
    return uncut;
}

static void fill(Context *context, Soup soup, const void *state) {
    const UncutParts *uncut = state;
    for (int part = 0; part < MODEL_TREES; part++) {
        const Mesh *mesh = &uncut->parts[part].mesh;
        if (model_has(soup.wanted, part))
            soup_add_mesh(context, mesh->triangle_count,
                          &(SoupMeshArgs){soup, *mesh, part, part == MODEL_BUILDINGS});
        soup.runs += mesh->triangle_count;
    }
}

static Sheets cut(Context *context, const UncutParts *uncut, Soup soup) {
    size_t triangles = 0;
    for (int part = 0; part < MODEL_TREES; part++)
        triangles += uncut->parts[part].mesh.triangle_count;
    return sheets_make(context, soup, triangles, fill, uncut);
}

Scene city_window_scene(Context *context, const City *city, Extent window, unsigned parts) {
    const unsigned surfaces = (1U << MODEL_BUILDINGS) - 1,
                   solids = ((1U << MODEL_TREES) - 1) & ~(1U << MODEL_WATER);
    Scene scene = {.decimals = DECIMALS, .is_upright = true};
    if (!scene_check_size(context, (uint64_t)city_window_triangles(city, window, parts) / 2))
        return scene;
    bool collides = model_has(parts, MODEL_COLLISION);
    UncutParts uncut = mesh_parts(context, city, window, parts | (collides ? solids : 0));
    Sheets sheets = cut(context, &uncut, (Soup){window, parts & surfaces});
    for (int sheet = 0; sheet < MODEL_BUILDINGS; sheet++) {
        ScenePart part = uncut.parts[sheet];
        part.mesh =
            sheets_mesh(context, &sheets, sheet, (SheetLayout){.has_colors = part.mesh.colors != NULL});
        scene_add(context, &scene, &part);
    }
    sheets_free(context, &sheets);
    if (model_has(parts, MODEL_BUILDINGS))
        scene_add(context, &scene, &uncut.parts[MODEL_BUILDINGS]);
    if (collides)
        sheets_add_collision(context, &scene, cut(context, &uncut, (Soup){window, solids, .is_plain = true}));
    return scene;
}

double city_window_triangles(const City *city, Extent window, unsigned parts) {
    Extent near = surroundings(city, window);
    Terrain plan = terrain_plan_squares(city, near);
    double once =
        city_share_around(city, near) * items_estimate_triangles(city) + 2.0 * terrain_corner_count(&plan);
    return model_has(parts, MODEL_COLLISION) ? 2 * once : once;
}

size_t city_window_memory(const City *city, Extent window, unsigned parts) {
    Extent near = surroundings(city, window);
    Terrain plan = terrain_plan_squares(city, extent_widen(near, 2 * city->street_length));
    double triangles = MIN(city_window_triangles(city, window, parts), SCENE_MAX_TRIANGLES);
    return city_excerpt_memory(city, near) + terrain_memory(&plan) +
           (size_t)(BYTES_FOR_A_TRIANGLE * triangles);
}

double city_window_cpu_ms(const City *city, Extent window, unsigned parts) {
    return MS_FOR_A_TRIANGLE * city_window_triangles(city, window, parts);
}
