// Windows and parts of a city's models, and its rasters.
#include "tests/unit/road/road_checks.h"
#include "tests/unit/scene/plumb.h"

#include "engine/road/excerpt.h"
#include "engine/road/model/parts.h"
#include "kernels/math/random.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"
#define TOWN CITY("\"landscape\": \"river\", \"world_width\": 2000, \"buildings\": true")
#define ALL_PARTS "parts=terrain,water,streets,highways,bridges,buildings,trees,lamps,collision"

static const char *const details[] = {"blocks", "streets"};

static Scene scene_of(Context *context, TestJob *job, const char *detail, Extent window) {
    char query[256];
    snprintf(query, sizeof query, "detail=%s&" ALL_PARTS "&bbox=%g,%g,%g,%g", detail, window.low[0],
             window.low[1], window.high[0], window.high[1]);
    return test_scene(context, job, "glb", query);
}

static uint64_t triangles_of(const Scene *scene, const char *name) {
    uint64_t triangles = 0;
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++)
        triangles += strcmp(part->name, name) == 0 ? part->mesh.triangle_count * part_copies(part) : 0;
    return triangles;
}

static void check_surfaces_agree(Context *context, const City *city, const Scene *whole, const Scene *part,
                                 Extent window) {
    for (ModelPart name = MODEL_TERRAIN; name < MODEL_BUILDINGS; name++) {
        Plumb wanted = plumb_open(context, whole, model_part_names[name], NULL, city->width, city->height);
        Plumb found = plumb_open(context, part, model_part_names[name], NULL, city->width, city->height);
        int differences = 0;
        for (uint64_t probe = 0; probe < 20000; probe++) {
            // Some of the probes lie just inside each side.
            double across = 1.2 * random_unit(1, probe) - 0.1, up = 1.2 * random_unit(2, probe) - 0.1;
            double x = math_mix(window.low[0] + 0.01, window.high[0] - 0.01, CLAMP(across, 0.0, 1.0));
            double y = math_mix(window.low[1] + 0.01, window.high[1] - 0.01, CLAMP(up, 0.0, 1.0));
            double own = plumb_nearest(&found, x, y, INFINITY).height,
                   other = plumb_nearest(&wanted, x, y, INFINITY).height;
            differences += isnan(own) != isnan(other) || fabs(own - other) > 0.005;
        }
        assert_in_range(differences, 0, 2); // a probe may land within rounding of a kerb
    }
}

static void check_quarters(TestJob *job, const char *detail, Extent window, double x, double y) {
    Context context;
    context_open(&context, backend_cpu(), 2);
    City city = city_of(job->result);
    Scene whole = scene_of(&context, job, detail, window), quarters[4];
    for (int at = 0; at < 4; at++) {
        Extent quarter = extent_with(extent_around(x, y), (at % 2 ? window.high : window.low)[0],
                                     (at / 2 ? window.high : window.low)[1]);
        quarters[at] = scene_of(&context, job, detail, quarter);
        check_surfaces_agree(&context, &city, &whole, &quarters[at], quarter);
    }
    assert_true(triangles_of(&whole, "streets") > 0 && triangles_of(&whole, "buildings") > 0);
    for (ModelPart part = 0; part < MODEL_PART_COUNT; part++) {
        const char *name = model_part_names[part];
        double area = 0;
        uint64_t triangles = 0;
        for (int at = 0; at < 4; at++) {
            area += scene_area_from_above(&quarters[at], name);
            triangles += triangles_of(&quarters[at], name);
        }
        if (part >= MODEL_BUILDINGS && part <= MODEL_LAMPS)
            assert_int_equal(triangles, triangles_of(&whole, name));
        else
            assert_between(area - scene_area_from_above(&whole, name), -1, 1);
    }
    context_close(&context);
}

static void windows_join_without_gap_or_overlap(void **state) {
    TestJob *job = test_run(2, TOWN);
    for (size_t at = 0; at < COUNT_OF(details); at++) {
        check_quarters(job, details[at], (Extent){{700, 0}, {2000, 1200}}, 1003.7, 941.25);
        check_quarters(job, details[at], (Extent){{700, 700}, {1300, 1300}}, 1024, 960); // on the lattice
    }
    test_job_free(job);
}

