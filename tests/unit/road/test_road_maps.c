// What each map does to a city, and that every way of giving one means the same.
#include "tests/unit/road/road_checks.h"

#include <glob.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#define FLAT "\"population_density_map\": {\"polygons\": [], \"invert\": true}"

static uint8_t white(double x, double y) {
    return 255;
}

static uint8_t west(double x, double y) {
    return x < 0.5 ? 255 : 0;
}

static uint8_t east(double x, double y) {
    return x < 0.5 ? 0 : 255;
}

static uint8_t north(double x, double y) {
    return y < 0.5 ? 0 : 255;
}

static uint8_t rising_eastward(double x, double y) {
    return (uint8_t)(256 * x);
}

static uint8_t thin_wall(double x, double y) {
    return (int)(1000 * x) - 200 == (int)(1000 * y) / 2 ? 128 : 127;
}

// The share of the streets' length between two lines of longitude that `lies_well`.
static double street_share(const City *city, double from_x, double to_x,
                           bool (*lies_well)(const double *at, Vec direction)) {
    double well = 0, all = 0;
    for (uint32_t edge = 0; edge < city->edge_count; edge++) {
        const double *at = city_tail(city, 2 * edge);
        double length = at[0] >= from_x && at[0] < to_x ? city_edge_length(city, edge) : 0;
        all += length;
        well += lies_well(at, city_direction(city, 2 * edge)) ? length : 0;
    }
    return well / all;
}

static bool is_square_to(Vec direction, double angle) {
    return fabs(sin(2 * (atan2f(direction.y, direction.x) - angle))) < sin(12 * MATH_DEGREE);
}

static double grid_angle;

static bool follows_grid(const double *at, Vec direction) {
    return is_square_to(direction, grid_angle);
}

static bool follows_rings(const double *at, Vec direction) {
    return is_square_to(direction, atan2(at[1] - 2500, at[0] - 2500));
}

static double best_grid_share(const City *city, double from_x, double to_x) {
    double best = 0;
    for (int degrees = 0; degrees < 90; degrees += 2) {
        grid_angle = degrees * MATH_DEGREE;
        best = fmax(best, street_share(city, from_x, to_x, follows_grid));
    }
    return best;
}

static void pattern_maps_decide_where_they_are_white(void **state) {
    TestJob *job =
        road_run(FLAT ", \"raster_pattern_map\": %s, \"natural_pattern_map\": %s, \"pattern\": \"radial\"",
                 road_map(2, 2, west), road_map(2, 2, east));
    City city = city_of(job->result);
    assert_between(best_grid_share(&city, 0, 2300), 0.75, 1);
    assert_between(best_grid_share(&city, 2700, 5000), 0, 0.35);
    test_job_free(job);

    job = road_run(FLAT
                   ", \"radial_pattern_map\": %s, \"pattern\": \"natural\", \"spawn_points\": [[2500, 2500]]",
                   road_map(2, 2, west));
    city = city_of(job->result);
    assert_between(street_share(&city, 0, 2300, follows_rings), 0.75, 1);
    assert_between(street_share(&city, 2700, 5000, follows_rings), 0, 0.4);
    test_job_free(job);
}

static void overlapping_patterns_blend(void **state) {
    const char *all = road_map(1, 1, white);
    TestJob *job = road_run(FLAT ", \"raster_pattern_map\": %s, \"natural_pattern_map\": %s", all, all);
    City city = city_of(job->result);
    assert_between(best_grid_share(&city, 0, 5000), 0.35, 0.8);
    test_job_free(job);
}

// Zones differ in their pattern too, so it takes a few cities to see it.
static void blocks_are_smaller_where_people_are_dense(void **state) {
    const int seeds = 4;
    double blocks[5] = {0}, country = 0;
    for (int seed = 0; seed < seeds; seed++) {
        TestJob *job = road_run("\"seed\": %d, \"population_density_map\": %s", seed,
                                road_map(256, 256, rising_eastward));
        City city = city_of(job->result);
        for (size_t block = 0; block < city.block_count; block++) {
            double x = city.positions[3 * city.ring_nodes[city.ring_starts[city.block_starts[block]]]];
            blocks[(int)fmin(x / 1000, 4)]++;
            country += x < 60;
        }
        test_job_free(job);
    }
    assert_true(1.3 * blocks[0] < blocks[1] && 1.1 * blocks[1] < blocks[3]);
    assert_true(country < 3 * seeds);
}

static void a_maps_top_is_north_and_invert_flips_it(void **state) {
    char inverted[160];
    snprintf(inverted, sizeof inverted, "{\"invert\": true, %s", road_map(4, 2, north) + 1);
    const char *maps[] = {road_map(4, 2, north), inverted};
    for (int flipped = 0; flipped < 2; flipped++) {
        TestJob *job = road_run("\"water_bodies_map\": %s", maps[flipped]);
        City city = city_of(job->result);
        assert_true(city.height == 2500 && city.node_count > 500);
        for (size_t node = 0; node < city.node_count; node++)
            assert_int_equal(city.positions[3 * node + 1] > 1250, flipped);
        test_job_free(job);
    }
}

