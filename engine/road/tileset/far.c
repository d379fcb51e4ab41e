#include "engine/road/tileset/far.h"

#include "engine/draw/paint.h"
#include "engine/road/model/ground.h"
#include "engine/road/model/parts.h"
#include "engine/road/tileset/aerial.h"
#include "engine/road/tileset/skirt.h"
#include "engine/scene/runs.h"
#include "kernels/city_model/buildings.h"
#include "kernels/tileset/masses.h"

#define GROUND_SQUARES 64 // along the side of a whole tile
#define GROUND_ROUGHNESS 0.95
#define DECIMALS 2

#define LEAST_BULK_TEXELS 2      // a smaller building is only painted
#define MOST_MASS_VERTICES 50000 // which keeps a file under 2 MB
#define BULK_GROWTH 1.06         // of the least that is built, for as long as there are too many
#define BYTES_FOR_A_VERTEX 64
#define BYTES_FOR_A_TEXEL 8
#define MS_FOR_A_TEXEL 2e-4
#define MS_FOR_AN_ITEM 5e-4

static double texel_of(const City *city, TileKey key) {
    return tile_side(city, key.level) / TILE_TEXELS;
}

static Terrain plan_grid(const City *city, Extent extent, double step) {
    return terrain_plan_grid(city, extent.low, extent.high, (int)ceil(extent_side(extent, 0) / step),
                             (int)ceil(extent_side(extent, 1) / step));
}

static Viewport viewport_over(Extent extent, double texel) {
    return (Viewport){(int)ceil(extent_side(extent, 0) / texel), (int)ceil(extent_side(extent, 1) / texel),
                      extent.low[0], extent.high[1], texel};
}

// Fills the terrain's heights too.
static Mesh mesh_ground(Context *context, const Ground *ground, Terrain *terrain, const Viewport *viewport) {
    uint32_t corners = terrain_corner_count(terrain);
    terrain->heights = CONTEXT_NEW(context, float, corners);
    Mesh mesh = mesh_allocate(context, corners, 2 * terrain_square_count(terrain), false);
    mesh.normals = CONTEXT_NEW(context, Vec3, corners);
    mesh.uvs = CONTEXT_NEW(context, Uv, corners);
    tile_mesh_ground(context, corners, &(FarGroundArgs){*ground, *terrain, *viewport, mesh});
    return mesh;
}

// Raises the least bulk until what is left fits.
static MeshSize choose_masses(Context *context, MassArgs *args) {
    size_t count = args->city.buildings.count;
    for (;; args->least_bulk *= BULK_GROWTH) {
        tile_count_masses(context, count, args);
        MeshSize size = runs_scan(context, &args->runs, count);
        if (size.vertices <= MOST_MASS_VERTICES)
            return size;
    }
}

static void add_masses(Context *context, Scene *scene, MassArgs args) {
    args.runs = runs_allocate(context, args.city.buildings.count);
    MeshSize size = choose_masses(context, &args);
    args.mesh = mesh_allocate(context, size.vertices, size.triangles, true);
    args.mesh.normals = CONTEXT_NEW(context, Vec3, size.vertices);
    args.mesh.ids = CONTEXT_NEW(context, uint32_t, size.vertices);
    tile_build_masses(context, args.city.buildings.count, &args);
    runs_free(context, &args.runs);
    scene_add(context, scene,
              &(ScenePart){model_part_names[MODEL_BUILDINGS], args.mesh, material_plain(WALL_COLOR),
                           .id_name = BUILDING_ID_NAME});
}

Scene far_scene(Context *context, const TileSketch *sketch) {
    const City *city = sketch->city;
    TileKey key = sketch->key;
    Scene scene = {.decimals = DECIMALS, .is_upright = true, .is_detailed = true};
    Extent extent = tile_extent(city, key);
    double texel = texel_of(city, key), step = tile_side(city, key.level) / GROUND_SQUARES;
    StreetWorld world = {city_import(context, &sketch->near, CITY_GRAPH | CITY_BLOCKS | CITY_BUILDINGS),
                         .window = extent, .relief = {plan_grid(city, extent, texel)}};
    world.city.ground = city_excerpt_ground(context, city, extent_widen(extent, step));
    terrain_mark_uses(context, &world.city, &world.relief.lattice, true);
    AerialArgs aerial = {tile_land(&world), viewport_over(extent, texel), plan_grid(city, extent, step),
                         .has_roofs = tile_has_buildings(tile_side(city, key.level))};
    Mesh ground = mesh_ground(context, &world.city.ground, &aerial.terrain, &aerial.viewport);
    Material picture = {LAND_COLOR, GROUND_ROUGHNESS, .texture = aerial_paint(context, &sketch->near, aerial),
                        .is_clamped = true, .alpha_use = ALPHA_ROUGHNESS};
    scene_add(context, &scene, &(ScenePart){model_part_names[MODEL_TERRAIN], ground, picture});
    skirt_add(context, &scene, &aerial.land, &aerial.terrain, sketch->floor);
    size_t buildings = sketch->near.buildings.count;
    if (buildings > 0)
        add_masses(
            context, &scene,
            (MassArgs){world.city,
                       context_import(context, sketch->plots.buildings.items, buildings * sizeof(uint32_t)),
                       extent, LEAST_BULK_TEXELS * texel, aerial.terrain});
    return scene;
}

double far_scene_triangles(void) {
    return 2 * GROUND_SQUARES * (GROUND_SQUARES + 4) + MOST_MASS_VERTICES;
}

size_t far_scene_memory(void) {
    size_t vertices = MOST_MASS_VERTICES + (GROUND_SQUARES + 1) * (GROUND_SQUARES + 9);
    return paint_memory(TILE_TEXELS, TILE_TEXELS) +
           BYTES_FOR_A_TEXEL * (size_t)(TILE_TEXELS + 1) * (TILE_TEXELS + 1) + BYTES_FOR_A_VERTEX * vertices;
}

double far_scene_cpu_ms(const City *city, TileKey key) {
    Extent extent = tile_extent(city, key);
    double texel = texel_of(city, key);
    size_t items =
        city->edge_count + (tile_has_buildings(tile_side(city, key.level)) ? city->buildings.count : 0);
    return MS_FOR_A_TEXEL * extent_area(extent) / (texel * texel) +
           MS_FOR_AN_ITEM * city_share_around(city, extent) * (double)items;
}
