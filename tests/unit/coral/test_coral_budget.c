// A coral's meshes within `max_triangles`.
#include "tests/unit/coral/solid.h"

#include "kernels/math/math.h"

#include <stdio.h>
#include <stdlib.h>

#define LEAST_SHARE 0.7
#define OUTLINE_SIDE 40 // pixels

static const char *const forms[] = {"classic", "branching", "table",    "fan",
                                    "massive", "column",    "staghorn", "plate"};

static Solid read_within(TestJob *job, size_t budget, const char *options) {
    char query[128];
    snprintf(query, sizeof query, "max_triangles=%zu&%s", budget, options);
    Solid solid = solid_read(job, query);
    if (solid.triangle_count > budget || (double)solid.triangle_count < LEAST_SHARE * (double)budget)
        fail_msg("%s has %zu triangles", query, solid.triangle_count);
    assert_closed_manifold(solid.triangles[0], solid.triangle_count);
    assert_true(solid_volume(&solid) > 0);
    return solid;
}

static void every_form_and_style_meets_its_budget_and_is_closed(void **state) {
    const char *options[] = {"style=smooth", "base=true", "style=voxels", "style=cubes"};
    const size_t budgets[] = {1000, 1500, 3001};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        // A solid of few particles has so few faces that its whole mesh would fit.
        int particles = strcmp(forms[form], "massive") == 0 ? 5000 : 1500;
        TestJob *job = test_run(1, CORAL("\"particles\": %d, \"form\": \"%s\""), particles, forms[form]);
        for (size_t i = 0; i < COUNT_OF(options) * COUNT_OF(budgets); i++) {
            Solid solid = read_within(job, budgets[i % COUNT_OF(budgets)], options[i / COUNT_OF(budgets)]);
            solid_free(&solid);
        }
        test_job_free(job);
    }
}

static void a_budget_is_met_where_whole_layers_of_cells_come_at_once(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 700, \"seed\": 700, \"form\": \"massive\""));
    for (size_t budget = 1000; budget < 2500; budget += 100) {
        Solid solid = read_within(job, budget, "style=cubes");
        solid_free(&solid);
    }
    test_job_free(job);
}

// A budget just under the whole mesh needs cells only a little larger than the particles.
static void coarse_voxels_keep_their_volume(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 1500"));
    Solid whole = solid_read(job, "style=voxels");
    Solid solid = read_within(job, whole.triangle_count - 1, "style=voxels");
    assert_float_equal(solid_volume(&solid) / 1500, 1.25, 0.5);
    solid_free(&whole);
    solid_free(&solid);
    test_job_free(job);
}

static void a_mesh_that_fits_is_left_whole(void **state) {
    const char *styles[] = {"style=smooth", "style=voxels", "style=cubes"};
    TestJob *job = test_run(1, CORAL("\"particles\": 300"));
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        char query[64];
        SinkMemory whole = test_write(job, "stl", styles[i]);
        snprintf(query, sizeof query, "%s&max_triangles=%zu", styles[i], (whole.size - 84) / 50);
        SinkMemory fitted = test_write(job, "stl", query);
        assert_int_equal(fitted.size, whole.size);
        assert_memory_equal(fitted.bytes, whole.bytes, whole.size);
        free(whole.bytes);
        free(fitted.bytes);
    }
    test_job_free(job);
}

static void a_light_print_keeps_its_size_and_flat_foot(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 1500, \"seeds\": [[-20, 0, 0], [20, 9, 0]]"));
    Solid print = read_within(job, 2000, "size=80&min_thickness=2&base=true");
    assert_int_equal(solid_count_pieces(&print), 1);
    assert_float_equal(solid_longest_side(&print), 80, 1e-4);
    assert_underside_reaches(&print, 20);
    solid_free(&print);
    test_job_free(job);
}

static void too_many_colonies_are_refused_with_a_budget_that_works(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 600, \"seeds\": 100"));
    assert_null(test_try_write(job, "stl", "max_triangles=1000").bytes);
    assert_int_equal(job->problem.status, 422);
    assert_non_null(strstr(job->problem.detail, "must be 1600 or more for 100 separate colonies"));
    Solid apart = read_within(job, 1600, "base=false"), joined = read_within(job, 1000, "base=true");
    assert_int_equal(solid_count_pieces(&apart), 100);
    assert_int_equal(solid_count_pieces(&joined), 1);
    solid_free(&apart);
    solid_free(&joined);
    test_job_free(job);
}

typedef struct {
    bool covers[OUTLINE_SIDE][OUTLINE_SIDE];
} Outline;

// Marks the pixels under a grid of points on the triangle, as seen along an axis in the box of `frame`.
static void add_to_outline(Outline *outline, const Solid *solid, size_t triangle, const Solid *frame,
                           int axis) {
    const uint32_t *corners = solid->triangles[triangle];
    const float *a = solid->points[corners[0]], *b = solid->points[corners[1]],
                *c = solid->points[corners[2]];
    const int steps = 6;
    for (int i = 0; i <= steps; i++) {
        for (int j = 0; i + j <= steps; j++) {
            int pixel[2];
            for (int side = 0; side < 2; side++) {
                int k = (axis + 1 + side) % 3;
                double at = a[k] + ((double)(b[k] - a[k]) * i + (double)(c[k] - a[k]) * j) / steps;
                double share = (at - frame->low[k]) / solid_longest_side(frame);
                pixel[side] = (int)CLAMP(share * OUTLINE_SIDE, 0.0, OUTLINE_SIDE - 1.0);
            }
            outline->covers[pixel[0]][pixel[1]] = true;
        }
    }
}

// The pixels that both cover, over those that either does.
static double outlines_overlap(const Solid *whole, const Solid *light, int axis) {
    Outline of_whole = {0}, of_light = {0};
    for (size_t i = 0; i < whole->triangle_count; i++)
        add_to_outline(&of_whole, whole, i, whole, axis);
    for (size_t i = 0; i < light->triangle_count; i++)
        add_to_outline(&of_light, light, i, whole, axis);
    double both = 0, either = 0;
    for (int x = 0; x < OUTLINE_SIDE; x++) {
        for (int y = 0; y < OUTLINE_SIDE; y++) {
            both += of_whole.covers[x][y] && of_light.covers[x][y];
            either += of_whole.covers[x][y] || of_light.covers[x][y];
        }
    }
    return both / either;
}

static void ten_thousand_triangles_keep_the_outline_and_the_bulk(void **state) {
    const char *params[] = {"\"particles\": 20000", "\"particles\": 5000, \"form\": \"fan\""};
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        TestJob *job = test_run(2, CORAL("%s"), params[i]);
        Solid whole = solid_read(job, NULL), light = read_within(job, 10000, "style=smooth");
        assert_int_equal(solid_count_pieces(&light), 1);
        for (int axis = 0; axis < 3; axis++)
            assert_true(outlines_overlap(&whole, &light, axis) > 0.8);
        assert_float_equal(solid_volume(&light) / solid_volume(&whole), 1, 0.4);
        solid_free(&whole);
        solid_free(&light);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_style_meets_its_budget_and_is_closed),
        cmocka_unit_test(a_budget_is_met_where_whole_layers_of_cells_come_at_once),
        cmocka_unit_test(coarse_voxels_keep_their_volume),
        cmocka_unit_test(a_mesh_that_fits_is_left_whole),
        cmocka_unit_test(a_light_print_keeps_its_size_and_flat_foot),
        cmocka_unit_test(too_many_colonies_are_refused_with_a_budget_that_works),
        cmocka_unit_test(ten_thousand_triangles_keep_the_outline_and_the_bulk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
