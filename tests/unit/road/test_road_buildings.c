// Lots and buildings.
#include "tests/unit/road/road_checks.h"

#include <stdlib.h>

#define PAVEMENT 2.05 // metres from a kerb to a lot, and a little

static uint8_t ponds(double x, double y) {
    return sin(22 * x) * sin(19 * y) > 0.95 ? 255 : 0;
}

static void nothing_overlaps(void **state) {
    const char *const patterns[] = {"mixed", "natural", "raster", "radial"};
    const int seeds[] = {0, 1, 2, 3, 4, 5, 6, 7, 47}; // the last has a lot with a hair-thin side
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        int seed = seeds[i];
        int street = seed % 8 < 6 ? 100 : 25;
        TestJob *job = road_run("\"seed\": %d, \"pattern\": \"%s\", \"street_length\": %d, \"world_width\": "
                                "%d, \"buildings\": true, \"%s\": %s",
                                seed, patterns[seed % 4], street, seed % 8 < 6 ? 1400 : 600,
                                seed % 2 ? "water_bodies_map" : "blockades_map", road_map(400, 400, ponds));
        City city = city_of(job->result);
        assert_between((double)city.buildings.count, 200, 1e5);
        road_check_lots(&city, PAVEMENT);
        test_job_free(job);
    }
}

static uint8_t rising_eastward(double x, double y) {
    return (uint8_t)(256 * x);
}

static void buildings_rise_with_density(void **state) {
    TestJob *job = road_run("\"world_width\": 3000, \"buildings\": true, \"population_density_map\": %s",
                            road_map(64, 64, rising_eastward));
    City city = city_of(job->result);
    double heights[3] = {0}, counts[3] = {0};
    for (size_t building = 0; building < city.buildings.count; building++) {
        int third = (int)(city.buildings.corners[2 * (size_t)city.buildings.starts[building]] / 1000);
        heights[third] += city.building_heights[building];
        counts[third]++;
    }
    assert_true(1.4 * heights[0] / counts[0] < heights[1] / counts[1]);
    assert_true(1.4 * heights[1] / counts[1] < heights[2] / counts[2]);
    test_job_free(job);
}

static void buildings_leave_the_roads_alone(void **state) {
    TestJob *bare = road_run("\"world_width\": 2000"),
            *built = road_run("\"world_width\": 2000, \"buildings\": true");
    assert_true(road_figure(bare, "lots") == 0 && road_figure(built, "lots") > 0);
    const Array *positions = result_find(bare->result, "positions");
    assert_int_equal(positions->rows, result_rows(built->result, "positions"));
    assert_memory_equal(positions->data, result_data(built->result, "positions"), array_bytes(positions));
    test_job_free(bare);
    test_job_free(built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_overlaps),
        cmocka_unit_test(buildings_rise_with_density),
        cmocka_unit_test(buildings_leave_the_roads_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
