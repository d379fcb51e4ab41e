// What each invented landscape is like, measured from the stored maps alone.
#include "tests/unit/road/road_checks.h"

#include <stdlib.h>

#define NO_ROADS "\"max_edges\": 1"

static const char *const kinds[] = {"coast", "river", "island", "lake", "valley", "plain"};

// The maps of a job, all read on the pixels of its water.
typedef struct {
    TestJob *job;
    City city;
    int width, height, count;
} Land;

static Land land_of(TestJob *job) {
    City city = city_of(job->result);
    const Raster *water = &city.ground.maps[MAP_WATER];
    return (Land){job, city, water->width, water->height, water->width * water->height};
}

static Land invent(const char *kind, int seed, int metres) {
    return land_of(
        road_run(NO_ROADS ", \"landscape\": \"%s\", \"seed\": %d, \"world_width\": %d", kind, seed, metres));
}

static Vec centre_of(const Land *land, int pixel) {
    return raster_pixel_centre(&land->city.ground.maps[MAP_WATER], (uint32_t)pixel);
}

static bool is_wet(const Land *land, int pixel) {
    return ground_is_wet(&land->city.ground, centre_of(land, pixel));
}

static bool is_wood(const Land *land, int pixel) {
    return raster_byte(&land->city.ground.maps[MAP_BLOCKADES], centre_of(land, pixel)) >= GROUND_SOLID;
}

static float height_of(const Land *land, int pixel) {
    return raster_smooth(&land->city.ground.maps[MAP_ELEVATION], centre_of(land, pixel), true);
}

static double grade_of(const Land *land, int pixel) {
    return vec_length(ground_slope(&land->city.ground, centre_of(land, pixel)));
}

// The pixel so many columns and rows away, or -1.
static int beside(const Land *land, int pixel, int columns, int rows) {
    int column = pixel % land->width + columns, row = pixel / land->width + rows;
    return column < 0 || row < 0 || column >= land->width || row >= land->height ? -1
                                                                                 : row * land->width + column;
}

static bool is_on_border(const Land *land, int pixel) {
    return beside(land, pixel, -1, -1) < 0 || beside(land, pixel, 1, 1) < 0;
}

// Whether it is in water so wide that it is no river, nor a meeting of rivers.
static bool is_in_open_water(const Land *land, int pixel) {
    const int reach = 7;
    for (int row = -reach; row <= reach; row++)
        for (int column = -reach; column <= reach; column++)
            if (beside(land, pixel, column, row) < 0 || !is_wet(land, beside(land, pixel, column, row)))
                return false;
    return true;
}

static double share_of(const Land *land, bool (*holds)(const Land *land, int pixel)) {
    double count = 0;
    for (int pixel = 0; pixel < land->count; pixel++)
        count += holds(land, pixel);
    return count / land->count;
}

// Numbers from 2 the groups of touching pixels that are 1 in `marks`, and returns the largest group's number.
static int number_groups(const Land *land, int *marks, int least_size, int *group_count) {
    int *stack = malloc(sizeof(int) * (size_t)land->count), number = 1, largest = 0, most = 0;
    *group_count = 0;
    for (int first = 0; first < land->count; first++) {
        if (marks[first] != 1)
            continue;
        int depth = 0, size = 0;
        marks[stack[depth++] = first] = ++number;
        for (; depth > 0; size++)
            for (int pixel = stack[--depth], way = 0; way < 9; way++) {
                int next = beside(land, pixel, way % 3 - 1, way / 3 - 1);
                if (next >= 0 && marks[next] == 1)
                    marks[stack[depth++] = next] = number;
            }
        *group_count += size >= least_size;
        largest = size > most ? number : largest;
        most = MAX(most, size);
    }
    free(stack);
    return largest;
}

