// The content of a city's 3D tiles, in the world's own metres. tests/e2e/types/tileset.test.mjs has their
// documents and their place on Earth.
#include "tests/unit/road/road_checks.h"
#include "tests/unit/scene/plumb.h"
#include "tests/unit/two_memories.h"

#include "api/request/draft.h"
#include "api/request/query.h"
#include "engine/road/street_model/model.h"
#include "engine/road/tileset/tile.h"
#include "kernels/math/random.h"

#include <stdlib.h>

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"
#define VALLEY CITY("\"landscape\": \"valley\", \"world_width\": 5000, \"buildings\": true")
#define TOWN                                                                                                 \
    CITY("\"landscape\": \"river\", \"world_width\": 1100, \"world_height\": 900, \"buildings\": true")
#define MOST_BYTES 2000000

typedef struct {
    TestJob *job;
    Context context;
    const CityAtlas *atlas;
    const City *city;
} World;

static World *open_world(TestJob *job) {
    World *world = calloc(1, sizeof *world);
    world->job = job;
    context_open(&world->context, backend_cpu(), 2);
    world->atlas = city_atlas_build(&world->context, job->result);
    world->city = &world->atlas->city;
    return world;
}

static void close_world(World *world) {
    context_close(&world->context);
    test_job_free(world->job);
    free(world);
}

static Scene scene_of(World *world, TileKey key) {
    static const MaterialFiles no_files[MATERIAL_COUNT];
    TileSketch sketch = tile_sketch(&world->context, world->atlas, key);
    Scene scene = tile_scene(&world->context, &sketch, no_files);
    assert_true(context_ok(&world->context));
    return scene;
}

static TileKey key_at(const City *city, double side, const double place[2]) {
    return (TileKey){ilogb(tile_side(city, 0) / side), (uint32_t)(place[0] / side),
                     (uint32_t)(place[1] / side)};
}

static const Mesh *mesh_named(const Scene *scene, const char *name) {
    static const Mesh nothing;
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++)
        if (strcmp(part->name, name) == 0)
            return &part->mesh;
    return &nothing;
}

// Whether a level ray from outside meets the front of a skirt at a point.
static bool skirt_is_hit(const Mesh *skirt, const double place[2], double height, Vec3 inward) {
    Vec3 point = model_point(place[0], place[1], height);
    for (size_t first = 0; first < 3 * (size_t)skirt->triangle_count; first += 3) {
        Vec3 corners[3];
        for (size_t at = 0; at < 3; at++)
            corners[at] = vec3_sub(skirt->positions[skirt->triangles[first + at]], point);
        bool is_hit = fabsf(vec3_dot(corners[0], inward)) < 0.001F;
        for (size_t at = 0; at < 3; at++)
            is_hit = is_hit && vec3_dot(vec3_cross(corners[at], corners[(at + 1) % 3]), inward) <= 0;
        if (is_hit && vec3_dot(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])),
                               inward) < 0)
            return true;
    }
    return false;
}

// The tiles meet at `corner`, along a line that runs north or east from there. Returns the widest gap that
// was closed.
static double check_seam(World *world, const double corner[2], int across, const double sides[2]) {
    const double inset = 0.002, slack = 0.02, length = MIN(sides[0], sides[1]);
    uint64_t mark = context_mark(&world->context);
    Scene scenes[2];
    Plumb grounds[2];
    for (int at = 0; at < 2; at++) {
        double inside[] = {corner[0] + 1, corner[1] + 1};
        inside[across] -= at == 0 ? 2 : 0;
        scenes[at] = scene_of(world, key_at(world->city, sides[at], inside));
        grounds[at] = plumb_open(&world->context, &scenes[at], "terrain", NULL, world->city->width,
                                 world->city->height);
    }
    double widest = 0;
    for (uint64_t probe = 0; probe < 200; probe++) {
        double place[] = {corner[0], corner[1]}, heights[2];
        place[1 - across] += 1 + (length - 2) * random_unit(1, probe);
        for (int at = 0; at < 2; at++) {
            double inside[] = {place[0], place[1]};
            inside[across] += at == 0 ? -inset : inset;
            heights[at] = plumb_nearest(&grounds[at], inside[0], inside[1], -1e6).height;
            assert_true(isfinite(heights[at]));
        }
        int higher = heights[1] > heights[0];
        double gap = fabs(heights[1] - heights[0]), toward = higher ? 1 : -1;
        Vec3 inward = model_point(across == 0 ? toward : 0, across == 1 ? toward : 0, 0);
        for (int end = 0; end < 2 && gap > slack; end++)
            assert_true(skirt_is_hit(mesh_named(&scenes[higher], "skirt"), place,
                                     heights[end] - (end == higher ? slack : 0), inward));
        widest = MAX(widest, gap);
    }
    context_release(&world->context, mark);
    return widest;
}