static TestJob *regrow(TestJob *earlier, const double *middle) {
    SinkMemory stored = test_write(earlier, "safetensors", NULL);
    TestJob *job =
        test_run(2,
                 CITY("\"existing_roads\": {\"path\": \"%s\"}, \"buildings\": true, \"pattern\": \"radial\", "
                      "\"site\": {\"polygons\": [[[%f, %f], [%f, %f], [%f, %f]]]}"),
                 test_file(stored.bytes, stored.size), middle[0] - 500, middle[1] - 400, middle[0] + 500,
                 middle[1] - 400, middle[0], middle[1] + 600);
    free(stored.bytes);
    return job;
}

static size_t count_first_corners(const Polygons *polygons, Extent extent) {
    size_t count = 0;
    for (size_t at = 0; at < polygons->count; at++)
        count += extent_holds(extent, polygons->corners[2 * (size_t)polygons->starts[at]],
                              polygons->corners[2 * (size_t)polygons->starts[at] + 1]);
    return count;
}

// Edges and blocks with a node in the extent, and buildings.
static void count_within(const City *city, Extent extent, size_t counts[3]) {
    counts[0] = counts[1] = 0;
    for (uint32_t half = 0; half < 2 * city->edge_count; half++)
        counts[0] += extent_holds(extent, city_tail(city, half)[0], city_tail(city, half)[1]);
    for (size_t block = 0; block < city->block_count; block++) {
        const uint32_t *ring = &city->ring_starts[city->block_starts[block]];
        for (uint32_t at = ring[0]; at < ring[1] && city->block_uses[block] != USE_FARMLAND; at++)
            counts[1] += extent_holds(extent, city->positions[3 * (size_t)city->ring_nodes[at]],
                                      city->positions[3 * (size_t)city->ring_nodes[at] + 1]);
    }
    counts[2] = count_first_corners(&city->buildings, extent);
}

static void check_excerpts(const TestJob *job) {
    City city = city_of(job->result);
    for (size_t place = 0; place < MIN(city.spawn_point_count, 12); place++) {
        Extent extent = extent_widen(
            extent_around(city.spawn_points[2 * place], city.spawn_points[2 * place + 1]), 400.005);
        Context context;
        context_open(&context, backend_cpu(), 2);
        CityExcerpt excerpt = city_excerpt(&context, &city, extent, NULL);
        size_t wanted[3], found[3];
        count_within(&city, extent, wanted);
        count_within(&excerpt.city, extent, found);
        assert_memory_equal(found, wanted, sizeof wanted);
        assert_in_range(excerpt.city.edge_count, 1, city.edge_count / 4);
        for (size_t at = 0; at < excerpt.city.buildings.count; at++)
            assert_true(excerpt.city.building_heights[at] == city.building_heights[excerpt.building_ids[at]]);
        context_close(&context);
    }
}

static void an_excerpt_has_all_that_a_full_search_finds(void **state) {
    TestJob *job = test_run(
        2, CITY("\"world_width\": 6000, \"world_height\": 45000, \"urban_share\": 0.3, \"buildings\": true"));
    check_excerpts(job);
    const double *centre = city_of(job->result).spawn_points;
    TestJob *regrown = regrow(job, centre);
    check_excerpts(regrown);
    check_quarters(regrown, "streets", extent_widen(extent_around(round(centre[0]), round(centre[1])), 300),
                   round(centre[0]), round(centre[1]));
    test_job_free(regrown);
    test_job_free(job);
}

static void check_mesh(const ScenePart *part, bool is_textured) {
    const Mesh *mesh = &part->mesh;
    assert_true(is_textured == (mesh->normals && mesh->uvs));
    for (size_t at = 0; at < 3 * (size_t)mesh->triangle_count; at++)
        assert_true(mesh->triangles[at] < mesh->vertex_count);
    for (size_t at = 0; at < mesh->vertex_count; at++) {
        assert_true(isfinite(vec3_length(mesh->positions[at])));
        assert_true(!mesh->normals || !mesh->uvs ||
                    (fabsf(vec3_length(mesh->normals[at]) - 1) < 1e-4 &&
                     isfinite(mesh->uvs[at].u + mesh->uvs[at].v)));
    }
}