static void thin_walls_hold(void **state) {
    const char *walls[] = {road_map(1000, 1000, thin_wall),
                           "{\"polygons\": [[[1000, 0], [1000.1, 0], [3500.1, 5000], [3500, 5000]]]}"};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        TestJob *job = road_run(FLAT ", \"blockades_map\": %s, \"spawn_points\": [[500, 3000]]", walls[i]);
        City city = city_of(job->result);
        assert_true(city.node_count > 1000);
        for (size_t node = 0; node < city.node_count; node++)
            assert_true(city.positions[3 * node] < 1000 + city.positions[3 * node + 1] / 2);
        test_job_free(job);
    }
}

// A road is cut or filled only where the ground would make it too steep.
static void gentle_ground_gives_every_node_its_height(void **state) {
    TestJob *job =
        road_run(FLAT ", \"world_width\": 2560, \"elevation_map\": %s, \"elevation_range\": [-20, 235]",
                 road_map(256, 256, rising_eastward));
    City city = city_of(job->result);
    assert_true(city.node_count > 500); // on a slope of 0.1
    for (const double *node = city.positions; node < city.positions + 3 * city.node_count; node += 3)
        assert_float_equal(node[2], -20 + 0.1 * (CLAMP(node[0], 5, 2555) - 5), 0.021);
    test_job_free(job);
}

static void a_steep_slope_is_cut_and_filled_by_six_metres_at_most(void **state) {
    TestJob *job = road_run(FLAT ", \"world_width\": 2560, \"elevation_map\": %s, \"elevation_range\": [-20, "
                                 "490], \"max_grade\": 0.12",
                            road_map(256, 256, rising_eastward));
    City city = city_of(job->result);
    assert_true(city.node_count > 500); // on a slope of 0.2
    size_t on_ground = 0;
    for (const double *node = city.positions; node < city.positions + 3 * city.node_count; node += 3) {
        double earthwork = fabs(node[2] - (-20 + 0.2 * (CLAMP(node[0], 5, 2555) - 5)));
        assert_between(earthwork, 0, 6.011);
        on_ground += earthwork < 0.011;
    }
    assert_between((double)on_ground / (double)city.node_count, 0.3, 1);
    test_job_free(job);
}

static void a_highway_follows_the_coast(void **state) {
    TestJob *job = road_run(FLAT ", \"water_bodies_map\": %s", road_map(2, 2, west));
    City city = city_of(job->result);
    double along_shore = 0;
    for (uint32_t edge = 0; edge < city.edge_count; edge++)
        if (city.flags[edge] & EDGE_HIGHWAY && city_tail(&city, 2 * edge)[0] < 2620 &&
            city_tail(&city, 2 * edge + 1)[0] < 2620)
            along_shore += city_tail(&city, 2 * edge + 1)[1] - city_tail(&city, 2 * edge)[1];
    assert_between(along_shore, 4000, 5200);
    test_job_free(job);
}

static const uint8_t *water_of(const TestJob *job) {
    return result_data(job->result, "water");
}

static uint8_t water_at(const TestJob *job, float x, float y) {
    City city = city_of(job->result);
    return raster_byte(&city.ground.maps[MAP_WATER], vec(x, y));
}

static void polygons_fill_as_a_union(void **state) {
    TestJob *job = road_run("\"world_width\": 1000, \"water_bodies_map\": {\"polygons\": [[[-50, 100], [600, "
                            "100], [600, 400], [-50, 400]],"
                            " [[400, 300], [400, 900], [2000, 900], [2000, 300]]]}");
    assert_true(water_at(job, 1, 200) && water_at(job, 500, 350) && water_at(job, 999, 800));
    assert_false(water_at(job, 602, 298) || water_at(job, 398, 402) || water_at(job, 500, 950));
    test_job_free(job);
}

static void geojson_is_placed_by_its_coordinates(void **state) {
    const char *lake = "\xef\xbb\xbf{\"features\": [{\"geometry\": {\"coordinates\": [[[10, 60], [10.04, "
                       "60], [10.04, 60.01], [10, 60.01], [10, 60]],\r\n"
                       "[[10.01, 60.002], [10.02, 60.002], [10.02, 60.008], [10.01, 60.008], [10.01, "
                       "60.002]]], \"type\": \"Polygon\"},"
                       " \"properties\": {\"type\": 1, \"coordinates\": \"x\"}, \"type\": \"Feature\"}], "
                       "\"type\": \"FeatureCollection\"}";
    TestJob *job = road_run("\"water_bodies_map\": {\"path\": \"%s\"}", test_file(lake, strlen(lake)));
    // At 60 degrees north a degree of longitude is 55,800 m, and one of latitude 111,412 m.
    assert_float_equal(road_param(job, "world_width"), 2232, 1);
    assert_float_equal(road_param(job, "world_height"), 1114.1, 1);
    assert_true(water_at(job, 500, 550) && water_at(job, 1150, 550) && !water_at(job, 800, 550));
    test_job_free(job);

    job = road_run("\"bounds\": [9.96, 60, 10.04, 60.01], \"water_bodies_map\": {\"path\": \"%s\"}",
                   test_file(lake, strlen(lake)));
    assert_true(!water_at(job, 2200, 550) && water_at(job, 2260, 550));
    test_job_free(job);
}

