// Where the places are and how many people they have, measured from the stored arrays alone.
#include "tests/unit/road/road_checks.h"

#define NO_ROADS "\"max_edges\": 1"
#define WHITE_PEOPLE 25000e-6 // on a square metre

static const uint32_t *people_of(const TestJob *job) {
    return result_data(job->result, "place_populations");
}

static Vec place_at(const City *city, size_t place) {
    return vec((float)city->spawn_points[2 * place], (float)city->spawn_points[2 * place + 1]);
}

typedef struct {
    double dry, built, empty; // square metres
    double people;
} Census;

static Census take_census(const City *city) {
    const Raster *map = &city->ground.maps[MAP_POPULATION];
    double pixel = city->width * city->height / map->width / map->height;
    Census census = {0};
    for (uint32_t index = 0; index < (uint32_t)(map->width * map->height); index++) {
        Vec point = raster_pixel_centre(map, index);
        if (ground_is_wet(&city->ground, point))
            continue;
        double density = ground_density(&city->ground, point);
        census.dry += pixel;
        census.built += density > 0.05 ? pixel : 0;
        census.empty += density == 0 ? pixel : 0;
        census.people += density * pixel * WHITE_PEOPLE;
    }
    return census;
}

// By least squares, on the logarithms of rank and population.
static double zipf_exponent(const uint32_t *people, size_t count) {
    double x = 0, y = 0, xx = 0, xy = 0, n = (double)count;
    for (size_t place = 0; place < count; place++) {
        double rank = log((double)place + 1), size = log(people[place]);
        x += rank;
        y += size;
        xx += rank * rank;
        xy += rank * size;
    }
    return -(n * xy - x * y) / (n * xx - x * x);
}

static void check_places(const TestJob *job, double least_gap) {
    City city = city_of(job->result);
    assert_int_equal(result_rows(job->result, "place_populations"), city.spawn_point_count);
    for (size_t place = 0; place < city.spawn_point_count; place++) {
        const double *at = city.spawn_points + 2 * place;
        assert_false(road_segment_is_on(&city, MAP_WATER, at, at) ||
                     road_segment_is_on(&city, MAP_BLOCKADES, at, at));
        assert_true(place == 0 || people_of(job)[place] <= people_of(job)[place - 1]);
        assert_true(ground_density(&city.ground, place_at(&city, place)) > 0.05);
        for (size_t other = 0; other < place; other++)
            assert_between(vec_length(vec_sub(place_at(&city, place), place_at(&city, other))), least_gap,
                           1e6);
    }
}

static void a_region_is_mostly_country_with_places_by_zipfs_law(void **state) {
    const char *const kinds[] = {"coast", "valley"};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        // So many edges are allowed that the world is not sparse, but few grow.
        TestJob *job =
            road_run("\"world_width\": 60000, \"landscape\": \"%s\", \"seed\": %zu, \"max_edges\": 40000,"
                     " \"max_highway_derivation\": 1, \"max_street_derivation\": 0",
                     kinds[kind], kind);
        City city = city_of(job->result);
        Census census = take_census(&city);
        check_places(job, 600);
        assert_between(zipf_exponent(people_of(job), city.spawn_point_count), 0.8, 1.3);
        assert_between(zipf_exponent(people_of(job), 50), 0.8, 1.3);
        assert_between((double)city.spawn_point_count / (census.dry / 1e6), 0.4, 0.6);
        assert_between(census.empty / census.dry, 0.9, 0.96);
        double counted = 0;
        for (size_t place = 0; place < city.spawn_point_count; place++)
            counted += people_of(job)[place];
        assert_between(counted / census.people, 0.99, 1.01);
        assert_between(ground_density(&city.ground, place_at(&city, 0)), 0.8, 1);
        assert_between(ground_density(&city.ground, place_at(&city, city.spawn_point_count / 2)), 0.1, 0.2);
        test_job_free(job);
    }
}

static void a_default_world_is_one_city(void **state) {
    for (int seed = 0; seed < 12; seed++) {
        TestJob *job = road_run(NO_ROADS ", \"seed\": %d", seed);
        City city = city_of(job->result);
        Census census = take_census(&city);
        check_places(job, 600);
        assert_between(census.built / census.dry, 0.6, 0.9);
        assert_between(people_of(job)[0] / census.people, 0.97, 1.001);
        assert_between(people_of(job)[0], 80000, 400000);
        test_job_free(job);
    }
}

static void urban_share_is_the_share_of_dry_land_that_is_built(void **state) {
    const double shares[] = {0.01, 0.03, 0.2, 0.6, 1};
    for (size_t i = 0; i < COUNT_OF(shares); i++)
        for (int metres = 3000; metres < 20000; metres *= 5) {
            TestJob *job = road_run(NO_ROADS ", \"seed\": %zu, \"world_width\": %d, \"urban_share\": %g", i,
                                    metres, shares[i]);
            City city = city_of(job->result);
            Census census = take_census(&city);
            check_places(job, 600);
            assert_between(census.built / census.dry / shares[i], 0.9, 1.1);
            test_job_free(job);
        }
}

