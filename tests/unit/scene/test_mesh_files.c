// The mesh writers, on scenes simple enough to know the answers.
#include "tests/unit/support.h"

#include "api/formats/mesh/mesh_formats.h"
#include "tests/unit/scene/samples.h"

#include <stdio.h>
#include <stdlib.h>

// NULL bytes if the writer fails.
static SinkMemory write_parts(MeshWriter *write, ScenePart *parts, size_t count) {
    return sample_write(write, &(Scene){parts, count, -1}, false);
}

static const double corner[] = {0, 0, 0, 1.5, 0, 0, 0, 1e-7, 0};
static Vec3 facing[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
static uint32_t one_triangle[] = {0, 1, 2};
static ScenePart three_parts[] = {
    {"old town", {NULL, NULL, NULL, NULL, one_triangle, 3, 1}, {0xff0000ff}, .exact_positions = corner},
    {"sea",
     {NULL, facing, (Color[]){0x0033ffff, 0xff, 0x010101ff}, NULL, one_triangle, 3, 1},
     {0x0000ff80},
     .exact_positions = corner},
    {"lake", {NULL, facing, NULL, NULL, one_triangle, 3, 1}, {0x0000ff80}, .exact_positions = corner},
};

// A triangle that wears a texture of a red and a green texel. Its second copy is twice as wide, is turned by
// half a turn about y, and is raised.
static ScenePart flags[] = {{
    "flags",
    {(Vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, facing, NULL, (Uv[]){{0.25F, 1}, {0.75F, 1}, {0.25F, 0}},
     one_triangle, 3, 1},
    {0xffffffff, .texture = {2, 1, (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255}}},
    .instances = (Instance[]){{{0, 0, 0}, {0, 0, 0}, 1, {1, 1, 1}}, {{0, 5, 0}, {0, 1, 0}, 0, {2, 1, 1}}},
    .instance_count = 2,
}};

static void obj_numbers_vertices_and_normals_across_parts(void **state) {
    SinkMemory obj = write_parts(obj_write_scene, three_parts, 3);
    assert_string_equal(strchr(obj.bytes, '\n') + 1,
                        "o old_town\nv 0 0 0 1 0 0\nv 1.5 0 0 1 0 0\nv 0 1e-07 0 1 0 0\nf 1 2 3\n"
                        "o sea\nv 0 0 0 0 0.2 1\nv 1.5 0 0 0 0 0\nv 0 1e-07 0 0.004 0.004 0.004\n"
                        "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 4//1 5//2 6//3\n"
                        "o lake\nv 0 0 0 0 0 1\nv 1.5 0 0 0 0 1\nv 0 1e-07 0 0 0 1\n"
                        "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 7//4 8//5 9//6\n");
    free(obj.bytes);
}

static void formats_without_instances_or_textures_spell_them_out(void **state) {
    SinkMemory obj = write_parts(obj_write_scene, flags, 1);
    assert_string_equal(strchr(obj.bytes, '\n') + 1,
                        "o flags\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 1 0 0\n"
                        "v 0 5 0 1 0 0\nv -2 5 0 0 1 0\nv 0 6 0 1 0 0\n"
                        "vt 0.25 0\nvt 0.75 0\nvt 0.25 1\nvt 0.25 0\nvt 0.75 0\nvt 0.25 1\n"
                        "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nvn 0 0 -1\nvn 0 0 -1\nvn 0 0 -1\n"
                        "f 1/1/1 2/2/2 3/3/3\nf 4/4/4 5/5/5 6/6/6\n");
    SinkMemory ply = write_parts(ply_write_scene, flags, 1);
    assert_non_null(strstr(ply.bytes, "property float nz\nproperty float s\nproperty float t\n"));
    assert_memory_equal(ply.bytes + ply.size - 12, ((uint32_t[]){3, 4, 5}), 12);
    SinkMemory stl = write_parts(stl_write_scene, flags, 1);
    const float second[] = {0, 0, -1, 0, 5, 0, -2, 5, 0, 0, 6, 0};
    float facet[12];
    assert_int_equal(stl.size, 84 + 2 * 50);
    memcpy(facet, stl.bytes + 84 + 50, sizeof facet);
    for (int i = 0; i < 12; i++)
        assert_true(facet[i] == second[i]);
    free(obj.bytes);
    free(ply.bytes);
    free(stl.bytes);
}

static void ply_joins_the_parts(void **state) {
    SinkMemory ply = write_parts(ply_write_scene, three_parts, 3);
    assert_non_null(strstr(ply.bytes, "element vertex 9\nproperty double x\n"));
    const char *body = strstr(ply.bytes, "end_header\n") + 11;
    assert_int_equal(ply.bytes + ply.size - body, 9 * 27 + 3 * 13);
    assert_memory_equal(ply.bytes + ply.size - 12, ((uint32_t[]){6, 7, 8}), 12);
    free(ply.bytes);
}

// Checks the container's lengths, and returns the JSON.
static json_t *read_glb(ScenePart *parts, size_t count) {
    SinkMemory glb = write_parts(glb_write_scene, parts, count);
    uint32_t words[5];
    memcpy(words, glb.bytes, sizeof words);
    assert_int_equal(words[2], glb.size);
    assert_int_equal(words[3] % 4, 0);
    json_t *gltf = json_loadb(glb.bytes + 20, words[3], 0, NULL);
    assert_non_null(gltf);
    json_int_t binary = json_integer_value(
        json_object_get(json_array_get(json_object_get(gltf, "buffers"), 0), "byteLength"));
    assert_int_equal(glb.size, 20 + words[3] + (binary ? 8 + binary : 0));
    free(glb.bytes);
    return gltf;
}

static json_t *member(const json_t *gltf, const char *list, size_t index, const char *key) {
    return json_object_get(json_array_get(json_object_get(gltf, list), index), key);
}

static void glb_has_a_node_and_material_for_each_part(void **state) {
    json_t *gltf = read_glb(three_parts, 3);
    assert_int_equal(json_array_size(json_object_get(gltf, "nodes")), 3);
    assert_string_equal(json_string_value(member(gltf, "nodes", 0, "name")), "old town");
    assert_string_equal(json_string_value(member(gltf, "materials", 1, "name")), "sea");
    assert_string_equal(json_string_value(member(gltf, "materials", 1, "alphaMode")), "BLEND");
    assert_true(json_number_value(json_array_get(member(gltf, "accessors", 0, "max"), 1)) == (double)1e-7F);
    json_decref(gltf);

    gltf = read_glb(NULL, 0);
    assert_true(json_object_get(gltf, "asset") && !json_object_get(gltf, "nodes") &&
                !json_object_get(gltf, "buffers"));
    json_decref(gltf);

    ScenePart many[200];
    char names[200][16];
    for (int i = 0; i < 200; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        many[i] = three_parts[0];
        many[i].name = names[i];
    }
    gltf = read_glb(many, 200);
    assert_string_equal(json_string_value(member(gltf, "nodes", 199, "name")), "199");
    json_decref(gltf);
}

static ScenePart exact_cube(double positions[24], double x, double half) {
    for (int i = 0; i < 24; i++)
        positions[i] = (i % 3 == 0 ? x : 0) + (i / 3 >> i % 3 & 1 ? half : -half);
    return (ScenePart){
        "cube", {.triangles = sample_cube_triangles, 8, 12}, {0xffffffff}, .exact_positions = positions};
}

static void floats_keep_a_far_part_and_refuse_what_they_cannot_hold(void **state) {
    double positions[24];
    ScenePart cube = exact_cube(positions, 1e9, 0.25);
    json_t *gltf = read_glb(&cube, 1);
    assert_true(json_number_value(json_array_get(member(gltf, "nodes", 0, "translation"), 0)) == 1e9);
    assert_true(json_number_value(json_array_get(member(gltf, "accessors", 0, "max"), 0)) == 0.25);
    json_decref(gltf);
    for (int tiny = 0; tiny < 2; tiny++) {
        cube = exact_cube(positions, 0, tiny ? 1e-200 : 1e200);
        assert_null(write_parts(glb_write_scene, &cube, 1).bytes);
        assert_null(write_parts(stl_write_scene, &cube, 1).bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_numbers_vertices_and_normals_across_parts),
        cmocka_unit_test(formats_without_instances_or_textures_spell_them_out),
        cmocka_unit_test(ply_joins_the_parts),
        cmocka_unit_test(glb_has_a_node_and_material_for_each_part),
        cmocka_unit_test(floats_keep_a_far_part_and_refuse_what_they_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
