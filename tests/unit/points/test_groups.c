#include "tests/unit/support.h"

#include "engine/closest_pair/closest_pair.h"
#include "engine/closest_pair/neighbors.h"
#include "engine/hull/groups.h"
#include "tests/unit/points/oracle.h"
#include "tests/unit/two_memories.h"

enum {
    MOST_POINTS = 80000,
    ORACLE_POINTS_IN_SPACE = 12,
};

// Points in host memory, with the context that holds them.
typedef struct {
    Context context;
    const Backend *card;
    double *coordinates;
    uint32_t *ids, group_count;
    Points points;
} Fixture;

static void open_fixture(Fixture *fixture, int dimensions, int threads, bool uses_card) {
    *fixture = (Fixture){0};
    if (uses_card)
        fixture->card = two_memories_open(&fixture->context, threads);
    else
        context_open(&fixture->context, backend_cpu(), threads);
    fixture->coordinates = CONTEXT_NEW_HOST(&fixture->context, double, (size_t)3 * MOST_POINTS);
    fixture->ids = CONTEXT_NEW_HOST(&fixture->context, uint32_t, MOST_POINTS);
    fixture->points = (Points){fixture->coordinates, 0, dimensions};
    if (uses_card)
        context_switch_backend(&fixture->context, fixture->card);
}

// Each point is swapped with an earlier one, so that the groups are mixed.
static void add_point(Fixture *fixture, Point3 point) {
    uint32_t last = fixture->points.count++, other = hash_below(random_mix(last), last + 1);
    if (other < last) {
        point_store(fixture->coordinates, fixture->points.dimensions, last,
                    point_at(&fixture->points, other));
        fixture->ids[last] = fixture->ids[other];
    }
    point_store(fixture->coordinates, fixture->points.dimensions, other, point);
    fixture->ids[other] = fixture->group_count;
}

static void add_awkward_group(Fixture *fixture, uint64_t seed, uint32_t count) {
    double coordinates[3 * ORACLE_MAX_POINTS];
    Points points = awkward_points(seed, count, fixture->points.dimensions, coordinates);
    for (uint32_t i = 0; i < count; i++)
        add_point(fixture, point_at(&points, i));
    fixture->group_count++;
}

// A ball of a lattice, which has ties and repeats everywhere.
static void add_lattice_group(Fixture *fixture, uint32_t count, double radius) {
    for (uint64_t draw = 0; count > 0; draw++) {
        Point3 at = {round(radius * random_signed(draw, 0)), round(radius * random_signed(draw, 1)),
                     round(radius * random_signed(draw, 2))};
        if (point3_length(at) <= radius) {
            add_point(fixture, at);
            count--;
        }
    }
    fixture->group_count++;
}

static PointGroups groups_of(Fixture *fixture) {
    return groups_count(&fixture->context, fixture->group_count > 1 ? fixture->ids : NULL,
                        fixture->points.count, fixture->group_count);
}

static void assert_hull_of_group(const Fixture *fixture, const Result *result, uint32_t group) {
    static double coordinates[3 * MOST_POINTS];
    static uint32_t members[MOST_POINTS];
    Points own = {coordinates, 0, fixture->points.dimensions};
    for (uint32_t i = 0; i < fixture->points.count; i++) {
        if (fixture->ids[i] == group) {
            members[own.count] = i;
            point_store(coordinates, own.dimensions, own.count++, point_at(&fixture->points, i));
        }
    }
    Context context;
    context_open(&context, backend_cpu(), 1);
    Result alone = {0};
    hull_find(&context, &(PointSource){own}, HULL_NARROW, &alone);
    context_close(&context);
    Hull found = hull_of_group(result, group), expected = hull_of_group(&alone, 0);
    assert_int_equal(found.affine_dimension, expected.affine_dimension);
    assert_int_equal(found.vertices.count, expected.vertices.count);
    assert_int_equal(found.face_count, expected.face_count);
    for (uint32_t i = 0; i < found.vertices.count; i++)
        assert_int_equal(found.indices[i], members[expected.indices[i]]);
    assert_memory_equal(found.faces, expected.faces, 3 * sizeof(uint32_t) * found.face_count);
    assert_memory_equal(found.measures, expected.measures, HULL_MEASURES * sizeof(double));
    result_free(&alone);
    if (own.count > ORACLE_POINTS_IN_SPACE)
        return;
    static OracleHull by_brute_force;
    oracle_hull(&own, &by_brute_force);
    assert_int_equal(found.vertices.count, by_brute_force.vertex_count);
    for (uint32_t i = 0; i < found.vertices.count; i++)
        assert_int_equal(found.indices[i], members[by_brute_force.indices[i]]);
}