static void odd_worlds_give_sound_meshes(void **state) {
    static const char *const requests[] = {
        CITY("\"world_width\": 1"),
        CITY("\"world_width\": 1000, \"max_edges\": 1"),
        CITY("\"world_width\": 20000, \"world_height\": 150"),
        CITY("\"world_width\": 400, \"street_length\": 10, \"buildings\": true"),
        CITY("\"world_width\": 2500, \"street_length\": 2000, \"highway_length\": 2000"),
        CITY("\"world_width\": 500, \"existing_roads\": {\"lines\": [{\"points\": [[10, 10], [10.01, 10], "
             "[10.01, 10.01], "
             "[400, 12], [10, 12.01]]}, {\"points\": [[0, 11], [500, 11.02]], \"class\": \"motorway\"}]}"),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        TestJob *job = test_run(2, "%s", requests[i]);
        City city = city_of(job->result);
        for (size_t at = 0; at < COUNT_OF(details); at++) {
            Context context;
            context_open(&context, backend_cpu(), 2);
            Scene scene = scene_of(&context, job, details[at], city_extent(&city));
            assert_true(triangles_of(&scene, "collision") > 0);
            for (const ScenePart *part = scene.parts; part < scene.parts + scene.part_count; part++)
                if (strcmp(part->name, "trees") != 0 && strcmp(part->name, "lamps") != 0)
                    check_mesh(part, at == 1 && strcmp(part->name, "collision") != 0);
            context_close(&context);
        }
        test_format_memory_suffices(job, "glb", "detail=streets");
        if (city.edge_count == 0)
            free(test_write(job, "png", "detail=streets&eye=0,0,2&width=64").bytes);
        test_job_free(job);
    }
}

static void views_are_the_same_everywhere_and_fit_their_memory(void **state) {
    static const char *const views[][2] = {
        {"glb", "detail=streets&bbox=0,0,1100,1100&" ALL_PARTS},
        {"glb", "detail=streets&bbox=700,700,1200,1200&compress=true"},
        {"obj", "detail=streets&bbox=0,1800,300,2500&parts=terrain,streets"},
        {"ply", "bbox=700,700,1200,1200&" ALL_PARTS},
        {"stl", "parts=buildings"},
        {"png", "detail=streets&eye=1000,1900,1.7&look_at=1000,0,0&width=200"},
        {"png", "detail=streets&azimuth=20&zoom=8&width=200"},
        {"png", "channel=height&width=300"},
        {"png", "channel=buildings"},
        {"png", "channel=trees&width=300"},
        {"raw", "width=257&height=1"},
    };
    TestJob *job = test_run(2, TOWN);
    for (size_t at = 0; at < COUNT_OF(views); at++) {
        test_format_is_same_everywhere(job, views[at][0], views[at][1]);
        test_format_memory_suffices(job, views[at][0], views[at][1]);
    }
    test_job_free(job);
}

static void options_that_clash_are_refused_by_name(void **state) {
    static const char *const cases[][3] = {
        {"glb", "bbox=1,2,3", "four numbers"},
        {"glb", "bbox=500,0,500,100", "x0 below x1"},
        {"glb", "bbox=30000,0,31000,100", "outside the world, which is 0,0,25000,25000"},
        {"glb", "detail=streets", "at most 400 square kilometres"},
        {"glb", "detail=streets&max_triangles=5000", "combined with detail=streets"},
        {"ply", "bbox=0,0,9,9&max_triangles=5000", "combined with bbox"},
        {"obj", "parts=water&max_triangles=5000", "combined with parts"},
        {"obj", "parts=trees", "need detail=streets"},
        {"obj", "parts=,", "no part"},
        {"stl", "detail=streets", "detail"},
        {"png", "detail=streets", "needs a 3D view"},
        {"png", "detail=streets&azimuth=0", "by zoom"},
        {"png", "channel=trees", "a world of at most 400"},
        {"png", "channel=roads&zoom=2", "takes no zoom"},
        {"png", "channel=roads&azimuth=2", "takes no azimuth"},
    };
    TestJob *job = test_run(2, CITY("\"world_width\": 25000, \"max_edges\": 100"));
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        assert_null(test_try_write(job, cases[at][0], cases[at][1]).bytes);
        if (!strstr(job->problem.detail, cases[at][2]))
            fail_msg("%s gives: %s", cases[at][1], job->problem.detail);
    }
    test_job_free(job);
}