static void country_has_many_villages_on_the_flatter_ground(void **state) {
    for (int seed = 0; seed < 3; seed++) {
        TestJob *job = road_run(
            NO_ROADS ", \"seed\": %d, \"world_width\": 9000, \"world_height\": 8300, \"urban_share\": 0.03,"
                     " \"landscape\": \"valley\"",
            seed);
        City city = city_of(job->result);
        assert_between(city.spawn_point_count, 28, 45);
        assert_between(people_of(job)[0], 800, 4000);
        double at_places = 0, anywhere = 0;
        for (size_t place = 0; place < city.spawn_point_count; place++)
            at_places += vec_length(ground_slope(&city.ground, place_at(&city, place))) /
                         (double)city.spawn_point_count;
        for (int row = 0; row < 80; row++)
            for (int column = 0; column < 90; column++)
                anywhere +=
                    vec_length(ground_slope(&city.ground, vec(100.0F * (float)column, 100.0F * (float)row))) /
                    (80 * 90);
        assert_between(at_places / anywhere, 0, 0.5);
        test_job_free(job);
    }
}

// On a world of 10 km: a town, and three villages of which one is in the town's own tile.
static const struct {
    double x, y, radius, shade;
} clusters[] = {{3000, 3000, 800, 200}, {8000, 8000, 400, 60}, {4300, 4000, 250, 50}, {8500, 1500, 150, 40}};

static uint8_t clustered(double x, double y) {
    for (size_t i = 0; i < COUNT_OF(clusters); i++)
        if (hypot(1e4 * x - clusters[i].x, 1e4 * y - clusters[i].y) < clusters[i].radius)
            return (uint8_t)clusters[i].shade;
    return 0;
}

static void check_cluster(const TestJob *job, size_t place, size_t cluster) {
    City city = city_of(job->result);
    Vec at = place_at(&city, place);
    double radius = clusters[cluster].radius;
    assert_between(hypot(at.x - clusters[cluster].x, at.y - clusters[cluster].y), 0, radius);
    assert_between(people_of(job)[place] /
                       (MATH_PI * radius * radius * clusters[cluster].shade / 255 * WHITE_PEOPLE),
                   0.8, 1.2);
}

static void each_cluster_of_a_given_population_is_a_place_with_its_people(void **state) {
    TestJob *job = road_run(NO_ROADS ", \"world_width\": 10000, \"population_density_map\": %s",
                            road_map(400, 400, clustered));
    assert_int_equal(result_rows(job->result, "spawn_points"), COUNT_OF(clusters));
    for (size_t place = 0; place < COUNT_OF(clusters); place++)
        check_cluster(job, place, place);
    assert_false(test_warned(job, "urban_share_unused"));
    test_job_free(job);
}

static void spawn_points_keep_their_order_and_get_the_people_about_them(void **state) {
    TestJob *job =
        road_run(NO_ROADS ", \"world_width\": 10000, \"population_density_map\": %s, \"urban_share\": 0.5,"
                          " \"spawn_points\": [[8000, 8000], [4300, 4000], [3000, 3000]]",
                 road_map(400, 400, clustered));
    check_cluster(job, 0, 1);
    check_cluster(job, 2, 0);
    assert_true(test_warned(job, "urban_share_unused"));
    test_job_free(job);
}

static void invented_people_live_about_spawn_points(void **state) {
    TestJob *job =
        road_run(NO_ROADS ", \"world_width\": 12000, \"landscape\": \"plain\", \"urban_share\": 0.05,"
                          " \"spawn_points\": [[2000, 2000], [10000, 9000]]");
    City city = city_of(job->result);
    assert_int_equal(city.spawn_point_count, 2);
    const Raster *map = &city.ground.maps[MAP_POPULATION];
    for (uint32_t index = 0; index < (uint32_t)(map->width * map->height); index++) {
        Vec point = raster_pixel_centre(map, index);
        float nearest = fminf(vec_length(vec_sub(point, place_at(&city, 0))),
                              vec_length(vec_sub(point, place_at(&city, 1))));
        assert_true(ground_density(&city.ground, point) > 0 ? nearest < 2500 : nearest > 400);
    }
    test_job_free(job);
}

static uint8_t west(double x, double y) {
    return x < 0.5 ? 255 : 0;
}

static uint8_t north(double x, double y) {
    return y < 0.5 ? 0 : 255;
}

static void places_are_invented_on_the_open_part_of_given_ground(void **state) {
    TestJob *job =
        road_run(NO_ROADS ", \"world_width\": 16000, \"water_bodies_map\": %s, \"blockades_map\": %s",
                 road_map(2, 2, west), road_map(2, 2, north));
    check_places(job, 600);
    assert_between(result_rows(job->result, "spawn_points"), 20, 40);
    test_job_free(job);
}

static void an_urban_share_out_of_range_is_refused(void **state) {
    const char *const values[] = {"0", "1.5", "\"most\""};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        TestJob *job = test_try(1, "{\"type\": \"road\", \"params\": {\"urban_share\": %s}}", values[i]);
        assert_true(job->refused && strstr(job->problem.detail, "urban_share"));
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_is_mostly_country_with_places_by_zipfs_law),
        cmocka_unit_test(a_default_world_is_one_city),
        cmocka_unit_test(urban_share_is_the_share_of_dry_land_that_is_built),
        cmocka_unit_test(country_has_many_villages_on_the_flatter_ground),
        cmocka_unit_test(each_cluster_of_a_given_population_is_a_place_with_its_people),
        cmocka_unit_test(spawn_points_keep_their_order_and_get_the_people_about_them),
        cmocka_unit_test(invented_people_live_about_spawn_points),
        cmocka_unit_test(places_are_invented_on_the_open_part_of_given_ground),
        cmocka_unit_test(an_urban_share_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
