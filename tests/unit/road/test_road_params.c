// Each parameter does what its description says. The maps are in test_road_maps.c.
#include "api/request/view.h"
#include "tests/unit/road/road_checks.h"

#include <stdio.h>
#include <stdlib.h>

#define FLAT "\"population_density_map\": {\"polygons\": [], \"invert\": true}"
#define ONE_TOWN "\"spawn_points\": [[2500, 2500]]"
#define HIGHWAYS "\"max_street_derivation\": 0"
#define EAST_HAS_PEOPLE                                                                                      \
    "\"population_density_map\": {\"polygons\": [[[3300, 0], [5000, 0], [5000, 5000], [3300, 5000]]]}"
#define RIVER "\"water_bodies_map\": {\"polygons\": [[[3000, 0], [3200, 0], [3200, 5000], [3000, 5000]]]}"

typedef double Measure(const TestJob *job, const City *city);

// The mean of a measure over three seeds.
static double measure(Measure *how, const char *params, const char *name, double value) {
    double sum = 0;
    for (int seed = 0; seed < 3; seed++) {
        TestJob *job = road_run("\"seed\": %d, %s, \"%s\": %.17g", seed, params, name, value);
        City city = city_of(job->result);
        sum += how(job, &city);
        test_job_free(job);
    }
    return sum / 3;
}

static double edges(const TestJob *job, const City *city) {
    return (double)city->edge_count;
}

static double streets(const TestJob *job, const City *city) {
    return (double)road_count_edges(city, EDGE_HIGHWAY, 0);
}

static double bridges(const TestJob *job, const City *city) {
    return (double)road_count_edges(city, EDGE_BRIDGE, EDGE_BRIDGE);
}

static double cells(const TestJob *job, const City *city) {
    return (double)city->cell_outlines.count;
}

static double mean_edge(const TestJob *job, const City *city) {
    return road_figure(job, "total_length") / (double)city->edge_count;
}

static double median_block(const TestJob *job, const City *city) {
    return road_figure(job, "median_block_area");
}

static double four_ways(const TestJob *job, const City *city) {
    return road_figure(job, "four_way_share");
}

static double circuity(const TestJob *job, const City *city) {
    return road_figure(job, "circuity");
}

static double farthest_from_centre(const TestJob *job, const City *city) {
    double farthest = 0;
    for (size_t node = 0; node < city->node_count; node++)
        farthest =
            fmax(farthest, hypot(city->positions[3 * node] - 2500, city->positions[3 * node + 1] - 2500));
    return farthest;
}

static double mean_x(const TestJob *job, const City *city) {
    double sum = 0;
    for (size_t node = 0; node < city->node_count; node++)
        sum += city->positions[3 * node];
    return sum / (double)city->node_count;
}

static double shortest_edge(const TestJob *job, const City *city) {
    double shortest = INFINITY;
    for (size_t edge = 0; edge < city->edge_count; edge++)
        shortest = fmin(shortest, city_edge_length(city, edge));
    return shortest;
}

static double steepest_edge(const TestJob *job, const City *city) {
    double steepest = 0;
    for (uint32_t half = 0; half < 2 * city->edge_count; half++)
        steepest = fmax(steepest, (city_tail(city, half)[2] - city_tail(city, half ^ 1)[2]) /
                                      city_edge_length(city, half / 2));
    return steepest;
}

static void the_seed_picks_the_city(void **state) {
    TestJob *one = road_run("\"seed\": 1, " FLAT), *other = road_run("\"seed\": 9007199254740991, " FLAT);
    assert_string_not_equal(one->digest, other->digest);
    test_job_free(one);
    test_job_free(other);
}

static void the_world_has_the_size_asked_for(void **state) {
    assert_between(measure(mean_x, FLAT ", \"world_height\": 1500", "world_width", 8000), 3700, 4300);
    double low = measure(edges, FLAT ", \"world_width\": 2000", "world_height", 2000);
    assert_between(measure(edges, FLAT ", \"world_width\": 2000", "world_height", 6000) / low, 2.3, 3.7);
}

static void highways_start_at_the_spawn_points(void **state) {
    TestJob *job = road_run(
        FLAT ", \"spawn_points\": [[1000, 1200.5], [3100, 4000]], \"max_highway_derivation\": 1, " HIGHWAYS
             ", " RIVER);
    City city = city_of(job->result);
    size_t arms = 0;
    for (uint32_t half = 0; half < 2 * city.edge_count; half++)
        arms += city_tail(&city, half)[0] == 1000 && city_tail(&city, half)[1] == 1200.5;
    assert_int_equal(arms, 4);
    assert_true(test_warned(job, "spawn_point_moved"));
    assert_between(hypot(city.spawn_points[2] - 3100, city.spawn_points[3] - 4000), 100, 140);
    test_job_free(job);
}

