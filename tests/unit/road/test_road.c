// Properties of whole cities. road_run checks the graph's invariants on every one.
#include "engine/road/params.h"
#include "kernels/math/random.h"
#include "tests/unit/road/road_checks.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const patterns[] = {"mixed", "natural", "raster", "radial"};

static void the_digest_is_pinned(void **state) {
    test_digest_is("ee60050b74d1b675c6a22012fcb6b6f0",
                   "{\"type\": \"road\", \"params\": {\"seed\": 7, \"buildings\": true}}");
}

static double either(uint64_t seed, int item, double usual, double low, double high) {
    double chance = random_unit(seed, (uint64_t)item);
    return chance < 0.5   ? usual
           : chance < 0.6 ? low
           : chance < 0.7 ? high
                          : math_mix(low, high, random_unit(seed, item + 100));
}

static uint8_t lakes(double x, double y) {
    return sin(17 * x + 3 * sin(9 * y)) * sin(13 * y) > 0.6 ? 255 : 0;
}

static uint8_t specks(double x, double y) {
    return random_unit(math_to_bits(x), math_to_bits(y)) < 0.004 ? 255 : 0;
}

static uint8_t hills(double x, double y) {
    return (uint8_t)(127 + 127 * sin(7 * x) * cos(5 * y));
}

static void any_settings_give_a_sound_graph(void **state) {
    char maps[1024];
    snprintf(maps, sizeof maps,
             ", \"water_bodies_map\": %s, \"blockades_map\": %s, \"elevation_map\": %s, "
             "\"radial_pattern_map\": %s",
             road_map(300, 200, lakes), road_map(257, 311, specks), road_map(64, 64, hills),
             road_map(8, 8, hills));
    const char *cases = getenv("SPRAWL_TEST_CASES");
    for (uint64_t seed = 0; seed < (cases ? strtoul(cases, NULL, 10) : 100); seed++)
        test_job_free(road_run(
            "\"seed\": %d, \"pattern\": \"%s\", \"world_width\": %g, \"world_height\": %g, "
            "\"street_length\": %g,"
            " \"highway_length\": %g, \"highway_branching_distance\": %g, \"snap_radius\": %g, "
            "\"min_road_length\": %g,"
            " \"max_obstacle_deviation_angle\": %g, \"max_bridge_length\": %g, \"max_grade\": %g, "
            "\"sampling_arc\": %g,"
            " \"max_highway_goal_deviation\": %g, \"street_branching_delay\": %d, \"max_edges\": %d%s",
            (int)seed, patterns[seed % 4], either(seed, 0, 2500, 1, 4000), either(seed, 1, 2000, 30, 3000),
            either(seed, 2, 100, 10, 300), either(seed, 3, 80, 10, 600), either(seed, 4, 800, 50, 1500),
            either(seed, 5, 25, 0, 200), either(seed, 6, 12, 1, 60), either(seed, 7, 70, 0, 180),
            either(seed, 8, 400, 0, 3000), either(seed, 9, 0.15, 0.001, 0.5), either(seed, 10, 60, 0, 360),
            either(seed, 11, 12, 0, 90), (int)either(seed, 12, 2, 0, 20),
            (int)either(seed, 13, 5000, 1, 3000), seed % 3 ? maps : ""));
}

static void each_parameter_at_its_limits_ends(void **state) {
    FOR_EACH_PARAM (param, job_type_find("road")->params) {
        if (!param_has_range(param) || strncmp(param->name, "world_", 6) == 0 ||
            strcmp(param->name, "max_edges") == 0)
            continue;
        const char *format = "\"world_width\": 1500, \"max_edges\": 3000, \"%s\": %.17g";
        test_job_free(road_run(format, param->name, param->minimum));
        test_job_free(road_run(format, param->name, param->maximum));
    }
    test_job_free(road_run("\"world_width\": 500000, \"world_height\": 1"));
    test_job_free(road_run("\"world_width\": 40, \"world_height\": 60000"));
}