static void each_group_has_the_hull_that_it_has_alone(void **state) {
    for (int way = 0; way < 4; way++) {
        Fixture fixture;
        HullMethod method = way / 2 ? HULL_WIDE : HULL_NARROW;
        open_fixture(&fixture, 2 + way % 2, 3, method == HULL_WIDE);
        for (uint64_t seed = 0; seed < 120; seed++)
            add_awkward_group(&fixture, seed, 1 + hash_below(random_mix(seed), seed % 3 ? 12 : 90));
        add_lattice_group(&fixture, 70000, 40);
        add_awkward_group(&fixture, 5, 1);
        Result result = {0};
        hull_find_groups(&fixture.context, &(PointSource){fixture.points},
                         &(GroupHullPlan){groups_of(&fixture), false, method}, &result);
        assert_int_equal(fixture.context.status, STATUS_OK);
        for (uint32_t group = 0; group < fixture.group_count; group++)
            assert_hull_of_group(&fixture, &result, group);
        if (!fixture.card)
            result_free(&result);
        context_close(&fixture.context);
    }
}

// Tries every other point of the group. Returns how many it has listed.
static uint32_t list_nearest(const Fixture *fixture, uint32_t index, uint32_t wanted,
                             uint32_t nearest[NEIGHBORS_MAX + 1]) {
    const Points *points = &fixture->points;
    Point3 point = point_at(points, index);
    uint32_t count = 0;
    for (uint32_t other = 0; other < points->count; other++) {
        if (other == index || fixture->ids[other] != fixture->ids[index])
            continue;
        uint32_t at = count;
        for (; at > 0 &&
               distance_order(point, point_at(points, other), point, point_at(points, nearest[at - 1])) < 0;
             at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = other;
        count = MIN(count + 1, wanted);
    }
    return count;
}

static void assert_pair_of_group(const Fixture *fixture, const Result *result, uint32_t group) {
    double coordinates[3 * ORACLE_MAX_POINTS];
    int32_t members[ORACLE_MAX_POINTS], pair[2];
    Points own = {coordinates, 0, fixture->points.dimensions};
    for (uint32_t i = 0; i < fixture->points.count; i++) {
        if (fixture->ids[i] != group)
            continue;
        if (own.count == 40)
            return;
        members[own.count] = (int32_t)i;
        point_store(coordinates, own.dimensions, own.count++, point_at(&fixture->points, i));
    }
    if (own.count > 1)
        oracle_pair(&own, pair);
    for (int end = 0; end < 2; end++)
        assert_int_equal(closest_pair_of_group(result, group).indices[end],
                         own.count > 1 ? members[pair[end]] : -1);
}

// Checks one point in every `stride`, and closes the fixture.
static void assert_neighbors(Fixture *fixture, uint32_t wanted, uint32_t stride) {
    Result result = {0};
    neighbors_find(&fixture->context, &(PointSource){fixture->points},
                   &(NeighborPlan){groups_of(fixture), false, wanted}, &result);
    assert_int_equal(fixture->context.status, STATUS_OK);
    const uint32_t *neighbors = result_data(&result, "neighbors");
    const double *distances = result_data(&result, "distances");
    for (uint32_t i = 0; i < fixture->points.count; i += stride) {
        uint32_t nearest[NEIGHBORS_MAX + 1], count = list_nearest(fixture, i, wanted, nearest);
        for (uint32_t rank = 0; rank < wanted; rank++) {
            assert_int_equal(neighbors[i * wanted + rank], rank < count ? nearest[rank] : POINT_NONE);
            Point3 gap = point3_minus(point_at(&fixture->points, i),
                                      point_at(&fixture->points, rank < count ? nearest[rank] : i));
            assert_true(distances[i * wanted + rank] == (rank < count ? point3_length(gap) : -1));
        }
    }
    for (uint32_t group = 0; group < fixture->group_count; group++)
        assert_pair_of_group(fixture, &result, group);
    if (!fixture->card)
        result_free(&result);
    context_close(&fixture->context);
}

static void neighbors_match_brute_force(void **state) {
    static const uint32_t counts[] = {1, 2, 7, NEIGHBORS_MAX};
    for (uint64_t seed = 0; seed < 96; seed++) {
        Fixture fixture;
        uint64_t choice = random_mix(seed);
        open_fixture(&fixture, choice & 1 ? 2 : 3, 1, false);
        add_awkward_group(&fixture, seed, 2 + hash_below(choice, 120));
        assert_neighbors(&fixture, counts[choice >> 1 & 3], 1);
    }
}

static void neighbors_keep_to_one_huge_group_and_many_tiny_ones(void **state) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        Fixture fixture;
        open_fixture(&fixture, dimensions, 3, dimensions == 3);
        for (uint64_t seed = 0; seed < 150; seed++)
            add_awkward_group(&fixture, seed, 1 + seed % 9);
        add_lattice_group(&fixture, 6000, 9);
        add_awkward_group(&fixture, 7, 3);
        assert_neighbors(&fixture, 5, 13);
    }
}