// How deep the water would have to stand, anywhere, before it could leave the world by the way of other
// water.
static double deepest_hollow(const Land *land) {
    float *level = malloc(sizeof(float) * (size_t)land->count),
          *ground = malloc(sizeof(float) * (size_t)land->count);
    for (int pixel = 0; pixel < land->count; pixel++) {
        ground[pixel] = is_wet(land, pixel) ? height_of(land, pixel) : INFINITY;
        level[pixel] = is_on_border(land, pixel) || ground[pixel] == 0 ? ground[pixel] : INFINITY;
    }
    for (int sweep = 0, changes = 1; changes > 0; sweep++) {
        changes = 0;
        for (int turn = 0; turn < land->count; turn++) {
            int pixel = sweep % 2 ? land->count - 1 - turn : turn;
            for (int way = 0; way < 9 && level[pixel] > ground[pixel]; way++) {
                int next = beside(land, pixel, way % 3 - 1, way / 3 - 1);
                changes += next >= 0 && level[next] < level[pixel];
                level[pixel] = next < 0 ? level[pixel] : MIN(level[pixel], MAX(level[next], ground[pixel]));
            }
        }
    }
    double deepest = 0;
    for (int pixel = 0; pixel < land->count; pixel++)
        deepest = isfinite(level[pixel]) ? fmax(deepest, level[pixel] - ground[pixel]) : deepest;
    free(level);
    free(ground);
    return deepest;
}

static void rivers_run_downhill(void **state) {
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (int seed = 0; seed < 3; seed++) {
            Land land = invent(kinds[kind], seed, 10000);
            assert_between(deepest_hollow(&land), 0, 0.5);
            test_job_free(land.job);
        }
}

// The mean share of water among the pixels about those of a river that lie between two heights.
static double breadth_between(const Land *land, const int *marks, int river, double low, double high) {
    double wet = 0, all = 0;
    for (int pixel = 0; pixel < land->count; pixel++) {
        if (marks[pixel] != river || height_of(land, pixel) < low || height_of(land, pixel) >= high)
            continue;
        for (int way = 0; way < 49; way++, all++) {
            int next = beside(land, pixel, way % 7 - 3, way / 7 - 3);
            wet += next >= 0 && marks[next] == river;
        }
    }
    return wet / all;
}

static void rivers_branch_upstream_widen_downstream_and_lie_in_valleys(void **state) {
    for (int seed = 0; seed < 3; seed++) {
        Land land = invent(seed == 0 ? "valley" : "river", seed, 16000);
        int *marks = malloc(sizeof(int) * (size_t)land.count), branches;
        for (int pixel = 0; pixel < land.count; pixel++)
            marks[pixel] = is_wet(&land, pixel);
        int river = number_groups(&land, marks, 1, &branches);
        double mean = 0, count = 0, lower_than_banks = 0;
        for (int pixel = 0; pixel < land.count; pixel++) {
            if (marks[pixel] != river)
                continue;
            double banks = 0;
            for (int way = 0; way < 9; way++) {
                int next = beside(&land, pixel, 20 * (way % 3 - 1), 20 * (way / 3 - 1));
                banks += next < 0 ? 0 : height_of(&land, next) - height_of(&land, pixel);
            }
            lower_than_banks += banks > 0;
            mean += height_of(&land, pixel);
            count++;
        }
        mean /= count;
        assert_between(lower_than_banks / count, 0.97, 1);
        assert_between(breadth_between(&land, marks, river, 0, mean) /
                           breadth_between(&land, marks, river, mean, 1e4),
                       1.2, 5);
        for (int pixel = 0; pixel < land.count; pixel++)
            marks[pixel] = marks[pixel] == river && height_of(&land, pixel) > mean;
        number_groups(&land, marks, 20, &branches);
        assert_between(branches, 3, 40);
        assert_between(share_of(&land, is_in_open_water), 0, 0); // so a bridge spans them
        free(marks);
        test_job_free(land.job);
    }
}

// Checks that all open water has one height, and returns it.
static double still_level(const Land *land) {
    double level = NAN;
    for (int pixel = 0; pixel < land->count; pixel++) {
        if (!is_in_open_water(land, pixel))
            continue;
        level = isnan(level) ? height_of(land, pixel) : level;
        assert_between(height_of(land, pixel), level, level);
    }
    return level;
}