static void spawn_points_are_found_at_the_peaks(void **state) {
    TestJob *job = road_run(
        "\"population_density_map\": {\"polygons\": [[[600, 600], [1200, 600], [1200, 1200], [600, 1200]],"
        " [[3600, 3900], [4200, 3900], [4200, 4500], [3600, 4500]]]}");
    City city = city_of(job->result);
    assert_int_equal(city.spawn_point_count, 2);
    size_t west = city.spawn_points[0] < city.spawn_points[2] ? 0 : 2, east = 2 - west; // the larger is first
    assert_between(hypot(city.spawn_points[west] - 900, city.spawn_points[west + 1] - 900), 0, 300);
    assert_between(hypot(city.spawn_points[east] - 3900, city.spawn_points[east + 1] - 4200), 0, 300);
    test_job_free(job);
}

static void highway_lengths_and_limits(void **state) {
    const char *params = FLAT ", " ONE_TOWN ", " HIGHWAYS;
    assert_between(measure(mean_edge, params, "highway_length", 50), 45, 55);
    assert_between(measure(mean_edge, params, "highway_length", 200), 170, 220);
    assert_between(measure(cells, params, "highway_branching_distance", 400) /
                       measure(cells, params, "highway_branching_distance", 800),
                   3, 7);
    assert_between(measure(farthest_from_centre, params, "max_highway_derivation", 5), 380, 400.1);
    assert_between(measure(farthest_from_centre, params, "max_highway_branch_depth", 7), 530, 560.1);
}

// People lie only to the east of a town at the centre, 800 m away.
static void highways_make_for_people_that_their_rays_find(void **state) {
    const char *params = EAST_HAS_PEOPLE ", " ONE_TOWN ", " HIGHWAYS
                                         ", \"pattern\": \"natural\", \"max_highway_branch_depth\": 9";
    char far[512];
    snprintf(far, sizeof far, "%s, \"max_sampling_ray_length\": 2400", params);
    double blind = measure(mean_x, params, "max_sampling_ray_length", 20);
    assert_true(measure(mean_x, far, "sampling_arc", 150) > blind + 40);
    assert_true(measure(mean_x, far, "sampling_arc", 150) > measure(mean_x, far, "sampling_arc", 0) + 40);

    // Near samples find no one, and so thin a ray's weight below what a goal needs.
    snprintf(far, sizeof far,
             "%s, \"max_sampling_ray_length\": 2400, \"sampling_arc\": 150, \"min_sampling_weight\": 0.7",
             params);
    assert_true(measure(mean_x, far, "min_sampling_ray_length", 2200) >
                measure(mean_x, far, "min_sampling_ray_length", 0) + 40);
}

static void weak_goals_start_no_branches(void **state) {
    assert_true(measure(cells, HIGHWAYS, "min_sampling_weight", 0.01) > 15);
    assert_true(measure(cells, HIGHWAYS, "min_sampling_weight", 1) < 5);
}

// A highway that keeps its first goal goes straight to it; one that always looks again swerves about.
static void a_reached_goal_is_replaced(void **state) {
    const char *params =
        FLAT ", " ONE_TOWN ", " HIGHWAYS ", \"pattern\": \"natural\", \"highway_branching_distance\": 3000,"
             " \"max_highway_derivation\": 16, \"max_sampling_ray_length\": 2000, \"sampling_arc\": 150";
    assert_true(measure(circuity, params, "goal_distance_threshold", 5000) !=
                measure(circuity, params, "goal_distance_threshold", 0));
    // No goal comes within 700 m in sixteen segments, so any threshold under that gives the same roads.
    assert_true(measure(circuity, params, "goal_distance_threshold", 700) ==
                measure(circuity, params, "goal_distance_threshold", 0));
}

static void goal_deviation_limits_turning(void **state) {
    const char *params =
        FLAT ", " ONE_TOWN ", " HIGHWAYS ", \"pattern\": \"natural\", \"max_highway_derivation\": 9";
    assert_between(measure(circuity, params, "max_highway_goal_deviation", 0), 1, 1.0001);
    assert_true(measure(circuity, params, "max_highway_goal_deviation", 30) > 1.001);
}

