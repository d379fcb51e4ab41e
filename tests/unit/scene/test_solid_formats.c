// The 3D pictures and the meshes of cities and of points are the same on every back end, and keep within the
// memory that they ask for.
#include "tests/unit/support.h"

// `queries` ends with NULL.
static void check_views(TestJob *job, const char *format, const char *const *queries) {
    for (; *queries; queries++) {
        test_format_is_same_everywhere(job, format, *queries);
        test_format_memory_suffices(job, format, *queries);
    }
}

#define CHECK_VIEWS(job, format, ...) check_views(job, format, (const char *const[]){__VA_ARGS__, NULL})

static TestJob *grow_city(const char *params) {
    return test_run(2, "{\"type\": \"road\", \"params\": {%s}}", params);
}

static void pictures_of_a_city(void **state) {
    TestJob *job = grow_city("\"seed\": 7, \"buildings\": true");
    CHECK_VIEWS(job, "png", "azimuth=30", "width=300&elevation=-20&background=transparent",
                "width=400&zoom=14&azimuth=25&elevation=18&center_x=3350&center_y=3100",
                "width=200&zoom=10000&elevation=0", "width=400&eye=3000,2500,1.7&look_at=2000,3000,30",
                "width=200&eye=-9000,0,4000&fov=170", "width=100&eye=-10,0,10&look_at=-20,0,50",
                "width=100&eye=1e300,-1e300,1e300&fov=0.1", "width=1&height=1&azimuth=0");
    test_job_free(job);
}

static void meshes_of_a_city(void **state) {
    TestJob *job = grow_city("\"seed\": 7, \"buildings\": true");
    CHECK_VIEWS(job, "glb", "", "compress=true", "max_triangles=1000", "max_triangles=400000",
                "max_triangles=30000&compress=true");
    CHECK_VIEWS(job, "obj", "max_triangles=20000");
    CHECK_VIEWS(job, "stl", "max_triangles=1000");
    CHECK_VIEWS(job, "ply", "");
    test_job_free(job);
}

static void unusual_cities(void **state) {
    static const char *const params[] = {
        "\"world_width\": 1",
        "\"world_width\": 60000, \"world_height\": 150",
        "\"world_width\": 3000, \"street_length\": 15, \"buildings\": true",
        "\"world_width\": 2000, \"water_bodies_map\": {\"polygons\": [[[900, 0], [1000, 0], [950, 2000]]]}",
    };
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        TestJob *job = grow_city(params[i]);
        CHECK_VIEWS(job, "png", "width=200&azimuth=30", "width=200&eye=0,0,50");
        CHECK_VIEWS(job, "glb", "", "max_triangles=5000&compress=true");
        test_job_free(job);
    }
}

static TestJob *run_on_points(const char *type, const char *points) {
    return test_run(2, "{\"type\": \"%s\", \"params\": {\"points\": %s}}", type, points);
}

static void points_in_space(void **state) {
    static const char *const sets[] = {
        "{\"distribution\": \"normal\", \"count\": 300000, \"dimensions\": 3}",
        "{\"distribution\": \"sphere\", \"count\": 40000, \"dimensions\": 3}",
        "{\"distribution\": \"line\", \"count\": 500, \"dimensions\": 3}",
        "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]",
        "[[1, 1, 1], [1, 1, 1]]",
        "[[-1.7e308, -1.7e308, 0], [1.7e308, 1.7e308, 0], [0, 0, 0]]",
    };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (int type = 0; type < 2; type++) {
            TestJob *job = run_on_points(type ? "hull" : "closest_pair", sets[i]);
            CHECK_VIEWS(job, "png", "width=300", "width=300&height=200&eye=3,2,5",
                        "width=200&eye=0,0,0&look_at=4,2,1&fov=120",
                        "width=100&eye=1.7e308,0,-1.7e308&look_at=-1.7e308,0,0");
            test_job_free(job);
        }
}

static void meshes_of_a_hull(void **state) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        TestJob *job = test_run(2,
                                "{\"type\": \"hull\", \"params\": {\"points\": {\"distribution\": "
                                "\"sphere\", \"count\": 200000, \"dimensions\": %d}}}",
                                dimensions);
        CHECK_VIEWS(job, "glb", "", "compress=true");
        CHECK_VIEWS(job, "stl", "");
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_of_a_city), cmocka_unit_test(meshes_of_a_city),
        cmocka_unit_test(unusual_cities),     cmocka_unit_test(points_in_space),
        cmocka_unit_test(meshes_of_a_hull),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