static double wet_share_of_border(const Land *land) {
    double wet = 0, all = 0;
    for (int pixel = 0; pixel < land->count; pixel++) {
        all += is_on_border(land, pixel);
        wet += is_on_border(land, pixel) && is_wet(land, pixel);
    }
    return wet / all;
}

static void the_sea_and_lakes_are_level_and_lie_as_their_names_say(void **state) {
    for (int seed = 0; seed < 6; seed++) {
        int metres = seed % 2 ? 5000 : 9000;
        Land coast = invent("coast", seed, metres), island = invent("island", seed, metres);
        Land lake = invent("lake", seed, metres);
        assert_true(still_level(&coast) == 0 && still_level(&island) == 0 && still_level(&lake) > 0);
        assert_between(wet_share_of_border(&coast), 0.15, 0.6);
        assert_between(share_of(&coast, is_wet), 0.08, 0.45);
        assert_between(wet_share_of_border(&island), 1, 1);
        assert_between(share_of(&island, is_wet), 0.35, 0.7);
        assert_between(wet_share_of_border(&lake), 0, 0.08);
        assert_between(share_of(&lake, is_wet), 0.04, 0.25);
        test_job_free(coast.job);
        test_job_free(island.job);
        test_job_free(lake.job);
    }
}

static bool is_steep(const Land *land, int pixel) {
    return grade_of(land, pixel) > 0.15;
}

static bool is_sloping(const Land *land, int pixel) {
    return grade_of(land, pixel) > 0.01;
}

static void a_valley_is_steep_a_plain_rolls_and_a_river_parts_the_land(void **state) {
    for (int seed = 0; seed < 6; seed++) {
        Land valley = invent("valley", seed, 9000), plain = invent("plain", seed, 9000);
        Land river = invent("river", seed, 5000);
        assert_between(share_of(&valley, is_steep), 0.08, 0.55);
        assert_between(share_of(&plain, is_steep), 0, 0.01);
        assert_between(share_of(&plain, is_sloping), 0.4, 1);
        int *marks = malloc(sizeof(int) * (size_t)river.count), banks;
        for (int pixel = 0; pixel < river.count; pixel++)
            marks[pixel] = !is_wet(&river, pixel);
        number_groups(&river, marks, river.count / 10, &banks);
        assert_between(banks, 2, 6);
        free(marks);
        test_job_free(valley.job);
        test_job_free(plain.job);
        test_job_free(river.job);
    }
}

static void the_main_river_runs_past_the_middle_of_the_world(void **state) {
    for (int seed = 0; seed < 24; seed++) {
        Land land = invent(seed % 2 ? "valley" : "river", seed, 7000);
        int *marks = malloc(sizeof(int) * (size_t)land.count), rivers;
        for (int pixel = 0; pixel < land.count; pixel++)
            marks[pixel] = is_wet(&land, pixel);
        int river = number_groups(&land, marks, 1, &rivers);
        float nearest = INFINITY;
        for (int pixel = 0; pixel < land.count; pixel++)
            if (marks[pixel] == river)
                nearest = fminf(nearest, vec_length(vec_sub(centre_of(&land, pixel), vec(3500, 3500))));
        assert_between(nearest, 0, 1500);
        free(marks);
        test_job_free(land.job);
    }
}