// Each of ten seeds must have each figure in its range. Prints the means.
static void check_figures(const char *params, const char *const *names, const double (*ranges)[2]) {
    const char *const shown[] = {"mean_degree",         "dead_end_share",    "four_way_share",
                                 "mean_segment_length", "orientation_order", "median_block_area"};
    double sums[COUNT_OF(shown)] = {0};
    for (int seed = 0; seed < 10; seed++) {
        TestJob *job = road_run("\"seed\": %d, %s", seed, params);
        City city = city_of(job->result);
        assert_true(road_largest_component_share(&city) >= 0.95);
        assert_true(road_figure(job, "sharpest_junction") >= 25);
        for (int i = 0; names[i]; i++)
            assert_between(road_figure(job, names[i]), ranges[i][0], ranges[i][1]);
        for (size_t i = 0; i < COUNT_OF(shown); i++)
            sums[i] += road_figure(job, shown[i]);
        test_job_free(job);
    }
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        print_message("%s %.3g%s", shown[i], sums[i] / 10, i + 1 < COUNT_OF(shown) ? ", " : "\n");
}

static void raster_is_a_grid(void **state) {
    check_figures("\"pattern\": \"raster\"", (const char *[]){"orientation_order", "four_way_share", NULL},
                  (const double[][2]){{0.6, 1}, {0.4, 1}});
}

static void natural_is_organic(void **state) {
    check_figures("\"pattern\": \"natural\"",
                  (const char *[]){"orientation_order", "dead_end_share", "four_way_share", NULL},
                  (const double[][2]){{0, 0.2}, {0.08, 0.3}, {0, 0.3}});
}

static void check_like_a_real_city(const char *params) {
    check_figures(params, (const char *[]){"mean_degree", "mean_segment_length", "median_block_area", NULL},
                  (const double[][2]){{2.8, 3.4}, {80, 140}, {4000, 15000}});
}

static void mixed_is_like_a_real_city(void **state) {
    check_like_a_real_city("\"pattern\": \"mixed\"");
}

static void porto_alegre_is_like_a_real_city(void **state) {
    check_like_a_real_city(road_scene("porto_alegre"));
}

static void monaco_holds_together(void **state) {
    check_figures(road_scene("monaco"), (const char *[]){"edges", NULL}, (const double[][2]){{300, 2000}});
    TestJob *job = road_run("%s, \"elevation_map\": {\"path\": \"%s\"}, \"elevation_range\": [0, 765]",
                            road_scene("monaco"), test_shared("scenes/monaco/elevation.png"));
    assert_true(road_figure(job, "edges") > 200);
    test_job_free(job);
}

// Recounts the junctions from the edges alone.
static void the_summary_agrees_with_the_graph(void **state) {
    TestJob *job = road_run("\"seed\": 3");
    City city = city_of(job->result);
    int *degrees = calloc(city.node_count, sizeof *degrees);
    double length = 0, junctions = 0, ends = 0, dead_ends = 0, four_ways = 0, smaller = 0;
    for (uint32_t half = 0; half < 2 * city.edge_count; half++) {
        degrees[city.ends[half]]++;
        length += city_edge_length(&city, half / 2) / 2;
    }
    for (size_t node = 0; node < city.node_count; node++) {
        junctions += degrees[node] != 2;
        ends += degrees[node] != 2 ? degrees[node] : 0;
        dead_ends += degrees[node] == 1;
        four_ways += degrees[node] == 4;
    }
    for (size_t block = 0; block < city.block_count; block++)
        smaller += city.block_areas[block] < road_figure(job, "median_block_area");
    assert_float_equal(road_figure(job, "total_length") / length, 1, 1e-5);
    assert_float_equal(road_figure(job, "mean_degree"), ends / junctions, 1e-4);
    assert_float_equal(road_figure(job, "dead_end_share"), dead_ends / junctions, 1e-4);
    assert_float_equal(road_figure(job, "four_way_share"), four_ways / junctions, 1e-4);
    assert_float_equal(road_figure(job, "mean_segment_length"), 2 * length / ends, 0.01);
    assert_float_equal(smaller, city.block_count / 2.0, 2);
    free(degrees);
    test_job_free(job);
}