// Each cluster lies within one cell of the one before, and the last is a pile of equal points.
static void neighbors_are_found_in_clusters_within_clusters(void **state) {
    Fixture fixture;
    open_fixture(&fixture, 3, 2, true);
    for (uint64_t i = 0; i < 3000; i++) {
        double scale = i % 10 == 9 ? 0 : ldexp(1, 400 - 120 * (int)(i % 10));
        add_point(&fixture, (Point3){scale * random_signed(i, 0), scale * random_signed(i, 1),
                                     scale * random_signed(i, 2)});
    }
    fixture.group_count = 1;
    assert_neighbors(&fixture, 3, 31);
}

static void geodesic_jobs_keep_the_two_memories_apart(void **state) {
    char digests[2][2][DIGEST_SIZE];
    for (int uses_card = 0; uses_card < 2; uses_card++) {
        Fixture fixture;
        open_fixture(&fixture, 2, 1 + uses_card, uses_card);
        for (; fixture.group_count < 20; fixture.group_count++)
            for (uint64_t i = 0; i < 3 * fixture.group_count + 1; i++)
                add_point(&fixture, (Point3){150 + 100 * random_unit(fixture.group_count, i),
                                             90 * random_signed(i, fixture.group_count)});
        Result results[2] = {0};
        PointSource source = {fixture.points};
        hull_find_groups(&fixture.context, &source,
                         &(GroupHullPlan){groups_of(&fixture), true, uses_card ? HULL_WIDE : HULL_NARROW},
                         &results[0]);
        neighbors_find(&fixture.context, &source, &(NeighborPlan){groups_of(&fixture), true, 2}, &results[1]);
        assert_int_equal(fixture.context.status, STATUS_OK);
        for (int job = 0; job < 2; job++) {
            result_digest(&results[job], digests[uses_card][job]);
            if (!uses_card)
                result_free(&results[job]);
        }
        context_close(&fixture.context);
    }
    assert_memory_equal(digests[0], digests[1], sizeof digests[0]);
}

static void pictures_of_groups_are_the_same_everywhere(void **state) {
    static const char *const types[] = {"hull", "closest_pair"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (const Example *example = job_type_find(types[i])->examples; example->title; example++) {
            if (!strstr(example->params, "group_by"))
                continue;
            TestJob *job = test_run(1, "{\"type\": \"%s\", \"params\": %s}", types[i], example->params);
            test_format_is_same_everywhere(job, "png", "width=200");
            test_format_memory_suffices(job, "png", "width=200");
            test_job_free(job);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_group_has_the_hull_that_it_has_alone),
        cmocka_unit_test(neighbors_match_brute_force),
        cmocka_unit_test(neighbors_keep_to_one_huge_group_and_many_tiny_ones),
        cmocka_unit_test(neighbors_are_found_in_clusters_within_clusters),
        cmocka_unit_test(geodesic_jobs_keep_the_two_memories_apart),
        cmocka_unit_test(pictures_of_groups_are_the_same_everywhere),
    };
    return cmocka_run_group_tests_name("groups", tests, NULL, NULL);
}
