#include "tests/unit/support.h"

#include "engine/closest_pair/closest_pair.h"
#include "tests/unit/points/oracle.h"

static void assert_pair(const Points *points, int threads, const int32_t expected[2], uint64_t seed) {
    Context context;
    context_open(&context, backend_cpu(), threads);
    Result result = {0};
    closest_pair_find(&context, &(PointSource){.points = *points}, &result);
    context_close(&context);
    const int32_t *pair = result_data(&result, "indices");
    if (pair[0] != expected[0] || pair[1] != expected[1])
        fail_msg("seed %d gives %d, %d and not %d, %d", (int)seed, pair[0], pair[1], expected[0],
                 expected[1]);
    result_free(&result);
}

// Repeats would settle most of the sets at once.
static Points without_repeats(Points points, double *coordinates) {
    uint32_t count = points.count;
    points.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        while (first < points.count && !point3_equal(point_at(&points, first), point_at(&points, i)))
            first++;
        if (first == points.count)
            point_store(coordinates, points.dimensions, points.count++, point_at(&points, i));
    }
    return points;
}

static void pairs_match_brute_force(void **state) {
    double coordinates[3 * ORACLE_MAX_POINTS];
    for (uint64_t seed = 0; seed < 3000; seed++) {
        uint64_t choice = random_mix(seed);
        uint32_t count = 2 + hash_below(choice, choice & 12 ? 12 : 150);
        Points points = awkward_points(seed, count, choice & 1 ? 2 : 3, coordinates);
        if (choice & 48)
            points = without_repeats(points, coordinates);
        if (points.count < 2)
            continue;
        int32_t expected[2];
        oracle_pair(&points, expected);
        assert_pair(&points, 1, expected, seed);
    }
}

static void one_pair_is_found_in_a_lattice_of_ties(void **state) {
    enum {
        SIDE = 200,
        COUNT = SIDE * SIDE
    };
    static Point2 at[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / SIDE;
        at[i] = (Point2){i % SIDE - 100, row - 100};
    }
    assert_pair(&(Points){&at->x, COUNT, 2}, 2, (int32_t[]){0, 1}, 0);
    at[31234].y = nextafter(at[31234].y, 0);
    assert_pair(&(Points){&at->x, COUNT, 2}, 2, (int32_t[]){31234 - SIDE, 31234}, 0);
    at[39000] = at[777];
    assert_pair(&(Points){&at->x, COUNT, 2}, 2, (int32_t[]){777, 39000}, 0);
}

static void the_digest_is_pinned(void **state) {
    test_digest_is("69c3eaf0a0e1c978885a555ddc7c7867",
                   "{\"type\": \"closest_pair\", \"params\": {\"points\":"
                   " {\"distribution\": \"normal\", \"count\": 70000, \"seed\": 5}}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_match_brute_force),
        cmocka_unit_test(one_pair_is_found_in_a_lattice_of_ties),
        cmocka_unit_test(the_digest_is_pinned),
    };
    return cmocka_run_group_tests_name("closest pair", tests, NULL, NULL);
}
