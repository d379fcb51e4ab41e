// A coral's whole meshes, and its formats on each back end.
#include "tests/unit/coral/solid.h"

#include "engine/coral/model/skeleton.h"
#include "engine/coral/model/surface.h"
#include "kernels/math/random.h"

#include <stdlib.h>

static void smooth_meshes_are_one_closed_piece_for_each_colony(void **state) {
    const struct {
        const char *params;
        size_t pieces;
    } cases[] = {
        {"\"particles\": 1", 1},
        {"\"particles\": 400", 1},
        {"\"particles\": 400, \"form\": \"branching\"", 1},
        {"\"particles\": 400, \"form\": \"fan\"", 1},
        {"\"particles\": 400, \"form\": \"table\"", 1},
        {"\"particles\": 300, \"form\": \"massive\"", 1},
        {"\"particles\": 400, \"form\": \"column\", \"seeds\": 1", 1},
        {"\"particles\": 400, \"form\": \"staghorn\"", 1},
        {"\"particles\": 400, \"form\": \"brain\"", 1},
        {"\"particles\": 400, \"form\": \"cauliflower\"", 1},
        {"\"particles\": 400, \"form\": \"plate\", \"substrate\": false", 1},
        {"\"particles\": 1000, \"grid_size\": 9", 1}, // a sealed box, with hollows
        {"\"particles\": 300, \"seeds\": [[-4096, 0, 0], [4096, 4096, 4096], [0, 0, 0]]", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestJob *job = test_run(1, CORAL("%s"), cases[i].params);
        Solid solid = solid_read_printable(job, NULL, cases[i].pieces);
        solid_free(&solid);
        test_job_free(job);
    }
}

// Bricks that stand apart, each with noise inside a margin of one voxel.
static Volume noisy_volume(Context *context, uint32_t brick_count) {
    Volume volume = {.resolution = 1,
                     .brick_count = brick_count,
                     .places = CONTEXT_NEW_ZEROED(context, Site, brick_count),
                     .neighbours = context_alloc_filled(context, brick_count, sizeof(BrickNeighbours), 0xff),
                     .inside = CONTEXT_NEW_ZEROED(context, uint64_t, brick_count * BRICK_SIDE),
                     .depths = CONTEXT_NEW_ZEROED(context, int8_t, brick_count * BRICK_VOXELS),
                     .tints = CONTEXT_NEW_ZEROED(context, uint8_t, brick_count * BRICK_VOXELS)};
    for (uint32_t brick = 0; brick < brick_count; brick++) {
        volume.places[brick].x = 2 * (int32_t)brick;
        volume.neighbours[brick].after[0] = brick;
        for (int voxel = 0; voxel < 6 * 6 * 6; voxel++) {
            uint32_t address = volume_address(brick, 1 + voxel % 6, 1 + voxel / 6 % 6, 1 + voxel / 36);
            volume.depths[address] = (int8_t)(50 * random_signed(brick, voxel));
            volume.inside[address / SLICE_VOXELS] |= (uint64_t)(volume.depths[address] > 0)
                                                     << address % SLICE_VOXELS;
        }
    }
    return volume;
}

// Noise brings up every case of marching cubes beside every other.
static void any_volume_has_a_closed_surface(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    Volume volume = noisy_volume(&context, 80);
    Mesh mesh = surface_with_hollows(&context, &volume, (CoralPaint){0});
    assert_true(mesh.triangle_count > 50000);
    assert_closed_manifold(mesh.triangles, mesh.triangle_count);
    context_close(&context);
}

static void face_normal(const double *a, const double *b, const double *c, float normal[3]) {
    Vec3 u = {(float)(b[0] - a[0]), (float)(b[1] - a[1]), (float)(b[2] - a[2])};
    Vec3 v = {(float)(c[0] - a[0]), (float)(c[1] - a[1]), (float)(c[2] - a[2])};
    Vec3 unit = vec3_unit(vec3_cross(u, v), vec3(0, 0, 0));
    memcpy(normal, &unit, sizeof unit);
}

// The distance from a face, straight into the body, to the next face that it meets.
static double thickness_under(const Solid *solid, size_t face) {
    double corners[3][3], start[3] = {0}, nearest = INFINITY;
    float normal[3], other[3];
    for (size_t pass = 0; pass <= solid->triangle_count; pass++) {
        size_t i = pass == 0 ? face : pass - 1;
        for (int k = 0; k < 9; k++)
            corners[k / 3][k % 3] = solid->points[solid->triangles[i][k / 3]][k % 3];
        face_normal(corners[0], corners[1], corners[2], pass == 0 ? normal : other);
        for (int k = 0; k < 9 && pass == 0; k++)
            start[k % 3] += corners[k / 3][k % 3] / 3;
        if (pass == 0 || normal[0] * other[0] + normal[1] * other[1] + normal[2] * other[2] > -0.8)
            continue;
        double along = 0, squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double offset = corners[0][axis] - start[axis];
            along -= offset * normal[axis];
            squared += offset * offset;
        }
        if (along > 0 && along * along > 0.9 * squared)
            nearest = MIN(nearest, sqrt(squared));
    }
    return nearest;
}

// Of a sample of the faces. It is seldom quite 0, since limbs that barely touch meet in a web.
static double share_thinner(const Solid *solid, double thickness) {
    double thinner = 0, probes = 0;
    for (size_t face = 0; face < solid->triangle_count; face += solid->triangle_count / 150 + 1) {
        thinner += thickness_under(solid, face) < thickness;
        probes++;
    }
    return thinner / probes;
}