static void woods_take_a_quarter_of_the_country_favour_slopes_and_wall_in_no_place(void **state) {
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        Land land = invent(kinds[kind], (int)kind, 16000);
        double counts[2] = {0}, grades[2] = {0}, people_in_woods = 0;
        int *marks = malloc(sizeof(int) * (size_t)land.count), groups;
        for (int pixel = 0; pixel < land.count; pixel++) {
            bool wood = is_wood(&land, pixel),
                 is_built = ground_density(&land.city.ground, centre_of(&land, pixel)) > 0;
            assert_false(wood && is_wet(&land, pixel));
            marks[pixel] = !wood;
            people_in_woods += wood && is_built;
            counts[wood] += !is_wet(&land, pixel) && !is_built;
            grades[wood] += !is_wet(&land, pixel) && !is_built ? grade_of(&land, pixel) : 0;
        }
        assert_between(counts[1] / (counts[0] + counts[1]), 0.17, 0.34);
        assert_between(grades[1] / counts[1] / (grades[0] / counts[0]), 1.2, 4);
        assert_between(people_in_woods / counts[1], 0, 0.002);
        int open = number_groups(&land, marks, 1, &groups);
        for (size_t place = 0; place < land.city.spawn_point_count; place++) {
            const double *at = land.city.spawn_points + 2 * place;
            assert_int_equal(
                marks[raster_index(&land.city.ground.maps[MAP_WATER], vec((float)at[0], (float)at[1]))],
                open);
        }
        free(marks);
        test_job_free(land.job);
    }
}

// The share of the pixels that are water or built up in either land, at which the two differ.
static double difference(const Land *one, const Land *other) {
    double differing = 0, count = 0;
    for (int pixel = 0; pixel < one->count; pixel += 7, count++) {
        Vec point = centre_of(one, pixel);
        differing += is_wet(one, pixel) != is_wet(other, pixel) ||
                     fabsf(ground_density(&one->city.ground, point) -
                           ground_density(&other->city.ground, point)) > 0.1;
    }
    return differing / count;
}

static void twenty_seeds_are_twenty_places(void **state) {
    Land lands[20];
    int islands = 0, inland = 0;
    for (int seed = 0; seed < 20; seed++) {
        lands[seed] = land_of(road_run(NO_ROADS ", \"seed\": %d", seed));
        islands += wet_share_of_border(&lands[seed]) == 1;
        inland += wet_share_of_border(&lands[seed]) < 0.1;
        for (int other = 0; other < seed; other++)
            assert_between(difference(&lands[seed], &lands[other]), 0.2, 1);
    }
    assert_true(islands > 0 && inland > 5 && islands + inland < 20);
    for (int seed = 0; seed < 20; seed++)
        test_job_free(lands[seed].job);
}

static uint8_t pond(double x, double y) {
    return hypot(x - 0.25, y - 0.7) < 0.12 ? 255 : 0;
}

static uint8_t thin_wall(double x, double y) {
    return (int)(1000 * x) == 600 ? 128 : 127;
}

static void given_water_and_blockades_add_to_a_landscapes_own(void **state) {
    Land alone = invent("coast", 1, 5000);
    Land both = land_of(road_run(
        NO_ROADS ", \"landscape\": \"coast\", \"seed\": 1, \"water_bodies_map\": %s, \"blockades_map\": %s",
        road_map(40, 40, pond), road_map(1000, 1000, thin_wall)));
    for (int pixel = 0; pixel < both.count; pixel++) {
        Vec point = centre_of(&both, pixel);
        bool is_pond = pond((floorf(point.x / 125) + 0.5) / 40, (floorf(point.y / 125) + 0.5) / 40);
        assert_true(is_wet(&both, pixel) || !(is_pond || is_in_open_water(&alone, pixel)));
        assert_true(raster_byte(&both.city.ground.maps[MAP_BLOCKADES], vec(3002.5F, point.y)) >=
                    GROUND_SOLID);
    }
    assert_between(share_of(&both, is_wet) - share_of(&alone, is_wet), 0.01, 0.07);
    assert_between(share_of(&both, is_wood), 0.015, 0.2);
    assert_true(still_level(&both) == 0);
    test_job_free(alone.job);
    test_job_free(both.job);
}

static void invented_hills_leave_given_water_level(void **state) {
    Land land = land_of(
        road_run(NO_ROADS ", \"landscape\": \"valley\", \"water_bodies_map\": %s", road_map(160, 160, pond)));
    assert_between(still_level(&land), 0, 200);
    assert_between(share_of(&land, is_steep), 0.05, 0.6);
    test_job_free(land.job);
}

static uint8_t gorge(double x, double y) {
    return (uint8_t)(300 * fabs(y - 0.3) + 40 * x);
}