static void street_length_sets_the_size_of_blocks(void **state) {
    const char *params = FLAT ", \"world_width\": 3000, \"pattern\": \"raster\"";
    assert_between(measure(median_block, params, "street_length", 140) /
                       measure(median_block, params, "street_length", 70),
                   3.3, 4.7);
}

static void street_limits(void **state) {
    const char *params = FLAT ", \"world_width\": 3000";
    double all = measure(streets, params, "max_street_derivation", 80);
    assert_true(measure(streets, params, "max_street_derivation", 0) == 0);
    assert_between(measure(streets, params, "max_street_derivation", 2) / all, 0.05, 0.5);
    assert_between(measure(streets, params, "max_street_branch_depth", 1) / all, 0.05, 0.8);

    // With a long delay no side street starts within the generations allowed.
    params = FLAT ", \"world_width\": 3000, \"pattern\": \"raster\", \"max_street_derivation\": 12";
    assert_true(measure(streets, params, "street_branching_delay", 12) <
                0.9 * measure(streets, params, "street_branching_delay", 0));
}

static double streets_in_cells_under_60_hectares(const TestJob *job, const City *city) {
    size_t count = 0, small_cells = 0;
    for (size_t cell = 0; cell < city->cell_outlines.count; cell++) {
        uint32_t size;
        const double *corners = polygon_corners(&city->cell_outlines, cell, &size);
        small_cells += city->cells[cell].area < 6e5;
        for (uint32_t edge = 0; edge < city->edge_count && city->cells[cell].area < 6e5; edge++) {
            const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
            double middle[] = {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2};
            count += !(city->flags[edge] & EDGE_HIGHWAY) && road_polygon_holds(corners, size, middle);
        }
    }
    assert_true(small_cells > 0);
    return (double)count;
}

static void small_cells_get_no_streets(void **state) {
    assert_true(measure(streets_in_cells_under_60_hectares, FLAT, "min_block_area", 0) > 100);
    assert_true(measure(streets_in_cells_under_60_hectares, FLAT, "min_block_area", 6e5) == 0);
}

static void snapping_joins_roads_at_junctions(void **state) {
    const char *params = FLAT ", \"world_width\": 3000, \"pattern\": \"natural\", \"min_road_length\": 3";
    assert_true(measure(four_ways, params, "snap_radius", 40) >
                measure(four_ways, params, "snap_radius", 0) + 0.05);
}

static void no_edge_is_shorter_than_the_least_length(void **state) {
    assert_between(measure(shortest_edge, "\"world_width\": 3000", "min_road_length", 5), 5, 10);
    assert_between(measure(shortest_edge, "\"world_width\": 3000", "min_road_length", 35), 35, 40);
}

// The town is walled in by a diamond, whose sides its highways meet aslant.
static void roads_turn_at_obstacles(void **state) {
    const char *params = FLAT ", " ONE_TOWN ", " HIGHWAYS ", \"blockades_map\": {\"invert\": true,"
                              " \"polygons\": [[[2500, 2050], [3100, 2600], [2400, 2950], [1950, 2400]]]}";
    assert_true(measure(edges, params, "max_obstacle_deviation_angle", 90) >
                1.2 * measure(edges, params, "max_obstacle_deviation_angle", 0));
}

static void bridges_span_what_their_limit_allows(void **state) {
    const char *params = FLAT ", " ONE_TOWN ", " RIVER;
    assert_true(measure(bridges, params, "max_bridge_length", 0) == 0);
    assert_true(measure(bridges, params, "max_bridge_length", 195) == 0);
    assert_true(measure(bridges, params, "max_bridge_length", 260) >= 2);
    assert_true(measure(mean_x, params, "max_bridge_length", 260) >
                measure(mean_x, params, "max_bridge_length", 0) + 500);
}

static void grades_are_kept(void **state) {
    assert_between(measure(steepest_edge, "\"world_width\": 4000", "max_grade", 0.03), 0.025, 0.03);
    assert_true(measure(steepest_edge, "\"world_width\": 4000", "max_grade", 1) > 0.08);
}

static void growth_stops_at_max_edges(void **state) {
    const int limits[] = {1, 2, 7, 150, 2001};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        TestJob *job = road_run("\"max_edges\": %d", limits[i]);
        assert_between(road_figure(job, "edges"), MAX(limits[i] - 1, 1), limits[i]);
        assert_true(test_warned(job, "max_edges_reached"));
        test_job_free(job);
    }
    TestJob *job = road_run("\"max_edges\": 100000");
    assert_false(test_warned(job, "max_edges_reached"));
    test_job_free(job);
}

