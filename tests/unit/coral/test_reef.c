// A reef's colonies, as the parts of its mesh.
#include "tests/unit/coral/solid.h"

#include "engine/coral/model/skeleton.h"

#include <stdio.h>
#include <stdlib.h>

#define REEF(params) CORAL("\"form\": \"reef\", " params)

static Box3 box_of(const Mesh *mesh) {
    Box3 box = box3_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        box = box3_with(box, mesh->positions[i]);
    return box;
}

static bool is_in_box(Box3 box, Vec3 at) {
    return at.x > box.low.x && at.y > box.low.y && at.z > box.low.z && at.x < box.high.x &&
           at.y < box.high.y && at.z < box.high.z;
}

// By the parity of the triangles straight above it.
static bool is_inside(const Mesh *mesh, Vec3 at) {
    bool is_odd = false;
    for (const uint32_t *corners = mesh->triangles;
         corners < mesh->triangles + 3 * (size_t)mesh->triangle_count; corners += 3) {
        double weights[3], height = 0;
        for (int k = 0; k < 3; k++) {
            Vec3 one = vec3_sub(mesh->positions[corners[(k + 1) % 3]], at),
                 other = vec3_sub(mesh->positions[corners[(k + 2) % 3]], at);
            weights[k] = (double)one.x * other.z - (double)one.z * other.x;
            height += fabs(weights[k]) * (mesh->positions[corners[k]].y - at.y);
        }
        is_odd ^= height > 0 && weights[0] * weights[1] > 0 && weights[0] * weights[2] > 0;
    }
    return is_odd;
}

// Of a sample of one mesh's vertices. Adds to `near` those that are in the other's box.
static int count_inside(const Mesh *one, const Mesh *other, int *near) {
    const uint32_t samples = 400;
    Box3 box = box_of(other);
    int inside = 0;
    for (uint32_t i = 0; i < one->vertex_count; i += one->vertex_count / samples + 1) {
        *near += is_in_box(box, one->positions[i]);
        inside += is_in_box(box, one->positions[i]) && is_inside(other, one->positions[i]);
    }
    return inside;
}

static void no_colony_passes_through_another_and_each_is_rooted(void **state) {
    const size_t colonies = 14;
    for (int seed = 0; seed < 2; seed++) {
        TestJob *job = test_run(1, REEF("\"seed\": %d, \"seeds\": %zu"), seed, colonies);
        Context context;
        context_open(&context, backend_cpu(), 1);
        Scene scene = test_scene(&context, job, "ply", "");
        assert_int_equal(scene.part_count, colonies + 1);
        int near = 0, near_rock = 0;
        for (size_t one = 0; one < colonies; one++) {
            const Mesh *mesh = &scene.parts[one].mesh;
            for (size_t other = 0; other < colonies; other++)
                if (other != one && count_inside(mesh, &scene.parts[other].mesh, &near) > 0)
                    fail_msg("%s passes through %s", scene.parts[one].name, scene.parts[other].name);
            assert_closed_manifold(mesh->triangles, mesh->triangle_count);
            const Site *root = (const Site *)result_data(job->result, "positions") + one;
            const Mesh *rock = &scene.parts[colonies].mesh;
            near_rock +=
                is_inside(rock, vec3((float)root->x + 0.01F, (float)root->y - 0.49F, (float)root->z + 0.02F));
        }
        assert_true(near > 100);                     // so they do reach among each other
        assert_true(near_rock >= (int)colonies - 2); // one may stand on the sand
        context_close(&context);
        test_job_free(job);
    }
}

static void each_colony_is_a_named_part_within_the_budget(void **state) {
    const char *forms[] = {"branching", "table", "fan",         "massive", "column",
                           "staghorn",  "brain", "cauliflower", "plate"};
    TestJob *job = test_run(1, REEF("\"seeds\": 10"));
    Context context;
    context_open(&context, backend_cpu(), 1);
    Scene scene = test_scene(&context, job, "ply", "max_triangles=20000");
    uint32_t triangles = 0, seen = 0;
    for (size_t i = 0; i < scene.part_count; i++) {
        triangles += scene.parts[i].mesh.triangle_count;
        for (size_t form = 0; form < COUNT_OF(forms); form++) {
            char name[32];
            snprintf(name, sizeof name, "%s-%zu", forms[form], i);
            seen |= (uint32_t)(strcmp(name, scene.parts[i].name) == 0) << form;
        }
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_int_not_equal(scene.parts[i].material.color, scene.parts[earlier].material.color);
    }
    assert_int_equal(seen, (1 << COUNT_OF(forms)) - 1);
    assert_string_equal(scene.parts[10].name, "rock");
    assert_in_range(triangles, 14000, 20000);
    context_close(&context);
    test_job_free(job);

    job = test_run(1, REEF("\"seeds\": 60"));
    assert_null(test_try_write(job, "glb", "max_triangles=1000").bytes);
    assert_non_null(strstr(job->problem.detail, "must be 1464 or more for a reef of 61 parts"));
    test_job_free(job);
}

static void a_reef_grows_on_its_rock_and_prints_as_one_body(void **state) {
    TestJob *job = test_run(1, REEF("\"seeds\": 4"));
    double before = 0;
    const char *frames[] = {"upto=4", "upto=8000", "upto=20000"};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        Solid solid = solid_read(job, frames[i]);
        assert_true(solid_volume(&solid) > before + 4000);
        before = solid_volume(&solid);
        solid_free(&solid);
    }
    Solid print = solid_read_printable(job, "size=80&min_thickness=1.2&base=true", 1);
    assert_float_equal(solid_longest_side(&print), 80, 1e-4);
    solid_free(&print);
    test_job_free(job);
}

static void a_reef_is_the_same_on_every_back_end(void **state) {
    TestJob *job = test_run(1, REEF("\"seeds\": 3, \"particles\": 2000"));
    test_format_is_same_everywhere(job, "png", "width=96&surface=polyps");
    test_format_is_same_everywhere(job, "png", "width=64&style=voxels");
    test_format_is_same_everywhere(job, "glb", "max_triangles=3000&surface=polyps");
    test_job_free(job);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_colony_passes_through_another_and_each_is_rooted),
        cmocka_unit_test(each_colony_is_a_named_part_within_the_budget),
        cmocka_unit_test(a_reef_grows_on_its_rock_and_prints_as_one_body),
        cmocka_unit_test(a_reef_is_the_same_on_every_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