// libpng's simple reader applies gamma, so only black, white and transparent pixels are compared.
static void compare_with_libpng(const char *path, const TestJob *job) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    bool is_deep = image.format & PNG_FORMAT_FLAG_LINEAR;
    image.format = PNG_FORMAT_RGBA;
    uint8_t *rgba = malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, rgba, 0, NULL));
    assert_int_equal(result_rows(job->result, "water"), image.height);
    for (size_t i = 0; i < (size_t)image.width * image.height && !is_deep; i++) {
        const uint8_t *pixel = rgba + 4 * i;
        bool is_pure = (pixel[0] == 0 || pixel[0] == 255) && pixel[1] == pixel[0] && pixel[2] == pixel[0];
        if (pixel[3] == 0 || is_pure) // gamma moves neither black nor white, though it rounds others to them
            assert_float_equal(water_of(job)[i], pixel[0] * pixel[3] / 255.0, pixel[3] == 0 ? 0.01 : 8);
    }
    free(rgba);
}

static void every_valid_png_is_a_map(void **state) {
    char pattern[512];
    snprintf(pattern, sizeof pattern, "%s/*.png", test_shared("pngsuite"));
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        TestJob *job =
            road_run("\"world_width\": 300, \"water_bodies_map\": {\"path\": \"%s\"}", found.gl_pathv[i]);
        compare_with_libpng(found.gl_pathv[i], job);
        test_job_free(job);
    }
    assert_true(found.gl_pathc > 150);
    globfree(&found);
}

static const char *png_of(uint32_t format, const void *pixels, const void *palette, size_t cut) {
    uint8_t file[4096];
    size_t size = sizeof file;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = 4,
                       .height = 1,
                       .format = format,
                       .colormap_entries = palette ? 4 : 0};
    assert_true(png_image_write_to_memory(&image, file, &size, 0, pixels, 0, palette));
    return test_file(file, size - cut);
}

static void depth_palette_and_transparency_do_not_change_a_map(void **state) {
    const uint8_t grey[] = {0, 127, 128, 255};
    const char *files[] = {
        png_of(PNG_FORMAT_GRAY, grey, NULL, 0),
        png_of(PNG_FORMAT_LINEAR_Y, (uint16_t[]){0, 32767, 32768, 65535}, NULL, 0),
        png_of(PNG_FORMAT_RGB, (uint8_t[]){0, 0, 0, 127, 127, 127, 128, 128, 128, 255, 255, 255}, NULL, 0),
        png_of(PNG_FORMAT_GA, (uint8_t[]){255, 0, 255, 127, 128, 255, 255, 255}, NULL, 0),
        png_of(PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP, (uint8_t[]){3, 2, 1, 0},
               (uint8_t[]){255, 128, 127, 0}, 0),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        TestJob *job = road_run("\"world_width\": 400, \"water_bodies_map\": {\"path\": \"%s\"}", files[i]);
        assert_memory_equal(water_of(job), grey, sizeof grey);
        test_job_free(job);
    }
}

static void a_cut_off_png_is_named(void **state) {
    TestJob *job = test_try(1, "{\"type\": \"road\", \"params\": {\"blockades_map\": {\"path\": \"%s\"}}}",
                            png_of(PNG_FORMAT_GRAY, (uint8_t[]){1, 2, 3, 4}, NULL, 24));
    assert_null(job->result);
    assert_non_null(strstr(job->problem.detail, "blockades_map is a damaged PNG"));
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pattern_maps_decide_where_they_are_white),
        cmocka_unit_test(overlapping_patterns_blend),
        cmocka_unit_test(blocks_are_smaller_where_people_are_dense),
        cmocka_unit_test(a_maps_top_is_north_and_invert_flips_it),
        cmocka_unit_test(thin_walls_hold),
        cmocka_unit_test(gentle_ground_gives_every_node_its_height),
        cmocka_unit_test(a_steep_slope_is_cut_and_filled_by_six_metres_at_most),
        cmocka_unit_test(a_highway_follows_the_coast),
        cmocka_unit_test(polygons_fill_as_a_union),
        cmocka_unit_test(geojson_is_placed_by_its_coordinates),
        cmocka_unit_test(every_valid_png_is_a_map),
        cmocka_unit_test(depth_palette_and_transparency_do_not_change_a_map),
        cmocka_unit_test(a_cut_off_png_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
