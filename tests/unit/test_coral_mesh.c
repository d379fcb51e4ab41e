// A coral's meshes, read back from STL as a slicer would: by joining corners that coincide.
#include "tests/unit/support.h"

#include "engine/coral/surface.h"
#include "kernels/random.h"

#include <stdlib.h>

#define CORAL(params) "{\"type\": \"coral\", \"params\": {" params "}}"

typedef struct {
    float (*points)[3]; // sorted and distinct
    uint32_t (*triangles)[3];
    size_t point_count, triangle_count;
    float low[3], high[3];
} Solid;

static int compare_points(const void *a, const void *b) {
    return memcmp(a, b, 3 * sizeof(float));
}

static int compare_edges(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static const char *corner_in_stl(const SinkMemory *stl, size_t corner) {
    return stl->bytes + 84 + corner / 3 * 50 + 12 + corner % 3 * 12;
}

static Solid read_solid(TestJob *job, const char *query) {
    SinkMemory stl = test_write(job, "stl", query);
    uint32_t count;
    memcpy(&count, stl.bytes + 80, sizeof count);
    assert_int_equal(stl.size, 84 + 50 * (size_t)count);
    Solid solid = {malloc(count * 36), malloc(count * 12),   0, count,
                   {1e9F, 1e9F, 1e9F}, {-1e9F, -1e9F, -1e9F}};
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++)
        memcpy(solid.points[corner], corner_in_stl(&stl, corner), 12);
    qsort(solid.points, 3 * solid.triangle_count, 12, compare_points);
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++)
        if (corner == 0 || compare_points(solid.points[corner], solid.points[solid.point_count - 1]) != 0)
            memmove(solid.points[solid.point_count++], solid.points[corner], 12);
    for (size_t corner = 0; corner < 3 * solid.triangle_count; corner++) {
        float(*point)[3] =
            bsearch(corner_in_stl(&stl, corner), solid.points, solid.point_count, 12, compare_points);
        solid.triangles[corner / 3][corner % 3] = (uint32_t)(point - solid.points);
        for (int axis = 0; axis < 3; axis++) {
            solid.low[axis] = MIN(solid.low[axis], (*point)[axis]);
            solid.high[axis] = MAX(solid.high[axis], (*point)[axis]);
        }
    }
    free(stl.bytes);
    return solid;
}

static void free_solid(Solid *solid) {
    free(solid->points);
    free(solid->triangles);
}

// Each edge is run along once in each direction.
static void assert_closed_manifold(const uint32_t *corners, size_t triangle_count) {
    size_t count = 3 * triangle_count;
    uint64_t *edges = malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++)
        edges[i] = (uint64_t)corners[i] << 32 | corners[i - i % 3 + (i + 1) % 3];
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        uint64_t reverse = edges[i] << 32 | edges[i] >> 32;
        assert_true(reverse != edges[i] && (i == 0 || edges[i] != edges[i - 1]));
        assert_non_null(bsearch(&reverse, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
}

static uint32_t root_of(uint32_t *links, uint32_t point) {
    while (links[point] != point)
        point = links[point] = links[links[point]];
    return point;
}

static size_t count_pieces(const Solid *solid) {
    uint32_t *links = malloc(solid->point_count * sizeof *links);
    size_t pieces = solid->point_count;
    for (uint32_t point = 0; point < solid->point_count; point++)
        links[point] = point;
    for (size_t i = 0; i < solid->triangle_count; i++) {
        for (int corner = 1; corner < 3; corner++) {
            uint32_t a = root_of(links, solid->triangles[i][0]),
                     b = root_of(links, solid->triangles[i][corner]);
            pieces -= a != b;
            links[a] = b;
        }
    }
    free(links);
    return pieces;
}

static double volume_of(const Solid *solid) {
    double volume = 0;
    for (size_t i = 0; i < solid->triangle_count; i++) {
        const uint32_t *corners = solid->triangles[i];
        const float *a = solid->points[corners[0]], *b = solid->points[corners[1]],
                    *c = solid->points[corners[2]];
        for (int x = 0, y = 1, z = 2; x < 3; x++, y = (y + 1) % 3, z = (z + 1) % 3)
            volume += a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]) / 6;
    }
    return volume;
}

static float longest_side(const Solid *solid) {
    return MAX(solid->high[0] - solid->low[0],
               MAX(solid->high[1] - solid->low[1], solid->high[2] - solid->low[2]));
}

static Solid read_printable(TestJob *job, const char *query, size_t pieces) {
    Solid solid = read_solid(job, query);
    assert_closed_manifold(solid.triangles[0], solid.triangle_count);
    assert_int_equal(count_pieces(&solid), pieces);
    assert_true(volume_of(&solid) > 0);
    return solid;
}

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
        {"\"particles\": 1000, \"grid_size\": 9", 1}, // a sealed box, with hollows
        {"\"particles\": 300, \"seeds\": [[-4096, 0, 0], [4096, 4096, 4096], [0, 0, 0]]", 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestJob *job = test_run(1, CORAL("%s"), cases[i].params);
        Solid solid = read_printable(job, NULL, cases[i].pieces);
        free_solid(&solid);
        test_job_free(job);
    }
}