static double enclosing_area(const double *corners, uint32_t count, double degrees, double *stretch) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * (size_t)count; i++) {
        double angle = (degrees + 90 * (double)(i % 2)) * MATH_DEGREE;
        double along = corners[i / 2 * 2] * cos(angle) + corners[i / 2 * 2 + 1] * sin(angle);
        low[i % 2] = fmin(low[i % 2], along);
        high[i % 2] = fmax(high[i % 2], along);
    }
    *stretch = (high[0] - low[0]) / (high[1] - low[1]);
    return (high[0] - low[0]) * (high[1] - low[1]);
}

static void a_cells_axis_gives_its_smallest_rectangle(void **state) {
    TestJob *job = road_run("\"world_width\": 8000, \"max_street_derivation\": 0");
    City city = city_of(job->result);
    assert_true(city.cell_outlines.count > 20);
    for (size_t cell = 0; cell < city.cell_outlines.count; cell++) {
        uint32_t count;
        const double *corners = polygon_corners(&city.cell_outlines, cell, &count);
        double stretch, own = enclosing_area(corners, count, city.cells[cell].axis, &stretch);
        assert_true(stretch > 0.9999 && city.cells[cell].area >= city.block_areas[cell] - 1e-3);
        for (int degrees = 0; degrees < 90; degrees++)
            assert_true(own <= 1.0001 * enclosing_area(corners, count, degrees, &stretch));
    }
    test_job_free(job);
}

static uint8_t moat(double x, double y) {
    return fabs(hypot(x - 0.5, y - 0.5) - 0.2) < 0.03 ? 255 : 0;
}

static void a_town_on_an_island_is_a_hole_in_the_block_around_it(void **state) {
    TestJob *job = road_run("\"water_bodies_map\": %s, \"max_bridge_length\": 0, \"spawn_points\": [[2500, "
                            "2500], [600, 2500], [4400, 2500]]",
                            road_map(500, 500, moat));
    City city = city_of(job->result);
    size_t largest = 0;
    for (size_t block = 0; block < city.block_count; block++)
        largest = city.block_areas[block] > city.block_areas[largest] ? block : largest;
    assert_int_equal(road_figure(job, "components"), 2);
    assert_true(city.block_starts[largest + 1] - city.block_starts[largest] >= 2);
    test_job_free(job);
}

static void a_world_of_44_km_is_never_coarsened(void **state) {
    size_t pixels[2];
    for (int i = 0; i < 2; i++) {
        TestJob *job =
            test_run(2, "{\"type\": \"road\", \"params\": {\"world_width\": 44000, \"max_edges\": %d}}",
                     i ? ROAD_MAX_EDGES : 100);
        pixels[i] = array_bytes(result_find(job->result, "water"));
        test_job_free(job);
    }
    assert_int_equal(pixels[0], pixels[1]);
}

static void a_sparse_world_is_as_large_as_its_roads_need(void **state) {
    const size_t most_pixels = 2010000; // the limit, and a row and a column for rounding
    TestJob *job =
        test_run(2, "{\"type\": \"road\", \"params\": {\"world_width\": 500000, \"max_edges\": 5000}}");
    assert_in_range(result_rows(job->result, "edges"), 4990, 5000);
    assert_in_range(array_bytes(result_find(job->result, "water")), most_pixels / 2, most_pixels);
    assert_in_range(job->run.computing.host_peak, 0, 50 << 20);
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_digest_is_pinned),
        cmocka_unit_test(a_world_of_44_km_is_never_coarsened),
        cmocka_unit_test(a_sparse_world_is_as_large_as_its_roads_need),
        cmocka_unit_test(any_settings_give_a_sound_graph),
        cmocka_unit_test(each_parameter_at_its_limits_ends),
        cmocka_unit_test(raster_is_a_grid),
        cmocka_unit_test(natural_is_organic),
        cmocka_unit_test(mixed_is_like_a_real_city),
        cmocka_unit_test(porto_alegre_is_like_a_real_city),
        cmocka_unit_test(monaco_holds_together),
        cmocka_unit_test(the_summary_agrees_with_the_graph),
        cmocka_unit_test(a_cells_axis_gives_its_smallest_rectangle),
        cmocka_unit_test(a_town_on_an_island_is_a_hole_in_the_block_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