static void no_crack_opens_between_tiles(void **state) {
    static const double pairs[][2] = {{256, 512},  {512, 256},  {64, 2048},
                                      {2048, 256}, {1024, 512}, {2048, 1024}};
    World *world = open_world(test_run(2, VALLEY));
    const double corner[] = {2048, 2048};
    for (int across = 0; across < 2; across++) {
        double widest = 0;
        for (size_t at = 0; at < COUNT_OF(pairs); at++) {
            double gap = check_seam(world, corner, across, pairs[at]);
            widest = MAX(widest, gap);
        }
        assert_true(widest > 0.5); // or the skirts were not put to the test
        for (int side = 256; side <= 1024; side *= 4)
            assert_true(check_seam(world, corner, across, (double[]){side, side}) < 0.02);
    }
    close_world(world);
}

typedef struct {
    double areas[MODEL_BUILDINGS];
    uint64_t triangles[MODEL_COLLISION];
    uint32_t *owners; // for each building: the number of the scene that has it, from 1
} Census;

static void count_scene(Census *census, const Scene *scene, uint32_t number) {
    for (ModelPart name = 0; name < MODEL_BUILDINGS; name++)
        census->areas[name] += scene_area_from_above(scene, model_part_names[name]);
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        for (ModelPart name = 0; name < MODEL_COLLISION; name++)
            if (strcmp(part->name, model_part_names[name]) == 0)
                census->triangles[name] += part->mesh.triangle_count * part_copies(part);
        for (size_t vertex = 0; part->mesh.ids && vertex < part->mesh.vertex_count; vertex++) {
            uint32_t *owner = &census->owners[part->mesh.ids[vertex]];
            assert_true(*owner == 0 || *owner == number);
            *owner = number;
        }
    }
}

static Census open_census(World *world) {
    return (Census){.owners = CONTEXT_NEW_ZEROED(&world->context, uint32_t, world->city->buildings.count)};
}

static Census count_level(World *world, double side) {
    Census census = open_census(world);
    TileKey last = key_at(world->city, side, (double[]){world->city->width - 1, world->city->height - 1});
    for (uint32_t at = 0; at < (last.column + 1) * (last.row + 1); at++) {
        uint64_t mark = context_mark(&world->context);
        Scene scene = scene_of(world, (TileKey){last.level, at % (last.column + 1), at / (last.column + 1)});
        count_scene(&census, &scene, at + 1);
        context_release(&world->context, mark);
    }
    return census;
}

static size_t count_built(const World *world, const Census *census) {
    size_t built = 0;
    for (size_t at = 0; at < world->city->buildings.count; at++)
        built += census->owners[at] != 0;
    return built;
}

static void check_levels(World *world) {
    const City *city = world->city;
    Census whole = open_census(world), streets = count_level(world, 256), masses = count_level(world, 512);
    Scene model = street_scene(&world->context, city, city_extent(city), MODEL_VISIBLE_PARTS);
    count_scene(&whole, &model, 1);
    assert_true(city->buildings.count > 100 && whole.triangles[MODEL_TREES] > 0);
    for (ModelPart name = 0; name < MODEL_BUILDINGS; name++)
        assert_between(streets.areas[name] - whole.areas[name], -1, 1);
    for (ModelPart name = MODEL_BUILDINGS; name < MODEL_COLLISION; name++)
        assert_int_equal(streets.triangles[name], whole.triangles[name]);
    assert_int_equal(count_built(world, &streets), city->buildings.count);
    assert_int_equal(count_built(world, &masses), city->buildings.count);
    assert_between(masses.areas[MODEL_TERRAIN] - city->width * city->height, -1, 1);
}

// A job that grew from another lists its buildings in another order.
static void a_level_has_everything_once(void **state) {
    World *world = open_world(test_run(2, TOWN));
    check_levels(world);
    SinkMemory stored = test_write(world->job, "safetensors", NULL);
    World *regrown =
        open_world(test_run(2,
                            CITY("\"existing_roads\": {\"path\": \"%s\"}, \"buildings\": true, "
                                 "\"site\": {\"polygons\": [[[200, 200], [900, 200], [500, 700]]]}"),
                            test_file(stored.bytes, stored.size)));
    free(stored.bytes);
    check_levels(regrown);
    close_world(regrown);
    close_world(world);
}