// Noise brings up every case of marching cubes beside every other.
static void any_volume_has_a_closed_surface(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    Volume volume = {CONTEXT_NEW_ZEROED(&context, VolumeBlock, 80), 80, .resolution = 1};
    for (uint32_t i = 0; i < volume.block_count; i++) {
        VolumeBlock *block = &volume.blocks[i];
        memset(block->after, 0xff, sizeof block->after);
        block->after[0] = (int32_t)i;
        for (int voxel = 0; voxel < BLOCK_VOXELS; voxel++)
            if (voxel % 8 > 0 && voxel / 8 % 8 > 0 && voxel / 64 > 0 && voxel % 8 < 7 && voxel / 8 % 8 < 7 &&
                voxel / 64 < 7)
                block->depth[voxel] = (int8_t)(50 * random_signed(i, voxel));
    }
    Surface surface = surface_make(&context, &volume, &(CoralShape){0});
    assert_true(surface.triangle_count > 50000);
    assert_closed_manifold(surface.triangles, surface.triangle_count);
    context_close(&context);
}

// The distance from a face, straight into the body, to the next face that it meets.
static double thickness_under(const Solid *solid, size_t face) {
    double corners[3][3], start[3] = {0}, nearest = INFINITY;
    float normal[3], other[3];
    for (size_t pass = 0; pass <= solid->triangle_count; pass++) {
        size_t i = pass == 0 ? face : pass - 1;
        for (int k = 0; k < 9; k++)
            corners[k / 3][k % 3] = solid->points[solid->triangles[i][k / 3]][k % 3];
        mesh_face_normal(corners[0], corners[1], corners[2], pass == 0 ? normal : other);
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
    Solid solid = read_printable(job, "min_thickness=3", 1);
    Context context;
    context_open(&context, backend_cpu(), 1);
    const Ball *balls = skeleton_make(&context, &(CoralShape){.result = job->result, .count = 400}).balls;
    for (size_t i = 1; i < 400; i++) {
        const float *from = balls[i].at, *to = balls[balls[i].parent].at;
        for (size_t point = 0; point < solid.point_count; point++) {
            const float *at = solid.points[point];
            float x = at[0] - (from[0] + to[0]) / 2, y = at[2] - (from[1] + to[1]) / 2;
            float z = -at[1] - (from[2] + to[2]) / 2;
            assert_true(x * x + y * y + z * z >= 1.5F * 1.5F);
        }
    }
    context_close(&context);
    free_solid(&solid);
    test_job_free(job);
}

static void a_print_has_its_size_thickness_and_foot(void **state) {
    TestJob *job = test_run(1, CORAL("\"particles\": 400, \"seeds\": [[-20, 0, 0], [20, 9, 0]]"));
    Solid thin = read_printable(job, "size=80", 2),
          print = read_printable(job, "size=80&min_thickness=4&base=true", 1);
    assert_float_equal(longest_side(&thin), 80, 1e-4);
    assert_float_equal(longest_side(&print), 80, 1e-4);
    assert_true(share_thinner(&thin, 4) > 0.5);
    free_solid(&thin);
    thin = read_printable(job, "size=80&min_thickness=4", 2);
    assert_true(share_thinner(&thin, 4) < 0.02);

    // Z is up, and the foot's flat underside lies beneath both colonies.
    float west = 0, east = 0;
    for (size_t i = 0; i < print.point_count; i++) {
        if (print.points[i][2] == print.low[2]) {
            west = MIN(west, print.points[i][0]);
            east = MAX(east, print.points[i][0]);
        }
    }
    assert_true(west < -20 && east > 20);
    free_solid(&thin);
    free_solid(&print);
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
    Solid voxels = read_solid(job, "style=voxels&upto=4500"), cubes = read_solid(job, "style=cubes&upto=100");
    assert_int_equal(voxels.triangle_count, 2 * faces);
    assert_float_equal(volume_of(&voxels), (double)count, 1e-3);
    assert_closed_manifold(cubes.triangles[0], cubes.triangle_count);
    assert_int_equal(count_pieces(&cubes), 300);
    assert_float_equal(volume_of(&cubes) / 300, 1.25, 0.2); // the mean cube of a side from 0.75 to 1.35
    free_solid(&voxels);
    free_solid(&cubes);
    test_job_free(job);
}

static void options_that_cannot_be_met_say_why(void **state) {
    const char *cases[][2] = {
        {"style=voxels&base=true", "base needs style=smooth"},
        {"style=cubes&min_thickness=1", "min_thickness needs style=smooth"},
        {"size=10&min_thickness=3", "quarter of size"},
    };
    TestJob *job = test_run(1, CORAL("\"particles\": 10"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(test_try_write(job, "stl", cases[i][0]).bytes);
        assert_non_null(strstr(job->problem.detail, cases[i][1]));
    }
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_meshes_are_one_closed_piece_for_each_colony),
        cmocka_unit_test(any_volume_has_a_closed_surface),
        cmocka_unit_test(no_limb_is_thinner_than_asked),
        cmocka_unit_test(a_print_has_its_size_thickness_and_foot),
        cmocka_unit_test(voxels_are_the_exposed_faces_and_cubes_three_to_a_particle),
        cmocka_unit_test(options_that_cannot_be_met_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
