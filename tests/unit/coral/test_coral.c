// Growth: the invariants of a colony, its statistics, and the effect of each parameter.
#include "tests/unit/support.h"

#include "kernels/coral/field.h"
#include "kernels/math/random.h"

#include <stdio.h>
#include <stdlib.h>

#define CORAL(params) "{\"type\": \"coral\", \"params\": {" params "}}"

static const Site *sites_of(const TestJob *job) {
    return result_data(job->result, "positions");
}

static size_t count_of(const TestJob *job) {
    return result_rows(job->result, "positions");
}

static double figure(const TestJob *job, const char *name) {
    return json_number_value(json_object_get(job->summary, name));
}

// `end` is 0 for the least and 1 for the greatest.
static int bound(const TestJob *job, int end, int axis) {
    return (int)json_integer_value(
        json_array_get(json_array_get(json_object_get(job->summary, "bounds"), end), axis));
}

static int compare_sites(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Site));
}

// How many boxes of side 2^level hold a particle, counted from the colony's least corner.
static size_t count_boxes(const TestJob *job, int level) {
    size_t count = count_of(job), boxes = 1;
    Site *cells = malloc(count * sizeof *cells), low = {bound(job, 0, 0), bound(job, 0, 1), bound(job, 0, 2)};
    for (size_t i = 0; i < count; i++) {
        Site site = sites_of(job)[i];
        cells[i] = site_shifted((Site){site.x - low.x, site.y - low.y, site.z - low.z}, level);
    }
    qsort(cells, count, sizeof *cells, compare_sites);
    for (size_t i = 1; i < count; i++)
        boxes += !site_equal(cells[i], cells[i - 1]);
    free(cells);
    return boxes;
}

static double gyration(const Site *sites, size_t count) {
    double x = 0, y = 0, z = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        x += sites[i].x;
        y += sites[i].y;
        z += sites[i].z;
        squares += (double)site_distance_squared(sites[i], (Site){0});
    }
    return sqrt(squares / n - (x * x + y * y + z * z) / (n * n));
}

static void assert_sound(const TestJob *job, size_t seeds) {
    const Site *sites = sites_of(job);
    const int32_t *parents = result_data(job->result, "parents"),
                  *coordinates = result_data(job->result, "positions");
    size_t count = count_of(job);
    for (size_t i = 0; i < count; i++) {
        if (i < seeds) {
            assert_int_equal(parents[i], -1);
            continue;
        }
        assert_in_range(parents[i], 0, i - 1);
        assert_int_equal(site_distance_squared(sites[i], sites[parents[i]]), 1);
    }
    assert_int_equal(count_boxes(job, 0), count);
    for (int axis = 0; axis < 3; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (size_t i = 0; i < count; i++) {
            low = MIN(low, coordinates[3 * i + axis]);
            high = MAX(high, coordinates[3 * i + axis]);
        }
        assert_int_equal(bound(job, 0, axis), low);
        assert_int_equal(bound(job, 1, axis), high);
    }
    assert_float_equal(figure(job, "radius_of_gyration"), gyration(sites, count), 1e-3);
    assert_int_equal((size_t)figure(job, "particles"), count);
}

static TestJob *grow(const char *params, size_t particles, size_t seeds) {
    TestJob *job = test_run(1, CORAL("\"particles\": %zu, %s"), particles, params);
    assert_int_equal(count_of(job), particles);
    assert_int_equal(job->run.warnings.count, 0);
    assert_sound(job, seeds);
    return job;
}

static double grown_radius(const char *params, size_t particles) {
    TestJob *job = grow(params, particles, 1);
    double radius = figure(job, "radius_of_gyration");
    test_job_free(job);
    return radius;
}

static void every_setting_grows_a_sound_colony(void **state) {
    const char *forms[] = {"classic",  "branching", "table",       "fan",   "massive", "column",
                           "staghorn", "brain",     "cauliflower", "plate", "reef"};
    for (uint64_t trial = 0; trial < 5 * COUNT_OF(forms); trial++) {
        size_t seeds = trial % 4 == 3 ? 1 + random_hash(trial, 0) % 40 : 1;
        size_t particles = seeds + random_hash(trial, 1) % (trial < COUNT_OF(forms) ? 5 : 1500);
        char params[256];
        snprintf(params, sizeof params,
                 "\"seed\": %d, \"form\": \"%s\", \"seeds\": %zu, \"sticking_probability\": %g, \"drift\": "
                 "[%g, 0, 0]",
                 (int)trial, forms[trial % COUNT_OF(forms)], seeds, 0.1 + 0.9 * random_unit(trial, 2),
                 trial % 5 == 0 ? 0.2 * random_signed(trial, 3) : 0);
        test_job_free(grow(params, particles, seeds));
    }
}