static void no_limb_is_thinner_than_asked(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 400"));
    Solid solid = solid_read_printable(job, "min_thickness=3", 1);
    Context context;
    context_open(&context, backend_cpu(), 1);
    CoralShape shape = {.result = job->result, .count = 400};
    const Ball *balls = skeleton_make(&context, &shape, result_data(job->result, "positions")).balls;
    for (size_t i = 1; i < 400; i++) {
        Vec3 waist = vec3_scale(vec3_add(balls[i].at, balls[balls[i].parent].at), 0.5F);
        for (size_t point = 0; point < solid.point_count; point++) {
            const float *at = solid.points[point];
            assert_true(vec3_length(vec3_sub(vec3(at[0], at[2], -at[1]), waist)) >= 1.5F);
        }
    }
    context_close(&context);
    solid_free(&solid);
    test_job_free(job);
}

static void a_print_has_its_size_thickness_and_foot(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 400, \"seeds\": [[-20, 0, 0], [20, 9, 0]]"));
    Solid thin = solid_read_printable(job, "size=80", 2),
          print = solid_read_printable(job, "size=80&min_thickness=4&base=true", 1);
    assert_float_equal(solid_longest_side(&thin), 80, 1e-4);
    assert_float_equal(solid_longest_side(&print), 80, 1e-4);
    assert_true(share_thinner(&thin, 4) > 0.5);
    solid_free(&thin);
    thin = solid_read_printable(job, "size=80&min_thickness=4", 2);
    assert_true(share_thinner(&thin, 4) < 0.02);

    // Z is up, and the foot's flat underside lies beneath both colonies.
    assert_underside_reaches(&print, 20);
    solid_free(&thin);
    solid_free(&print);
    test_job_free(job);

    // A foot thousands of sites wide is sampled coarsely.
    job = test_run(1, CORAL("\"particles\": 20, \"seeds\": [[-4096, 0, 0], [4096, 0, 0]]"));
    SinkMemory wide = test_write(job, "stl", "base=true");
    assert_in_range(wide.size / 50, 1000, 1500000);
    free(wide.bytes);
    test_job_free(job);
}

static void voxels_are_the_exposed_faces_and_cubes_three_to_a_particle(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 5000, \"sticking_probability\": 0.3"));
    const Site *sites = result_data(job->result, "positions");
    size_t count = 4500, faces = 6 * count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            faces -= site_distance_squared(sites[i], sites[j]) == 1 ? 2 : 0;
    Solid voxels = solid_read(job, "style=voxels&upto=4500"), cubes = solid_read(job, "style=cubes&upto=100");
    assert_int_equal(voxels.triangle_count, 2 * faces);
    assert_float_equal(solid_volume(&voxels), (double)count, 1e-3);
    assert_closed_manifold(cubes.triangles[0], cubes.triangle_count);
    assert_int_equal(solid_count_pieces(&cubes), 300);
    assert_float_equal(solid_volume(&cubes) / 300, 1.25, 0.2); // the mean cube of a side from 0.75 to 1.35
    solid_free(&voxels);
    solid_free(&cubes);
    test_job_free(job);
}

static void options_that_cannot_be_met_say_why(void **state) {
    const char *cases[][2] = {
        {"style=voxels&base=true", "base needs style=smooth"},
        {"style=cubes&min_thickness=1", "min_thickness needs style=smooth"},
        {"style=voxels&surface=polyps", "surface=polyps needs style=smooth"},
        {"size=10&min_thickness=3", "quarter of size"},
    };
    TestJob *job = test_run(1, CORAL("\"particles\": 10"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(test_try_write(job, "glb", cases[i][0]).bytes);
        assert_non_null(strstr(job->problem.detail, cases[i][1]));
    }
    test_job_free(job);
}

static void formats_are_the_same_on_every_back_end(void **state) {
    const char *forms[] = {"classic", "branching", "massive"};
    const char *views[][2] = {
        {"png", "width=96"},
        {"png", "width=96&style=cubes&upto=700"},
        {"png", "width=8"}, // so coarse that the balls are thinned out
        {"png", "width=96&style=voxels&eye=9,6,14&look_at=0,3,0&fov=70"},
        {"png", "width=96&surface=polyps"},
        {"obj", "upto=200"},
        {"stl", "base=true"},
        {"glb", NULL},
        {"glb", "max_triangles=2000&compress=true&surface=polyps"},
        {"ply", "size=50&min_thickness=3&base=true&max_triangles=5000"},
        {"ply", "style=voxels&max_triangles=2000"},
        {"ply", "style=cubes&max_triangles=2000"},
    };
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        TestJob *job = test_run(1, CORAL("\"particles\": 1500, \"form\": \"%s\""), forms[form]);
        for (size_t view = 0; view < COUNT_OF(views); view++)
            test_format_is_same_everywhere(job, views[view][0], views[view][1]);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_meshes_are_one_closed_piece_for_each_colony),
        cmocka_unit_test(any_volume_has_a_closed_surface),
        cmocka_unit_test(no_limb_is_thinner_than_asked),
        cmocka_unit_test(a_print_has_its_size_thickness_and_foot),
        cmocka_unit_test(voxels_are_the_exposed_faces_and_cubes_three_to_a_particle),
        cmocka_unit_test(options_that_cannot_be_met_say_why),
        cmocka_unit_test(formats_are_the_same_on_every_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