static const uint8_t *far_picture(World *world, const City *city, TileKey key) {
    CityAtlas atlas = *world->atlas;
    atlas.city = *city;
    TileSketch sketch = tile_sketch(&world->context, &atlas, key);
    Scene scene = tile_scene(&world->context, &sketch, NULL);
    assert_true(context_ok(&world->context));
    const Texture *picture = &scene.parts[0].material.texture;
    assert_true(picture->width == TILE_TEXELS && picture->height == TILE_TEXELS);
    return picture->pixels;
}

// A result of 0.1.0 has no uses, and all its buildings are homes.
static void a_far_tile_paints_the_roofs_of_buildings_without_uses(void **state) {
    const size_t bytes = (size_t)4 * TILE_TEXELS * TILE_TEXELS;
    World *world = open_world(test_run(2, TOWN));
    City homes = *world->city, old = homes, roofless = homes;
    homes.building_uses = context_alloc_filled(&world->context, homes.buildings.count, 1, USE_RESIDENTIAL);
    old.building_uses = NULL;
    roofless.building_uses = context_alloc_filled(&world->context, homes.buildings.count, 1, USE_PARK);
    TileKey key = key_at(world->city, 512, (double[]){1, 1});
    const uint8_t *wanted = far_picture(world, &homes, key);
    assert_true(memcmp(far_picture(world, &roofless, key), wanted, bytes) != 0); // parks get no roofs
    assert_true(memcmp(far_picture(world, &old, key), wanted, bytes) == 0);
    close_world(world);
}

// `card` may be NULL, and then the write must fit the memory that it asks for. It closes the context.
static SinkMemory write_tile(Context *context, const Backend *card, TestJob *job, const Result *result,
                             TileKey key, const char *query) {
    char path[64];
    snprintf(path, sizeof path, "3d/%d/%u/%u.glb", key.level, key.column, key.row);
    json_t *options = json_object();
    query_parse(options, query);
    View view;
    assert_true(view_read_tile(&view, job->request.type, path, options, &job->problem));
    view.links = (TileLinks){strdup("http://localhost/tiles/"), strdup("")};
    City city = city_of(job->result);
    context->memory_limit = card ? 0 : view_memory(&view, result) + city_atlas_memory(&city);
    SinkMemory file = {0};
    Sink sink;
    sink_open(&sink, context, sink_to_memory, &file);
    if (!view_write(&view, result, &job->run.label, job->request.params, card, &sink))
        fail_msg("%s?%s: %s", path, query, context->message);
    context_close(context);
    view_free(&view);
    json_decref(options);
    return file;
}

static void assert_same_file(SinkMemory got, const SinkMemory *wanted) {
    assert_true(got.size == wanted->size && memcmp(got.bytes, wanted->bytes, got.size) == 0);
    free(got.bytes);
}

static void check_file(TestJob *job, TileKey key, const char *query) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    SinkMemory wanted = write_tile(&context, NULL, job, job->result, key, query);
    assert_in_range(wanted.size, 1, MOST_BYTES);
    const Backend *card = two_memories_open(&context, 3);
    Result guarded = two_memories_copy_result(&context, job->result);
    assert_same_file(write_tile(&context, card, job, &guarded, key, query), &wanted);
    const char *why;
    if (backend_gpu(&why)) {
        context_open(&context, backend_cpu(), 0);
        assert_same_file(write_tile(&context, backend_gpu(&why), job, job->result, key, query), &wanted);
    }
    free(wanted.bytes);
}

static void tiles_are_the_same_everywhere_and_fit_their_memory(void **state) {
    static const char *const requests[] = {
        CITY("\"world_width\": 17000, \"world_height\": 3000, \"urban_share\": 0.5, \"buildings\": true"),
        CITY("\"world_width\": 1"),
        CITY("\"world_width\": 513, \"max_edges\": 1, \"bounds\": [179, 60, 181, 61]"),
    };
    for (size_t at = 0; at < COUNT_OF(requests); at++) {
        TestJob *job = test_run(2, "%s", requests[at]);
        City city = city_of(job->result);
        const double corner[] = {city.width - 0.5, city.height - 0.5};
        for (int level = 0; tile_side(&city, level) >= STREET_TILE_SIDE; level++)
            check_file(job, key_at(&city, tile_side(&city, level), at == 0 ? city.spawn_points : corner),
                       level % 2 ? "" : "compress=true");
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_crack_opens_between_tiles),
        cmocka_unit_test(a_level_has_everything_once),
        cmocka_unit_test(a_far_tile_paints_the_roofs_of_buildings_without_uses),
        cmocka_unit_test(tiles_are_the_same_everywhere_and_fit_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