static void the_digest_is_pinned(void **state) {
    const char *cases[][2] = {
        {CORAL("\"particles\": 12000, \"seed\": 3"), "7a6f65f556c9a5f99e31c60a51913fee"},
        {CORAL("\"particles\": 3000, \"form\": \"column\", \"drift\": [0.05, -0.02, 0]"),
         "c25981891e6680fd1814fd09de571750"},
        {CORAL("\"particles\": 3000, \"form\": \"fan\""), "46cc54a53053bc98f7c6f15cb309bac1"},
        {CORAL("\"particles\": 3000, \"form\": \"reef\", \"seeds\": 9"), "3a14be9a7c1fb238cf5538fd547d0698"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        test_digest_is(cases[i][1], "%s", cases[i][0]);
}

static void a_small_colony_is_the_start_of_a_larger_one(void **state) {
    TestJob *small = grow("\"seed\": 5", 1234, 1), *large = grow("\"seed\": 5", 7000, 1);
    assert_memory_equal(sites_of(small), sites_of(large), 1234 * sizeof(Site));
    assert_memory_equal(result_data(small->result, "parents"), result_data(large->result, "parents"),
                        1234 * sizeof(int32_t));
    test_job_free(small);
    test_job_free(large);
}

enum {
    PLAIN_SIDE = 128,
    PLAIN_PARTICLES = 600
};

static Site on_sphere(Site centre, double radius, uint64_t bits) {
    double y = random_signed(bits, 0), turn = MATH_TAU * random_unit(bits, 1),
           ring = radius * sqrt(1 - y * y);
    return (Site){centre.x + math_round(ring * cos(turn)), centre.y + math_round(radius * y),
                  centre.z + math_round(ring * sin(turn))};
}

static Site beside(Site site, uint64_t face) {
    return (Site){site.x + (face == 0) - (face == 1), site.y + (face == 2) - (face == 3),
                  site.z + (face == 4) - (face == 5)};
}

static size_t plain_index(Site site) {
    const int half = PLAIN_SIDE / 2;
    return ((size_t)(site.x + half) * PLAIN_SIDE + site.y + half) * PLAIN_SIDE + site.z + half;
}

// The textbook: one walker, one lattice step at a time. It jumps only well outside the colony's sphere.
static double plain_radius(uint64_t seed) {
    bool *touches = calloc((size_t)PLAIN_SIDE * PLAIN_SIDE * PLAIN_SIDE, 1);
    Site sites[PLAIN_PARTICLES], at = {0};
    uint64_t draws = random_mix(seed + 1);
    double reach = 0;
    for (int count = 0; count < PLAIN_PARTICLES; count++) {
        sites[count] = at;
        reach = fmax(reach, sqrt((double)site_distance_squared(at, (Site){0})));
        assert_true(reach + 8 < PLAIN_SIDE / 2.0);
        for (int face = 0; face < 6; face++)
            touches[plain_index(beside(at, face))] = true;
        at = on_sphere((Site){0}, reach + 4, random_mix(draws++));
        for (;;) {
            double out = sqrt((double)site_distance_squared(at, (Site){0}));
            if (out > 30 * (reach + 4))
                at = on_sphere((Site){0}, reach + 4, random_mix(draws++));
            else if (out > reach + 6)
                at = on_sphere(at, out - reach - 2, random_mix(draws++));
            else if (!touches[plain_index(at)])
                at = beside(at, random_mix(draws++) % 6);
            else
                break;
        }
    }
    free(touches);
    return gyration(sites, PLAIN_PARTICLES);
}

static double mean_radius(int particles, int seeds) {
    double sum = 0;
    for (int seed = 0; seed < seeds; seed++) {
        TestJob *job = test_run(1, CORAL("\"particles\": %d, \"seed\": %d"), particles, seed);
        sum += figure(job, "radius_of_gyration");
        test_job_free(job);
    }
    return sum / seeds;
}

// One colony's radius varies by 4%, so these means have a standard error of 0.7% between them.
static void it_agrees_with_one_plain_walker(void **state) {
    const int seeds = 70;
    double plain = 0;
    for (int seed = 0; seed < seeds; seed++)
        plain += plain_radius(seed) / seeds;
    assert_float_equal(mean_radius(PLAIN_PARTICLES, seeds), plain, 0.02 * plain);
}

static void ten_thousand_particles_have_the_radius_of_dla(void **state) {
    assert_float_equal(mean_radius(10000, 30), 26.6, 0.02 * 26.6);
}

static void the_dimension_is_the_slope_of_the_box_counts(void **state) {
    TestJob *job = grow("\"seed\": 1", 20000, 1);
    // Sides 4, 8 and 16 are fitted, and the slope through three even steps is that of the outer two.
    assert_true(count_boxes(job, 4) >= 60 && count_boxes(job, 5) < 60);
    double slope = log2((double)count_boxes(job, 2) / (double)count_boxes(job, 4)) / 2;
    assert_float_equal(figure(job, "fractal_dimension"), slope, 1e-6);
    test_job_free(job);
}

static void low_sticking_and_a_small_launch_sphere_are_denser(void **state) {
    double usual = grown_radius("\"seed\": 0", 1500),
           sticky = grown_radius("\"sticking_probability\": 0.1", 1500);
    assert_true(sticky < 0.85 * usual);
    assert_true(grown_radius("\"sticking_probability\": 0.001", 1500) < 0.85 * sticky);
    double wide = grown_radius("\"spawn_radius\": 12", 1500);
    assert_true(wide < 0.9 * usual && grown_radius("\"spawn_radius\": 2", 1500) < 0.9 * wide);
    assert_float_equal(grown_radius("\"spawn_distance\": 1e6", 1500), usual, 0.15 * usual);
}

static void a_colony_grows_into_the_current_and_stays_on_its_floor(void **state) {
    TestJob *job = grow("\"drift\": [0.3, 0, 0], \"substrate\": true", 2000, 1);
    assert_true(-bound(job, 0, 0) > 3 * bound(job, 1, 0));
    assert_int_equal(bound(job, 0, 1), 0);
    test_job_free(job);
    job = grow("\"seeds\": [[0, -7, 0]], \"substrate\": true, \"drift\": [0, -0.3, 0]", 2000, 1);
    assert_int_equal(bound(job, 0, 1), -7);
    test_job_free(job);
}

static void far_seeds_grow_alike(void **state) {
    TestJob *job = grow("\"seeds\": [[-4096, 4096, 0], [4096, -4096, 4096]]", 4000, 2);
    assert_true(site_equal(sites_of(job)[1], (Site){4096, -4096, 4096}));
    size_t west = 0;
    for (size_t i = 0; i < 4000; i++)
        west += sites_of(job)[i].x < 0;
    assert_in_range(west, 1400, 2600);
    test_job_free(job);
}

// So many lone seeds outgrow the first table of bricks several times.
static void the_field_is_enlarged_as_it_fills(void **state) {
    char params[8192] = "\"seeds\": [";
    for (int i = 0; i < 300; i++)
        snprintf(params + strlen(params), sizeof params - strlen(params), "[%d,%d,%d]%c", i % 7 * 600,
                 i / 7 % 7 * 600, i / 49 * 600, i < 299 ? ',' : ']');
    test_job_free(grow(params, 5000, 300));
}

static void forms_have_their_proportions(void **state) {
    TestJob *fan = grow("\"form\": \"fan\"", 4000, 1), *table = grow("\"form\": \"table\"", 4000, 1);
    TestJob *column = grow("\"form\": \"column\", \"seeds\": 1", 3000, 1);
    assert_true(bound(fan, 1, 1) > 4 * (bound(fan, 1, 2) - bound(fan, 0, 2)));
    assert_true(bound(column, 1, 1) > 1.5 * (bound(column, 1, 0) - bound(column, 0, 0)));
    size_t in_plate = 0;
    for (size_t i = 0; i < 4000; i++)
        in_plate += 2 * sites_of(table)[i].y > bound(table, 1, 1);
    assert_true(in_plate > 3600 && bound(table, 1, 0) - bound(table, 0, 0) > 2 * bound(table, 1, 1));
    test_job_free(fan);
    test_job_free(table);
    test_job_free(column);
}

// The share of the particles that have all six neighbours, which lie inside a solid.
static double share_buried(const TestJob *job) {
    size_t count = count_of(job), buried = 0;
    Site *sorted = memcpy(malloc(count * sizeof *sorted), sites_of(job), count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_sites);
    for (size_t i = 0; i < count; i++) {
        int neighbours = 0;
        for (uint64_t face = 0; face < 6; face++) {
            Site next = beside(sorted[i], face);
            neighbours += bsearch(&next, sorted, count, sizeof *sorted, compare_sites) != NULL;
        }
        buried += neighbours == 6;
    }
    free(sorted);
    return (double)buried / (double)count;
}

static void domes_are_solid_and_antlers_and_plates_are_thin(void **state) {
    const struct {
        const char *params;
        double least, most;
    } cases[] = {{"\"form\": \"brain\"", 0.65, 1},
                 {"\"form\": \"massive\"", 0.65, 1},
                 {"\"form\": \"staghorn\"", 0, 0.45},
                 {"\"form\": \"plate\"", 0, 0.45}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestJob *job = grow(cases[i].params, 10000, 1);
        double share = share_buried(job);
        if (share < cases[i].least || share > cases[i].most)
            fail_msg("%s has %.2f of its particles buried", cases[i].params, share);
        test_job_free(job);
    }
}

static void forms_without_walkers_heed_the_current_the_seeds_and_the_grid(void **state) {
    TestJob *job = grow("\"form\": \"column\", \"seeds\": 1, \"drift\": [0.1, 0, 0]", 3000, 1);
    assert_true(-bound(job, 0, 0) > 1.5 * bound(job, 1, 0));
    test_job_free(job);
    job = grow("\"form\": \"massive\", \"seeds\": [[-4096, 7, 0], [4096, 9, 4096]]", 3000, 2);
    assert_true(site_equal(sites_of(job)[1], (Site){4096, 9, 4096}) && bound(job, 0, 1) == 7);
    test_job_free(job);
    job = grow("\"form\": \"staghorn\", \"grid_size\": 30", 3000, 1);
    assert_true(bound(job, 0, 0) >= -15 && bound(job, 1, 1) == 14);
    test_job_free(job);
    job = test_run(1, CORAL("\"form\": \"massive\", \"grid_size\": 6, \"max_steps\": 9"));
    assert_true(test_warned(job, "grid_full") && test_warned(job, "no_walkers"));
    assert_int_equal(count_of(job), 6 * 6 * 3);
    assert_sound(job, 1);
    test_job_free(job);
}

static void a_colony_that_cannot_go_on_ends_with_a_warning(void **state) {
    TestJob *job = test_run(1, CORAL("\"grid_size\": 4, \"seeds\": 16"));
    assert_true(test_warned(job, "grid_full"));
    assert_in_range(count_of(job), 40, 64);
    assert_sound(job, 16);
    for (int axis = 0; axis < 3; axis++)
        assert_true(bound(job, 0, axis) == -2 && bound(job, 1, axis) == 1);
    test_job_free(job);
    job = test_run(1, CORAL("\"max_steps\": 1, \"spawn_distance\": 20"));
    assert_true(test_warned(job, "growth_stalled"));
    assert_int_equal(count_of(job), 1);
    test_job_free(job);
}

static void bad_parameters_are_refused_by_name(void **state) {
    const char *cases[][2] = {
        {"\"seeds\": 0", "seeds must be a count"},
        {"\"seeds\": []", "seeds must be a count"},
        {"\"seeds\": [0, 0, 0]", "must be [x, y, z]"},
        {"\"seeds\": [[0, 0, 4097]]", "from -4096 to 4096"},
        {"\"seeds\": [[0, 0.5, 0]]", "whole numbers"},
        {"\"seeds\": [[1, 2, 3], [1, 2, 3]]", "same point as seed 0"},
        {"\"seeds\": [[9, 0, 0]], \"grid_size\": 10", "outside the grid"},
        {"\"seeds\": 5, \"particles\": 4", "particles"},
        {"\"seeds\": 5, \"grid_size\": 2", "grid_size"},
        {"\"form\": \"reef\", \"seeds\": 251", "count from 1 to 250 for a reef"},
        {"\"form\": \"reef\", \"seeds\": [[0, 0, 0]]", "count from 1 to 250 for a reef"},
        {"\"form\": \"reef\", \"grid_size\": 99", "cannot bound a reef"},
        {"\"drift\": [0, 2, 0]", "drift must"},
        {"\"drift\": [0, 0]", "drift must"},
        {"\"substrate\": 1", "true or false"},
        {"\"particles\": 10000001", "particles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestJob *job = test_try(1, CORAL("%s"), cases[i][0]);
        assert_true(job->refused);
        if (!strstr(job->problem.detail, cases[i][1]))
            fail_msg("%s was refused with: %s", cases[i][0], job->problem.detail);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_grows_a_sound_colony),
        cmocka_unit_test(the_digest_is_pinned),
        cmocka_unit_test(a_small_colony_is_the_start_of_a_larger_one),
        cmocka_unit_test(it_agrees_with_one_plain_walker),
        cmocka_unit_test(ten_thousand_particles_have_the_radius_of_dla),
        cmocka_unit_test(the_dimension_is_the_slope_of_the_box_counts),
        cmocka_unit_test(low_sticking_and_a_small_launch_sphere_are_denser),
        cmocka_unit_test(a_colony_grows_into_the_current_and_stays_on_its_floor),
        cmocka_unit_test(far_seeds_grow_alike),
        cmocka_unit_test(the_field_is_enlarged_as_it_fills),
        cmocka_unit_test(forms_have_their_proportions),
        cmocka_unit_test(domes_are_solid_and_antlers_and_plates_are_thin),
        cmocka_unit_test(forms_without_walkers_heed_the_current_the_seeds_and_the_grid),
        cmocka_unit_test(a_colony_that_cannot_go_on_ends_with_a_warning),
        cmocka_unit_test(bad_parameters_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
