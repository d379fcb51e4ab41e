#include "tests/unit/support.h"

#include "engine/hull/rectangle.h"
#include "tests/unit/points/oracle.h"

#include <stdlib.h>

static Result hull_of(const Points *points, HullMethod method, int threads) {
    Context context;
    context_open(&context, backend_cpu(), threads);
    Result result = {0};
    hull_find(&context, &(PointSource){.points = *points}, method, &result);
    assert_int_equal(context.status, STATUS_OK);
    context_close(&context);
    return result;
}

static double measure(const Result *result, HullMeasure which) {
    return ((const double *)result_data(result, "measures"))[which];
}

static bool is_near(double value, double expected) {
    return value == expected || fabs(value - expected) <= 1e-11 * fabs(expected) + 1e-320;
}

static bool holds(const Result *result, const char *name, const int32_t *values, size_t rows) {
    const Array *array = result_find(result, name);
    return array->rows == rows && memcmp(array->data, values, array_bytes(array)) == 0;
}

static void compare_with_oracle(int dimensions, uint64_t trials, uint32_t most_points) {
    double coordinates[3 * ORACLE_MAX_POINTS];
    OracleHull expected;
    for (uint64_t seed = 0; seed < trials; seed++) {
        uint32_t count = 1 + hash_below(random_mix(seed), most_points);
        Points points = awkward_points(seed, count, dimensions, coordinates);
        oracle_hull(&points, &expected);
        for (HullMethod method = HULL_WIDE; method <= HULL_NARROW; method++) {
            Result result = hull_of(&points, method, 1);
            const int64_t *counts = result_data(&result, "counts");
            bool is_right = counts[HULL_AFFINE_DIMENSION] == expected.affine_dimension &&
                            holds(&result, "indices", expected.indices, expected.vertex_count);
            if (dimensions == 2)
                is_right &= is_near(measure(&result, HULL_AREA), expected.area);
            if (expected.affine_dimension == 3)
                is_right &= holds(&result, "faces", expected.faces, expected.face_count) &&
                            is_near(measure(&result, HULL_VOLUME), expected.volume);
            if (!is_right)
                fail_msg("seed %d, method %d, %u points", (int)seed, method, count);
            result_free(&result);
        }
    }
}

static void polygons_match_brute_force(void **state) {
    compare_with_oracle(2, 600, 8);
    compare_with_oracle(2, 360, ORACLE_MAX_POINTS);
}

static void solids_match_brute_force(void **state) {
    compare_with_oracle(3, 720, 24);
    compare_with_oracle(3, 12, 60);
}

static void assert_same_everywhere(const Points *points, size_t vertex_count) {
    char first[DIGEST_SIZE], other[DIGEST_SIZE];
    for (int way = 0; way < 4; way++) {
        Result result = hull_of(points, way % 2 ? HULL_WIDE : HULL_NARROW, way < 2 ? 1 : 3);
        result_digest(&result, way ? other : first);
        if (way)
            assert_string_equal(first, other);
        if (vertex_count)
            assert_int_equal(result_rows(&result, "indices"), vertex_count);
        result_free(&result);
    }
}

// Every edge has one twin, and no point is above a face.
static void assert_encloses(const Points *points) {
    Result result = hull_of(points, HULL_NARROW, 1);
    const int32_t *faces = result_data(&result, "faces");
    const Point3 *at = result_data(&result, "vertices");
    size_t count = result_rows(&result, "faces");
    for (size_t i = 0; i < count && measure(&result, HULL_VOLUME) > 0; i += count / 16 + 1) {
        const int32_t *face = faces + 3 * i;
        size_t twins = 0;
        for (size_t corner = 0; corner < 3 * count; corner++)
            twins += faces[corner] == face[1] && faces[corner / 3 * 3 + (corner + 1) % 3] == face[0];
        assert_int_equal(twins, 1);
        for (uint32_t point = 0; point < points->count; point++)
            assert_true(height_above(at[face[0]], at[face[1]], at[face[2]], point_at(points, point)) <= 0);
    }
    result_free(&result);
}

static void methods_agree_on_large_sets(void **state) {
    static double coordinates[3 * 2000];
    for (uint64_t seed = 0; seed < 36; seed++) {
        Points points = awkward_points(seed, 2000, seed < 12 ? 2 : 3, coordinates);
        assert_same_everywhere(&points, 0);
        if (points.dimensions == 3)
            assert_encloses(&points);
    }
}