enum {
    SAMPLES = 501
}; // which fall on the lattice of a 2 km world

// The caller frees it.
static uint8_t *read_mask(TestJob *job, const char *channel) {
    char query[64];
    snprintf(query, sizeof query, "channel=%s&width=%d", channel, SAMPLES);
    SinkMemory file = test_write(job, "png", query);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&image, file.bytes, file.size));
    assert_true(image.format == PNG_FORMAT_GRAY && image.width == SAMPLES && image.height == SAMPLES);
    uint8_t *mask = malloc((size_t)SAMPLES * SAMPLES);
    assert_true(png_image_finish_read(&image, NULL, mask, 0, NULL));
    free(file.bytes);
    return mask;
}

// Rounded corners, eaves and the last centimetres of a bank are in the meshes alone.
static void check_mask(TestJob *job, const char *channel, const Plumb *cover, const Plumb *ground,
                       double least_overlap) {
    uint8_t *mask = read_mask(job, channel);
    double both = 0, either = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            double x = 4.0 * column, y = 2000 - 4.0 * row;
            bool is_covered =
                plumb_nearest(cover, x, y, INFINITY).height > plumb_nearest(ground, x, y, INFINITY).height;
            both += is_covered && mask[row * SAMPLES + column] == UINT8_MAX;
            either += is_covered || mask[row * SAMPLES + column] != 0;
        }
    assert_between(both / either, least_overlap, 1);
    free(mask);
}

static void rasters_show_the_ground_and_the_parts_of_the_meshes(void **state) {
    TestJob *job = test_run(2, TOWN);
    Context context;
    context_open(&context, backend_cpu(), 2);
    Scene scene = test_scene(&context, job, "glb", "detail=streets"),
          plain = test_scene(&context, job, "glb", "");
    Plumb ground = plumb_open(&context, &scene, "terrain", NULL, 2000, 2000);
    Plumb water = plumb_open(&context, &scene, "water", NULL, 2000, 2000);
    Plumb roads = plumb_open(&context, &scene, "streets highways bridges", NULL, 2000, 2000);
    Plumb roofs = plumb_open(&context, &plain, "buildings", NULL, 2000, 2000);
    check_mask(job, "water", &water, &ground, 0.99);
    check_mask(job, "roads", &roads, &ground, 0.96);
    check_mask(job, "buildings", &roofs, &ground, 0.99);

    double range[2];
    City city = city_of(job->result);
    city_height_range(&city, range);
    SinkMemory raw = test_write(job, "raw", "width=501");
    assert_int_equal(raw.size, 2 * SAMPLES * SAMPLES);
    const uint8_t *sample = (const uint8_t *)raw.bytes;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++, sample += 2) {
            double height = math_mix(range[0], range[1], (sample[0] + 256 * sample[1]) / 65535.0);
            double mesh = plumb_nearest(&ground, 4.0 * column, 2000 - 4.0 * row, height).height;
            assert_between(height - CLAMP(mesh, range[0], range[1]), -0.31, 0.31);
        }
    free(raw.bytes);
    context_close(&context);
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_join_without_gap_or_overlap),
        cmocka_unit_test(an_excerpt_has_all_that_a_full_search_finds),
        cmocka_unit_test(odd_worlds_give_sound_meshes),
        cmocka_unit_test(views_are_the_same_everywhere_and_fit_their_memory),
        cmocka_unit_test(options_that_clash_are_refused_by_name),
        cmocka_unit_test(rasters_show_the_ground_and_the_parts_of_the_meshes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