static void invented_rivers_follow_a_given_elevation(void **state) {
    Land land = land_of(
        road_run(NO_ROADS ", \"landscape\": \"river\", \"elevation_map\": %s", road_map(100, 100, gorge)));
    assert_int_equal(result_rows(land.job->result, "elevation"), 100);
    double wet = 0, in_gorge = 0;
    for (int pixel = 0; pixel < land.count; pixel++) {
        wet += is_wet(&land, pixel);
        in_gorge += is_wet(&land, pixel) && fabsf(centre_of(&land, pixel).y - 1500) < 600;
    }
    assert_between(in_gorge / wet, 0.6, 1);
    test_job_free(land.job);
}

static void beside_maps_nothing_but_people_is_invented_unless_a_landscape_is_named(void **state) {
    TestJob *job = road_run(NO_ROADS ", \"water_bodies_map\": %s", road_map(40, 40, pond));
    assert_int_equal(result_rows(job->result, "water"), 40);
    assert_non_null(result_find(job->result, "population"));
    assert_true(!result_find(job->result, "elevation") && !result_find(job->result, "blockades"));
    test_job_free(job);
}

static void worlds_of_any_size_and_shape_get_sound_ground(void **state) {
    const int sizes[][2] = {{1, 1}, {40, 3}, {600, 600}, {1, 100000}, {60000, 300}, {500000, 40}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (size_t size = 0; size < COUNT_OF(sizes); size++) {
            Land land = land_of(road_run(NO_ROADS
                                         ", \"landscape\": \"%s\", \"world_width\": %d, \"world_height\": %d",
                                         kinds[kind], sizes[size][0], sizes[size][1]));
            for (int pixel = 0; pixel < land.count; pixel++)
                assert_between(height_of(&land, pixel), 0, 4000);
            assert_between(share_of(&land, is_wet), 0, 0.75);
            test_job_free(land.job);
        }
}

static void the_ground_is_the_same_on_a_card(void **state) {
    TestJob *job =
        road_run(NO_ROADS ", \"landscape\": \"lake\", \"world_width\": 14000, \"urban_share\": 0.5");
    road_assert_same_on_a_card(job);
    test_job_free(job);

    const char *const names[] = {
        [MAP_POPULATION] = "population_density_map", [MAP_WATER] = "water_bodies_map"};
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        job =
            road_run(NO_ROADS ", \"landscape\": \"river\", \"%s\": %s", names[kind], road_map(40, 40, pond));
        road_assert_same_on_a_card(job);
        test_job_free(job);
    }
}

static void an_unknown_landscape_is_refused_with_the_choices(void **state) {
    TestJob *job = test_try(1, "{\"type\": \"road\", \"params\": {\"landscape\": \"desert\"}}");
    assert_null(job->result);
    assert_true(strstr(job->problem.detail, "landscape") && strstr(job->problem.detail, "valley"));
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivers_run_downhill),
        cmocka_unit_test(rivers_branch_upstream_widen_downstream_and_lie_in_valleys),
        cmocka_unit_test(the_sea_and_lakes_are_level_and_lie_as_their_names_say),
        cmocka_unit_test(a_valley_is_steep_a_plain_rolls_and_a_river_parts_the_land),
        cmocka_unit_test(the_main_river_runs_past_the_middle_of_the_world),
        cmocka_unit_test(woods_take_a_quarter_of_the_country_favour_slopes_and_wall_in_no_place),
        cmocka_unit_test(twenty_seeds_are_twenty_places),
        cmocka_unit_test(given_water_and_blockades_add_to_a_landscapes_own),
        cmocka_unit_test(invented_hills_leave_given_water_level),
        cmocka_unit_test(invented_rivers_follow_a_given_elevation),
        cmocka_unit_test(beside_maps_nothing_but_people_is_invented_unless_a_landscape_is_named),
        cmocka_unit_test(worlds_of_any_size_and_shape_get_sound_ground),
        cmocka_unit_test(the_ground_is_the_same_on_a_card),
        cmocka_unit_test(an_unknown_landscape_is_refused_with_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