// Rings with a flat cap and tips over it give vertices of huge degree, and cones that are searched by
// halving.
static void cones_and_cylinders_keep_every_vertex(void **state) {
    enum {
        RING = 1000
    };
    static Point3 at[2 * RING + 1];
    for (int i = 0; i < RING; i++) {
        double x = i - RING / 2.0;
        at[i] = (Point3){x, x * x, 0};
        at[RING + i] = (Point3){x, x * x, 1};
    }
    assert_same_everywhere(&(Points){&at->x, 2 * RING, 3}, 2 * (size_t)RING);
    at[RING] = (Point3){0, 1000, 1e-9};
    assert_same_everywhere(&(Points){&at->x, RING + 1, 3}, RING + 1);
    for (int i = 0; i < RING; i++)
        at[i].z = at[i].x * at[i].y; // the moment curve
    assert_same_everywhere(&(Points){&at->x, RING, 3}, RING);
}

// Every point is a vertex, and four lie in each facet, so the threads' patches have seams all over.
static void a_paraboloid_is_shared_among_threads(void **state) {
    enum {
        SIDE = 150
    };
    static Point3 at[SIDE * SIDE];
    for (int x = 0; x < SIDE; x++)
        for (int y = 0; y < SIDE; y++)
            at[x * SIDE + y] = (Point3){x, y, x * x + y * y};
    assert_same_everywhere(&(Points){&at->x, SIDE * SIDE, 3}, COUNT_OF(at));
}

static void a_parabola_spans_many_runs(void **state) {
    enum {
        COUNT = 150000
    };
    static Point2 at[COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        at[i] = (Point2){i, (double)i * i};
    assert_same_everywhere(&(Points){&at->x, COUNT, 2}, COUNT);
    at[COUNT] = (Point2){COUNT + 1, 0}; // hides all but the two ends
    assert_same_everywhere(&(Points){&at->x, COUNT + 1, 2}, 3);
}

static double least_box_area(const Points *ring) {
    double least = INFINITY;
    for (uint32_t edge = 0; edge < ring->count; edge++) {
        Point3 from = point_at(ring, edge),
               along = point3_minus(point_at(ring, (edge + 1) % ring->count), from);
        double back = 0, ahead = 0, height = 0;
        for (uint32_t i = 0; i < ring->count; i++) {
            Point3 offset = point3_minus(point_at(ring, i), from);
            back = fmin(back, offset.x * along.x + offset.y * along.y);
            ahead = fmax(ahead, offset.x * along.x + offset.y * along.y);
            height = fmax(height, offset.y * along.x - offset.x * along.y);
        }
        least = fmin(least, (ahead - back) * height / (along.x * along.x + along.y * along.y));
    }
    return least;
}

static void the_rectangle_is_the_least_that_encloses(void **state) {
    Point2 at[40], corners[4];
    for (uint64_t seed = 0; seed < 300; seed++) {
        Points points = {&at->x, 3 + seed % 37, 2};
        for (uint64_t i = 0; i < points.count; i++)
            at[i] = (Point2){random_unit(seed, i) * 3, random_unit(seed, 100 + i) + random_unit(seed, i)};
        Result result = hull_of(&points, HULL_NARROW, 1);
        Points ring = hull_vertices(&result);
        hull_rectangle(&ring, corners);
        assert_true(fabs(2 * triangle_area(corners[0], corners[1], corners[2]) - least_box_area(&ring)) <
                    1e-9);
        for (size_t i = 0; i < 4 * (size_t)points.count; i++)
            assert_true(triangle_area(corners[i % 4], corners[(i + 1) % 4], at[i / 4]) > -1e-12);
        result_free(&result);
    }
}

static void digests_are_pinned(void **state) {
    static const struct {
        const char *distribution;
        int dimensions;
        const char *digest;
    } cases[] = {
        {"normal", 2, "c619b8b0c15c0f83879cba8a417b5257"},
        {"sphere", 2, "9afba48aebf6a067683b7f87fb72fb35"},
        {"ball", 3, "3dda127cbef0139969e37ffb85eb7386"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        test_digest_is(cases[i].digest,
                       "{\"type\": \"hull\", \"params\": {\"points\": {\"distribution\": \"%s\","
                       " \"count\": 70000, \"dimensions\": %d, \"seed\": 5}}}",
                       cases[i].distribution, cases[i].dimensions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_match_brute_force),
        cmocka_unit_test(solids_match_brute_force),
        cmocka_unit_test(methods_agree_on_large_sets),
        cmocka_unit_test(cones_and_cylinders_keep_every_vertex),
        cmocka_unit_test(a_paraboloid_is_shared_among_threads),
        cmocka_unit_test(a_parabola_spans_many_runs),
        cmocka_unit_test(the_rectangle_is_the_least_that_encloses),
        cmocka_unit_test(digests_are_pinned),
    };
    return cmocka_run_group_tests_name("hull", tests, NULL, NULL);
}
