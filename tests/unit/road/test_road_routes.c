// The hierarchy of roads: routes join the places over the ground, and each class keeps to its part.
#include "tests/unit/road/road_checks.h"

#include <stdlib.h>

#define NOBODY "\"population_density_map\": {\"polygons\": []}"

static size_t nearest_node(const City *city, const double *point, double *distance) {
    size_t nearest = 0;
    *distance = INFINITY;
    for (size_t node = 0; node < city->node_count; node++) {
        double own = hypot(city->positions[3 * node] - point[0], city->positions[3 * node + 1] - point[1]);
        nearest = own < *distance ? node : nearest;
        *distance = fmin(own, *distance);
    }
    return nearest;
}

// The metres by road from a node to every other, by relaxing edges until nothing changes. The caller frees
// it.
static double *distances_from(const City *city, size_t source) {
    double *distances = malloc(city->node_count * sizeof *distances);
    for (size_t node = 0; node < city->node_count; node++)
        distances[node] = node == source ? 0 : INFINITY;
    size_t halves = 2 * city->edge_count;
    for (size_t changes = 1, pass = 0; changes > 0; pass++) {
        changes = 0;
        for (size_t i = 0; i < halves; i++) {
            size_t half = pass % 2 ? i : halves - 1 - i; // edges lie from south to north
            double way = distances[city->ends[half]] + city_edge_length(city, half / 2);
            changes += way < distances[city->ends[half ^ 1]];
            distances[city->ends[half ^ 1]] = fmin(way, distances[city->ends[half ^ 1]]);
        }
    }
    return distances;
}

static double road_between(const City *city, size_t one, size_t other) {
    double off, *distances = distances_from(city, nearest_node(city, city->spawn_points + 2 * one, &off));
    assert_between(off, 0, 150);
    double way = distances[nearest_node(city, city->spawn_points + 2 * other, &off)];
    assert_between(off, 0, 150);
    free(distances);
    return way;
}

static double line_between(const City *city, size_t one, size_t other) {
    const double *from = city->spawn_points + 2 * one, *to = city->spawn_points + 2 * other;
    return hypot(to[0] - from[0], to[1] - from[1]);
}

static void the_largest_places_are_joined_without_long_detours(void **state) {
    const size_t largest = 10;
    TestJob *job = test_run(2, "{\"type\": \"road\", \"params\": {\"seed\": 1, \"world_width\": 60000, "
                               "\"landscape\": \"plain\", \"max_street_derivation\": 0}}");
    City city = city_of(job->result);
    double sum = 0, off;
    size_t centres[10];
    for (size_t one = 0; one < largest; one++) {
        centres[one] = nearest_node(&city, city.spawn_points + 2 * one, &off);
        double *distances = distances_from(&city, centres[one]);
        for (size_t other = 0; other < one; other++)
            sum += distances[centres[other]] / line_between(&city, one, other);
        free(distances);
    }
    assert_between(sum / ((double)(largest * (largest - 1)) / 2), 1, 1.4);
    test_job_free(job);
}

static void nearly_every_village_has_a_road_to_the_largest_place(void **state) {
    const char *const landscapes[] = {"plain", "river", "valley"};
    for (size_t i = 0; i < COUNT_OF(landscapes); i++) {
        TestJob *job =
            road_run("\"world_width\": 14000, \"urban_share\": 0.03, \"landscape\": \"%s\"", landscapes[i]);
        City city = city_of(job->result);
        double off, joined = 0,
                    *distances = distances_from(&city, nearest_node(&city, city.spawn_points, &off));
        for (size_t place = 0; place < city.spawn_point_count; place++)
            joined +=
                distances[nearest_node(&city, city.spawn_points + 2 * place, &off)] < INFINITY && off < 120;
        assert_true(city.spawn_point_count > 50);
        assert_between(joined / (double)city.spawn_point_count, 0.9, 1);
        free(distances);
        test_job_free(job);
    }
}

// Level ground in the west and east, and between them a slope of 0.3 that is 600 m wide.
static uint8_t escarpment(double x, double y) {
    return (uint8_t)(255 * CLAMP((x - 0.35) / 0.3, 0, 1));
}

// The world is too narrow for one long ramp, so the road must double back.
static void a_route_climbs_by_hairpins(void **state) {
    TestJob *job = road_run(
        "\"world_width\": 2000, \"world_height\": 500, \"spawn_points\": [[300, 250], [1700, 250]], "
        "\"elevation_range\": [0, 180], \"elevation_map\": %s, " NOBODY ", \"max_highway_goal_deviation\": 0",
        road_map(1000, 2, escarpment));
    City city = city_of(job->result);
    double level = 1400 - 600, least_climb = 180 / 0.15;
    assert_between(road_between(&city, 0, 1), level / 2 + least_climb, level + 2 * least_climb);
    test_job_free(job);
}

// A river from south to north, too wide to bridge but for a narrows in the north.
static uint8_t river_with_narrows(double x, double y) {
    return fabs(x - 0.5) < (fabs(y - 0.8) < 0.04 ? 0.01 : 0.07) ? 255 : 0;
}

static void a_bridge_stands_where_the_route_can_cross(void **state) {
    TestJob *job =
        road_run(NOBODY ", \"water_bodies_map\": %s, \"spawn_points\": [[1200, 1500], [3800, 1500]]",
                 road_map(500, 500, river_with_narrows));
    City city = city_of(job->result);
    assert_between(road_between(&city, 0, 1), 2 * hypot(1300, 2300), 1.25 * 2 * hypot(1300, 2500));
    for (uint32_t edge = 0; edge < city.edge_count; edge++)
        if (city.flags[edge] & EDGE_BRIDGE)
            assert_between(city_tail(&city, 2 * edge)[1], 3500, 4500);
    test_job_free(job);
}

