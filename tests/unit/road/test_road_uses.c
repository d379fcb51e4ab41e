// Land use and what is built on it, judged from the arrays against the places and the ground.
#include "tests/unit/road/road_checks.h"

#include <stdlib.h>

#define CITY "\"landscape\": \"plain\", \"world_width\": 6000, \"urban_share\": 0.8"

static void block_middle(const City *city, size_t block, double middle[2]) {
    uint32_t ring = city->block_starts[block], start = city->ring_starts[ring],
             end = city->ring_starts[ring + 1];
    middle[0] = middle[1] = 0;
    for (uint32_t corner = start; corner < end; corner++)
        for (int axis = 0; axis < 2; axis++)
            middle[axis] += city->positions[3 * (size_t)city->ring_nodes[corner] + axis] / (end - start);
}

static double to_place(const City *city, size_t place, const double *point) {
    return hypot(point[0] - city->spawn_points[2 * place], point[1] - city->spawn_points[2 * place + 1]);
}

static size_t nearest_place(const City *city, const double *point) {
    size_t nearest = 0;
    for (size_t place = 1; place < city->spawn_point_count; place++)
        nearest = to_place(city, place, point) < to_place(city, nearest, point) ? place : nearest;
    return nearest;
}

static size_t nearest_block(const double *middles, size_t count, size_t block) {
    size_t nearest = block;
    double least = INFINITY;
    for (size_t other = 0; other < count; other++) {
        double distance =
            hypot(middles[2 * other] - middles[2 * block], middles[2 * other + 1] - middles[2 * block + 1]);
        if (other != block && distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

typedef struct {
    double blocks, like_their_neighbour, remoteness;
} UseTally;

static void tally_uses(const City *city, UseTally *tallies) {
    double *middles = malloc(2 * sizeof(double) * city->block_count);
    for (size_t block = 0; block < city->block_count; block++)
        block_middle(city, block, middles + 2 * block);
    for (size_t block = 0; block < city->block_count; block++) {
        UseTally *tally = &tallies[city->block_uses[block]];
        size_t place = nearest_place(city, middles + 2 * block);
        tally->blocks++;
        tally->like_their_neighbour +=
            city->block_uses[nearest_block(middles, city->block_count, block)] == city->block_uses[block];
        tally->remoteness +=
            to_place(city, place, middles + 2 * block) / sqrt(city->place_populations[place]);
    }
    free(middles);
}

// Uses that were scattered at random would be like their neighbours only as often as their shares.
static void uses_form_districts(void **state) {
    UseTally uses[USE_COUNT] = {0};
    double blocks = 0;
    for (int seed = 0; seed < 4; seed++) {
        TestJob *job = test_run(2, "{\"type\": \"road\", \"params\": {\"seed\": %d, " CITY "}}", seed);
        City city = city_of(job->result);
        tally_uses(&city, uses);
        blocks += (double)city.block_count;
        test_job_free(job);
    }
    const UseTally *shops = &uses[USE_COMMERCIAL], *works = &uses[USE_INDUSTRIAL];
    assert_between(uses[USE_RESIDENTIAL].blocks / blocks, 0.6, 0.88);
    assert_between(shops->blocks / blocks, 0.04, 0.2);
    assert_between(works->blocks / blocks, 0.015, 0.12);
    assert_between(uses[USE_PARK].blocks / blocks, 0.015, 0.12);
    assert_between(uses[USE_CIVIC].blocks / blocks, 0.005, 0.04);
    assert_between(shops->like_their_neighbour / shops->blocks, 0.55, 1);
    assert_between(works->like_their_neighbour / works->blocks, 0.55, 1);
    assert_between(shops->remoteness / shops->blocks / (works->remoteness / works->blocks), 0, 0.65);
}

static const double *first_corner(const City *city, size_t building) {
    return city->buildings.corners + 2 * (size_t)city->buildings.starts[building];
}

static double footprint_area(const City *city, size_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&city->buildings, building, &count);
    double area = 0;
    for (size_t i = 0, j = count - 1; i < count; j = i++)
        area += (corners[2 * j] - corners[2 * i]) * (corners[2 * j + 1] + corners[2 * i + 1]) / 2;
    return area;
}

static LandUse use_of_its_block(const City *city, size_t building) {
    return city->block_uses[city->lot_blocks[city->building_lots[building]]];
}

static void a_city_has_towers_in_its_centre_and_sheds_in_its_works(void **state) {
    TestJob *job = test_run(2, "{\"type\": \"road\", \"params\": {\"buildings\": true, " CITY "}}");
    City city = city_of(job->result);
    double towers = 0, counts[USE_COUNT] = {0}, areas[USE_COUNT] = {0};
    for (size_t i = 0; i < city.buildings.count; i++) {
        LandUse use = city.building_uses[i];
        counts[use]++;
        areas[use] += footprint_area(&city, i);
        assert_int_not_equal(use_of_its_block(&city, i), USE_PARK);
        assert_int_equal(use == USE_INDUSTRIAL, use_of_its_block(&city, i) == USE_INDUSTRIAL);
        if (use == USE_INDUSTRIAL)
            assert_true(city.building_levels[i] == 1 && city.building_heights[i] <= 12);
        else
            assert_between(city.building_heights[i] / city.building_levels[i], 3, 4.5);
        if (city.building_heights[i] < 50)
            continue;
        size_t place = nearest_place(&city, first_corner(&city, i));
        assert_true(use == USE_COMMERCIAL && city.place_populations[place] >= CITY_PEOPLE);
        assert_between(to_place(&city, place, first_corner(&city, i)), 0, 900);
        towers++;
    }
    assert_between(towers, 10, 0.02 * (double)city.buildings.count);
    assert_between(areas[USE_INDUSTRIAL] / counts[USE_INDUSTRIAL] /
                       (areas[USE_RESIDENTIAL] / counts[USE_RESIDENTIAL]),
                   3, 20);
    test_job_free(job);
}

static void villages_have_houses_among_fields(void **state) {
    TestJob *job =
        test_run(2, "{\"type\": \"road\", \"params\": {\"landscape\": \"plain\", \"world_width\": 10000, "
                    "\"urban_share\": 0.03, \"buildings\": true}}");
    City city = city_of(job->result);
    double country = 0, all = 0, houses = 0, on_farmland = 0, on_farms = 0;
    for (size_t block = 0; block < city.block_count; block++) {
        all += city.block_areas[block];
        country += city.block_areas[block] *
                   (city.block_uses[block] == USE_FARMLAND || city.block_uses[block] == USE_FOREST);
    }
    for (size_t i = 0; i < city.buildings.count; i++) {
        assert_between(city.building_heights[i], 3, 15);
        houses += city.building_uses[i] == USE_RESIDENTIAL && city.building_levels[i] <= 2 &&
                  footprint_area(&city, i) < 250;
        on_farmland += use_of_its_block(&city, i) == USE_FARMLAND;
        on_farms +=
            to_place(&city, nearest_place(&city, first_corner(&city, i)), first_corner(&city, i)) > 600;
    }
    assert_between(on_farms, 10, 0.3 * (double)city.buildings.count);
    assert_between(country / all, 0.85, 1);
    assert_between(houses / (double)city.buildings.count, 0.8, 1);
    assert_between(on_farmland / (double)city.buildings.count, 0.2, 1);
    test_job_free(job);
}

static uint8_t one_white_village(double x, double y) {
    return hypot(x - 0.5, y - 0.5) < 0.065 ? 255 : 0;
}

// A user's map is white where it is densest, however few live there.
static void a_white_village_has_no_towers(void **state) {
    TestJob *job = road_run("\"world_width\": 3000, \"buildings\": true, \"population_density_map\": %s",
                            road_map(200, 200, one_white_village));
    City city = city_of(job->result);
    assert_true(city.buildings.count > 20);
    for (size_t i = 0; i < city.buildings.count; i++)
        assert_between(city.building_heights[i], 3, 12);
    test_job_free(job);
}

static void the_height_limit_only_lowers_buildings(void **state) {
    const char *const request = "{\"type\": \"road\", \"params\": {\"world_width\": 3000, \"buildings\": "
                                "true, \"max_building_height\": %s}}";
    const char *const limits[] = {"3", "8.5", "20"};
    TestJob *free_job = test_run(2, request, "null");
    City unlimited = city_of(free_job->result);
    for (size_t at = 0; at < COUNT_OF(limits); at++) {
        TestJob *job = test_run(2, request, limits[at]);
        City city = city_of(job->result);
        double limit = strtod(limits[at], NULL), lowered = 0;
        assert_int_equal(city.buildings.count, unlimited.buildings.count);
        for (size_t i = 0; i < city.buildings.count; i++) {
            double height = city.building_heights[i], wish = unlimited.building_heights[i];
            assert_true(wish <= limit ? height == wish : height <= limit && height > limit - 4);
            assert_between(city.building_levels[i], 1, height / 3);
            lowered += wish > limit;
        }
        assert_true(lowered > 0);
        test_job_free(job);
    }
    test_job_free(free_job);
}

static void the_height_range_just_holds_the_ground_and_the_roads(void **state) {
    TestJob *job =
        test_run(2, "{\"type\": \"road\", \"params\": {\"landscape\": \"valley\", \"world_width\": 3000}}");
    City city = city_of(job->result);
    const Raster *map = &city.ground.maps[MAP_ELEVATION];
    size_t pixels = (size_t)map->width * (size_t)map->height;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < pixels + city.node_count; i++) {
        double height = i < pixels ? ((const float *)map->pixels)[i] : city.positions[3 * (i - pixels) + 2];
        low = fmin(low, height);
        high = fmax(high, height);
    }
    const json_t *range = json_object_get(job->summary, "height_range");
    assert_between(low - json_number_value(json_array_get(range, 0)), 0, 0.01);
    assert_between(json_number_value(json_array_get(range, 1)) - high, 0, 0.01);
    test_job_free(job);
}

static void uses_and_buildings_are_the_same_on_a_card(void **state) {
    TestJob *job = road_run("\"world_width\": 3500, \"buildings\": true");
    road_assert_same_on_a_card(job);
    test_job_free(job);
}

static void formats_keep_to_their_memory(void **state) {
    TestJob *job = test_run(2, "{\"type\": \"road\", \"params\": {\"world_width\": 12000}}");
    test_format_memory_suffices(job, "json", "");
    test_format_memory_suffices(job, "osm", "");
    test_format_memory_suffices(job, "geojson", "");
    test_format_memory_suffices(job, "geojson", "layers=roads,water,land,places");
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uses_form_districts),
        cmocka_unit_test(a_city_has_towers_in_its_centre_and_sheds_in_its_works),
        cmocka_unit_test(villages_have_houses_among_fields),
        cmocka_unit_test(a_white_village_has_no_towers),
        cmocka_unit_test(the_height_limit_only_lowers_buildings),
        cmocka_unit_test(the_height_range_just_holds_the_ground_and_the_roads),
        cmocka_unit_test(uses_and_buildings_are_the_same_on_a_card),
        cmocka_unit_test(formats_keep_to_their_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
