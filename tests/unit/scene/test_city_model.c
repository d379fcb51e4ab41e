// A city's meshes within a budget of triangles.
#include "tests/unit/support.h"

#include "engine/road/city.h"

#include <stdio.h>

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"
#define TOWN CITY("\"seed\": 7, \"world_width\": 2500, \"buildings\": true")

static Scene scene_within(Context *context, TestJob *job, const char *format, uint64_t budget) {
    char query[64];
    snprintf(query, sizeof query, "max_triangles=%d", (int)budget);
    return test_scene(context, job, format, query);
}

static const Mesh *mesh_named(const Scene *scene, const char *name) {
    static const Mesh none = {0};
    for (size_t i = 0; i < scene->part_count; i++)
        if (strcmp(scene->parts[i].name, name) == 0)
            return &scene->parts[i].mesh;
    return &none;
}

// Faces that look down count against it.
static double area_from_above(const Mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->triangles[3 * i];
        Vec3 first = mesh->positions[corners[0]];
        area += vec3_cross(vec3_sub(mesh->positions[corners[1]], first),
                           vec3_sub(mesh->positions[corners[2]], first))
                    .y /
                2;
    }
    return area;
}

static void check_budget(TestJob *job, const char *format, uint64_t budget, uint64_t whole) {
    Context context;
    context_open(&context, backend_cpu(), 2);
    Scene scene = scene_within(&context, job, format, budget);
    if (whole <= budget)
        assert_int_equal(scene_triangle_count(&scene), whole);
    else
        assert_in_range(scene_triangle_count(&scene), (7 * budget + 9) / 10, budget);
    City city = city_of(job->result);
    double ground =
        area_from_above(mesh_named(&scene, "terrain")) + area_from_above(mesh_named(&scene, "water"));
    assert_float_equal(ground / (city.width * city.height), 1, 1e-4);
    context_close(&context);
}

static void a_budget_is_met_and_the_ground_has_no_holes(void **state) {
    static const char *const requests[] = {
        TOWN,
        CITY("\"world_width\": 1"),
        CITY("\"max_edges\": 1"),
        CITY("\"world_width\": 60000, \"world_height\": 150"),
        CITY("\"world_width\": 300, \"world_height\": 20000, \"buildings\": true"),
        CITY("\"world_width\": 9000, \"pattern\": \"raster\""),
        CITY("\"world_width\": 1000, \"street_length\": 10"),
        CITY("\"world_width\": 12000, \"street_length\": 2000, \"highway_length\": 2000"),
        CITY("\"world_width\": 2000, \"water_bodies_map\": {\"polygons\": [[[900, 0], [1000, 0], [950, "
             "2000]]]}"),
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        TestJob *job = test_run(2, "%s", requests[i]);
        Context context;
        context_open(&context, backend_cpu(), 2);
        Scene all = test_scene(&context, job, "obj", "");
        uint64_t whole = scene_triangle_count(&all);
        context_close(&context);
        for (uint64_t budget = 1000; budget < whole; budget = budget * 3 / 2)
            check_budget(job, "obj", budget, whole);
        const uint64_t painted[] = {1000, whole / 3, whole - 1, whole, INT32_MAX};
        for (size_t j = 0; j < COUNT_OF(painted); j++)
            check_budget(job, "glb", MAX(painted[j], 1000), whole);
        test_job_free(job);
    }
}

static float greatest_height(const Mesh *buildings) {
    float greatest = 0;
    for (size_t foot = 0; foot < buildings->vertex_count; foot += 3)
        greatest = MAX(greatest, buildings->positions[foot + 1].y - buildings->positions[foot].y);
    return greatest;
}

static void towers_bridges_and_highways_are_the_last_to_go(void **state) {
    TestJob *job = test_run(2, CITY("\"landscape\": \"river\", \"world_width\": 2500, \"buildings\": true"));
    Context context;
    context_open(&context, backend_cpu(), 2);
    Scene all = test_scene(&context, job, "obj", ""), light = scene_within(&context, job, "obj", 1000);
    assert_true(greatest_height(mesh_named(&light, "buildings")) >
                0.9 * greatest_height(mesh_named(&all, "buildings")));
    assert_true(mesh_named(&light, "bridges")->triangle_count > 0 &&
                mesh_named(&light, "highways")->triangle_count > 0);
    assert_int_equal(mesh_named(&light, "streets")->triangle_count, 0);
    assert_null(light.parts[0].material.texture.pixels);
    context_close(&context);
    test_job_free(job);
}

// The river is narrower than the squares, and may widen by one of them.
static void check_river(int west, int east) {
    const double length = hypot(5000, east - west), width = 80, square = 130;
    int up = (int)(width * length / 5000);
    TestJob *job = test_run(
        2, CITY("\"water_bodies_map\": {\"polygons\": [[[0, %d], [5000, %d], [5000, %d], [0, %d]]]}"), west,
        east, east + up, west + up);
    Context context;
    context_open(&context, backend_cpu(), 2);
    Scene scene = scene_within(&context, job, "obj", 10000);
    const Mesh *water = mesh_named(&scene, "water");
    assert_in_range(area_from_above(water), 0.7 * length * width, length * (width + square));
    // Each vertex takes the least number in its piece.
    uint32_t *pieces = CONTEXT_NEW(&context, uint32_t, water->vertex_count);
    for (uint32_t vertex = 0; vertex < water->vertex_count; vertex++)
        pieces[vertex] = vertex;
    for (uint32_t pass = 0; pass < water->triangle_count; pass++)
        for (const uint32_t *at = water->triangles; at < water->triangles + 3 * (size_t)water->triangle_count;
             at += 3)
            pieces[at[0]] = pieces[at[1]] = pieces[at[2]] =
                MIN(pieces[at[0]], MIN(pieces[at[1]], pieces[at[2]]));
    for (uint32_t vertex = 0; vertex < water->vertex_count; vertex++)
        assert_int_equal(pieces[vertex], 0);
    context_close(&context);
    test_job_free(job);
}

static void a_narrow_river_runs_on_over_rough_ground(void **state) {
    check_river(1000, 1700);
    check_river(300, 4500);
    check_river(4500, 300);
}

// Their junctions with streets that are left out are still paved.
static void highways_have_no_gaps(void **state) {
    TestJob *job = test_run(2, CITY("\"seed\": 7"));
    Context context;
    context_open(&context, backend_cpu(), 2);
    Scene scene = scene_within(&context, job, "obj", 8000), all = test_scene(&context, job, "obj", "");
    assert_in_range(mesh_named(&scene, "streets")->triangle_count, 1,
                    mesh_named(&all, "streets")->triangle_count / 2);
    assert_float_equal(area_from_above(mesh_named(&scene, "highways")) /
                           area_from_above(mesh_named(&all, "highways")),
                       1, 1e-3);
    context_close(&context);
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_is_met_and_the_ground_has_no_holes),
        cmocka_unit_test(towers_bridges_and_highways_are_the_last_to_go),
        cmocka_unit_test(highways_have_no_gaps),
        cmocka_unit_test(a_narrow_river_runs_on_over_rough_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