static void a_route_finds_the_gap_in_a_wall(void **state) {
    TestJob *job =
        road_run(NOBODY ", \"spawn_points\": [[1500, 4000], [3500, 4000]], \"blockades_map\": {\"polygons\": "
                        "[[[2490, 0], [2510, 0], [2510, 900], [2490, 900]], [[2490, 1100], [2510, 1100], "
                        "[2510, 5000], [2490, 5000]]]}");
    City city = city_of(job->result);
    assert_between(road_between(&city, 0, 1), 2 * hypot(1000, 2900), 1.25 * 2 * hypot(1000, 3000));
    test_job_free(job);
}

typedef struct {
    double length[CLASS_COUNT];
    double junctions[CLASS_COUNT]; // where a residential street meets a road of the class
    double corners;                // of over 50 degrees, where a main road meets nothing
} ClassTally;

static void tally_half(const City *city, uint32_t half, ClassTally *tally) {
    uint8_t own = city->classes[half / 2];
    uint32_t others = 0, locals = 0, last = half;
    for (uint32_t other = half_beside(city->next, half); other != half;
         other = half_beside(city->next, other)) {
        others++;
        locals += city->classes[other / 2] == CLASS_RESIDENTIAL;
        last = other;
    }
    tally->length[own] += city_edge_length(city, half / 2) / 2;
    tally->junctions[own] += locals > 0 ? 0.5 : 0;
    if (others == 1 && own >= CLASS_SECONDARY && city->classes[last / 2] >= CLASS_SECONDARY)
        tally->corners +=
            -vec_dot(city_direction(city, half), city_direction(city, last)) < cos(50 * MATH_DEGREE) ? 0.5
                                                                                                     : 0;
}

static void each_class_keeps_to_its_part(void **state) {
    ClassTally tally = {0};
    for (int seed = 0; seed < 6; seed++) {
        TestJob *job = road_run("\"seed\": %d, \"world_width\": %d", seed, seed == 0 ? 16000 : 5000);
        City city = city_of(job->result);
        for (uint32_t half = 0; half < 2 * city.edge_count; half++) {
            uint8_t own = city.classes[half / 2];
            if (own != CLASS_TERTIARY)
                assert_int_equal(!(city.flags[half / 2] & EDGE_HIGHWAY), own == CLASS_RESIDENTIAL);
            tally_half(&city, half, &tally);
        }
        test_job_free(job);
    }
    for (int road_class = 0; road_class <= CLASS_TRUNK; road_class++)
        assert_true(tally.length[road_class] > 5000);
    double main = tally.length[CLASS_TRUNK] + tally.length[CLASS_PRIMARY];
    double main_spacing = main / (tally.junctions[CLASS_TRUNK] + tally.junctions[CLASS_PRIMARY]);
    assert_true(main_spacing > 1.5 * tally.length[CLASS_TERTIARY] / tally.junctions[CLASS_TERTIARY]);
    assert_between(tally.corners / (main + tally.length[CLASS_SECONDARY]) * 1e5, 0, 5); // in 100 km
}

static uint8_t thinly_settled(double x, double y) {
    return 20;
}

static double collector_share(const char *population) {
    TestJob *job = road_run("\"population_density_map\": %s", population);
    City city = city_of(job->result);
    double collectors = 0, total = road_figure(job, "total_length");
    for (size_t edge = 0; edge < city.edge_count; edge++)
        if (city.classes[edge] == CLASS_TERTIARY && !(city.flags[edge] & EDGE_HIGHWAY))
            collectors += city_edge_length(&city, edge);
    assert_true(total > 100000);
    test_job_free(job);
    return collectors / total;
}

static void collectors_keep_to_towns(void **state) {
    assert_between(collector_share("{\"polygons\": [], \"invert\": true}"), 0.1, 0.3);
    assert_true(collector_share(road_map(1, 1, thinly_settled)) == 0);
}

// The map of heights has the water's surface.
static void bridges_stand_clear_of_the_water(void **state) {
    size_t bridges = 0;
    for (int seed = 0; seed < 4; seed++) {
        TestJob *job =
            road_run("\"seed\": %d, \"landscape\": \"river\", \"max_grade\": %g", seed, seed ? 0.15 : 0.04);
        City city = city_of(job->result);
        for (uint32_t edge = 0; edge < city.edge_count; edge++) {
            const double *from = city_tail(&city, 2 * edge), *to = city_tail(&city, 2 * edge + 1);
            Vec middle = vec((float)(from[0] + to[0]) / 2, (float)(from[1] + to[1]) / 2);
            if (!(city.flags[edge] & EDGE_BRIDGE) || !ground_is_wet(&city.ground, middle))
                continue;
            double water = raster_smooth(&city.ground.maps[MAP_ELEVATION], middle, true);
            assert_between((from[2] + to[2]) / 2 - water, 2, 30);
            bridges++;
        }
        test_job_free(job);
    }
    assert_true(bridges >= 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_places_are_joined_without_long_detours),
        cmocka_unit_test(nearly_every_village_has_a_road_to_the_largest_place),
        cmocka_unit_test(a_route_climbs_by_hairpins),
        cmocka_unit_test(a_bridge_stands_where_the_route_can_cross),
        cmocka_unit_test(bridges_stand_clear_of_the_water),
        cmocka_unit_test(a_route_finds_the_gap_in_a_wall),
        cmocka_unit_test(each_class_keeps_to_its_part),
        cmocka_unit_test(collectors_keep_to_towns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