static void a_world_with_no_room_is_empty_in_every_format(void **state) {
    const char *const worlds[] = {"\"world_width\": 1",
                                  "\"water_bodies_map\": {\"polygons\": [], \"invert\": true}",
                                  ("\"blockades_map\": {\"polygons\": [], \"invert\": true}, " ONE_TOWN)};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        TestJob *job = road_run("\"buildings\": true, %s", worlds[i]);
        assert_true(road_figure(job, "nodes") == 0 && test_warned(job, "no_room"));
        const Format *format;
        for (size_t index = 0; (format = type_format(job->request.type, index)); index++) {
            SinkMemory bytes =
                test_write(job, format->name, params_find(format->options, "width") ? "width=64" : NULL);
            assert_true(bytes.size > 40);
            free(bytes.bytes);
        }
        test_job_free(job);
    }
}

static void settings_with_no_effect_are_pointed_out(void **state) {
    TestJob *job = road_run("\"world_width\": 900, \"elevation_range\": [0, 9], " RIVER);
    assert_true(test_warned(job, "map_outside_bounds") && test_warned(job, "elevation_range_unused"));
    test_job_free(job);
}

static void faults_name_their_cause(void **state) {
    const char *const cases[][2] = {
        {"\"spawn_points\": [[1, 2], [6000, 2]]", "outside the world"},
        {"\"spawn_points\": [[1]]", "[x, y]"},
        {"\"bounds\": [10, 50, 9, 51]", "west less than east"},
        {"\"bounds\": [0, 0, 90, 80]", "world_width"},
        {"\"elevation_range\": [1]", "[black, white]"},
        {"\"min_sampling_ray_length\": 500, \"max_sampling_ray_length\": 100", "max_sampling_ray_length"},
        {"\"water_bodies_map\": {\"polygons\": [[[0, 0], [1, 1]]]}", "three points"},
        {"\"water_bodies_map\": {\"polygons\": [], \"invert\": 1}", "true or false"},
        {"\"water_bodies_map\": {\"polygons\": [], \"invret\": true}", "no key but"},
        {"\"water_bodies_map\": {\"type\": \"Topology\", \"objects\": {}}", "TopoJSON"},
        {"\"water_bodies_map\": \"data:,hello\"", "not PNG, JPEG, TIFF"},
        {"\"water_bodies_map\": {\"type\": \"Point\", \"coordinates\": [1, 2]}", "no polygons"},
        {"\"water_bodies_map\": {\"type\": \"Polygon\", \"coordinates\": [[[5e5, 0], [6e5, 0], [5e5, 9]]]}",
         "coordinate system"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestJob *job = test_try(1, "{\"type\": \"road\", \"params\": {%s}}", cases[i][0]);
        assert_true(job->refused);
        if (!strstr(job->problem.detail, cases[i][1]))
            fail_msg("%s", job->problem.detail);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_picks_the_city),
        cmocka_unit_test(the_world_has_the_size_asked_for),
        cmocka_unit_test(highways_start_at_the_spawn_points),
        cmocka_unit_test(spawn_points_are_found_at_the_peaks),
        cmocka_unit_test(highway_lengths_and_limits),
        cmocka_unit_test(highways_make_for_people_that_their_rays_find),
        cmocka_unit_test(weak_goals_start_no_branches),
        cmocka_unit_test(a_reached_goal_is_replaced),
        cmocka_unit_test(goal_deviation_limits_turning),
        cmocka_unit_test(street_length_sets_the_size_of_blocks),
        cmocka_unit_test(street_limits),
        cmocka_unit_test(small_cells_get_no_streets),
        cmocka_unit_test(snapping_joins_roads_at_junctions),
        cmocka_unit_test(no_edge_is_shorter_than_the_least_length),
        cmocka_unit_test(roads_turn_at_obstacles),
        cmocka_unit_test(bridges_span_what_their_limit_allows),
        cmocka_unit_test(grades_are_kept),
        cmocka_unit_test(growth_stops_at_max_edges),
        cmocka_unit_test(a_world_with_no_room_is_empty_in_every_format),
        cmocka_unit_test(settings_with_no_effect_are_pointed_out),
        cmocka_unit_test(faults_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
