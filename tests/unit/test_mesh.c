// The mesh writers and the 3D rasteriser, on meshes simple enough to know the answers.
#include "tests/unit/support.h"

#include "api/formats/glb.h"
#include "api/formats/obj.h"
#include "api/formats/ply.h"
#include "api/formats/stl.h"
#include "engine/render.h"
#include "kernels/math.h"

#include <stdio.h>
#include <stdlib.h>

static const uint32_t cube_triangles[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                          2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

static MeshChunk make_cube(double positions[24], const char *part, Color color, double x, double half) {
    for (int i = 0; i < 24; i++)
        positions[i] = (i % 3 == 0 ? x : 0) + (i / 3 >> i % 3 & 1 ? half : -half);
    return (MeshChunk){part, color, positions, NULL, NULL, 8, cube_triangles, 12};
}

static void write_stl(Sink *sink, const Mesh *mesh) {
    stl_write_mesh(sink, mesh, STL_Y_UP);
}

// NULL bytes if the writer fails.
static SinkMemory write_chunks(void (*write)(Sink *, const Mesh *), const MeshChunk *chunks, size_t count) {
    static Sink sink;
    Context context;
    SinkMemory memory = {0};
    context_open(&context, backend_cpu(), 1);
    sink_open(&sink, &context, sink_to_memory, &memory);
    MeshChunkList list = {chunks, count};
    Mesh mesh = mesh_of_chunks(&list, -1);
    write(&sink, &mesh);
    sink_flush(&sink);
    context_close(&context);
    return memory;
}

static const double corner[] = {0, 0, 0, 1.5, 0, 0, 0, 1e-7, 0};
static const float facing[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
static const uint32_t one_triangle[] = {0, 1, 2};
static const MeshChunk three_chunks[] = {
    {"old town", 0xff0000ff, corner, NULL, NULL, 3, one_triangle, 1},
    {"sea", 0x0000ff80, corner, facing, (const uint8_t[]){0, 51, 255, 0, 0, 0, 1, 1, 1}, 3, one_triangle, 1},
    {"sea", 0x0000ff80, corner, facing, NULL, 3, one_triangle, 1},
};

static void obj_numbers_vertices_and_normals_across_chunks(void **state) {
    SinkMemory obj = write_chunks(obj_write_mesh, three_chunks, 3);
    assert_string_equal(strchr(obj.bytes, '\n') + 1,
                        "o old_town\nv 0 0 0 1 0 0\nv 1.5 0 0 1 0 0\nv 0 1e-07 0 1 0 0\nf 1 2 3\n"
                        "o sea\nv 0 0 0 0 0.2 1\nv 1.5 0 0 0 0 0\nv 0 1e-07 0 0.004 0.004 0.004\n"
                        "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 4//1 5//2 6//3\n"
                        "v 0 0 0 0 0 1\nv 1.5 0 0 0 0 1\nv 0 1e-07 0 0 0 1\n"
                        "vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 7//4 8//5 9//6\n");
    free(obj.bytes);
}

static void ply_joins_the_parts(void **state) {
    SinkMemory ply = write_chunks(ply_write_mesh, three_chunks, 3);
    assert_non_null(strstr(ply.bytes, "element vertex 9\nproperty double x\n"));
    const char *body = strstr(ply.bytes, "end_header\n") + 11;
    assert_int_equal(ply.bytes + ply.size - body, 9 * 27 + 3 * 13);
    assert_memory_equal(ply.bytes + ply.size - 12, ((uint32_t[]){6, 7, 8}), 12);
    free(ply.bytes);
}

// Checks the container's lengths, and returns the JSON.
static json_t *read_glb(const MeshChunk *chunks, size_t count) {
    SinkMemory glb = write_chunks(glb_write_mesh, chunks, count);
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
    json_t *gltf = read_glb(three_chunks, 3);
    assert_int_equal(json_array_size(json_object_get(gltf, "nodes")), 2);
    assert_string_equal(json_string_value(member(gltf, "nodes", 0, "name")), "old town");
    assert_string_equal(json_string_value(member(gltf, "materials", 1, "name")), "sea");
    assert_string_equal(json_string_value(member(gltf, "materials", 1, "alphaMode")), "BLEND");
    assert_true(json_number_value(json_array_get(member(gltf, "accessors", 0, "max"), 1)) == (double)1e-7F);
    json_decref(gltf);

    gltf = read_glb(NULL, 0);
    assert_true(json_object_get(gltf, "asset") && !json_object_get(gltf, "nodes") &&
                !json_object_get(gltf, "buffers"));
    json_decref(gltf);

    MeshChunk many[200];
    char names[200][16];
    for (int i = 0; i < 200; i++) {
        snprintf(names[i], sizeof names[i], "%d", i);
        many[i] = three_chunks[0];
        many[i].part = names[i];
    }
    gltf = read_glb(many, 200);
    assert_string_equal(json_string_value(member(gltf, "nodes", 199, "name")), "199");
    json_decref(gltf);
}

static void floats_keep_a_far_part_and_refuse_what_they_cannot_hold(void **state) {
    double positions[24];
    MeshChunk cube = make_cube(positions, "cube", 0xffffffff, 1e9, 0.25);
    json_t *gltf = read_glb(&cube, 1);
    assert_true(json_number_value(json_array_get(member(gltf, "nodes", 0, "translation"), 0)) == 1e9);
    assert_true(json_number_value(json_array_get(member(gltf, "accessors", 0, "max"), 0)) == 0.25);
    json_decref(gltf);
    for (int tiny = 0; tiny < 2; tiny++) {
        cube = make_cube(positions, "cube", 0xffffffff, 0, tiny ? 1e-200 : 1e200);
        assert_null(write_chunks(glb_write_mesh, &cube, 1).bytes);
        assert_null(write_chunks(write_stl, &cube, 1).bytes);
    }
}

enum {
    SIDE = 100
};

typedef struct {
    uint8_t at[SIDE][SIDE][4];
} Pixels;

static Pixels draw(const MeshChunk *chunks, size_t count, RenderView view, int threads) {
    Context context;
    context_open(&context, backend_cpu(), threads);
    context.memory_limit = render_memory(SIDE, SIDE, 8);
    MeshChunkList list = {chunks, count};
    Mesh mesh = mesh_of_chunks(&list, -1);
    view.width = view.height = SIDE;
    Picture picture = render_mesh(&context, &mesh, &view);
    assert_true(context_ok(&context));
    Pixels pixels;
    memcpy(&pixels, picture.pixels, sizeof pixels);
    context_close(&context);
    return pixels;
}

static double covered_area(const Pixels *pixels) {
    double area = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            area += pixels->at[row][column][3] / 255.0;
    return area;
}

static void a_cube_looks_the_same_at_any_scale(void **state) {
    double positions[24];
    RenderView view = {.azimuth = 45, .elevation = 35.264389682754654}; // along a diagonal
    MeshChunk cube = make_cube(positions, "cube", 0xc08040ff, 0, 1);
    Pixels usual = draw(&cube, 1, view, 1);
    // The outline is a regular hexagon, 88 pixels from corner to corner.
    assert_float_equal(covered_area(&usual), 1.5 * sqrt(3) * 44 * 44, 15);
    int top = usual.at[28][50][0], left = usual.at[60][30][0], right = usual.at[60][70][0];
    assert_true(top > right + 20 && left > right + 20);

    const double scales[][2] = {{0, 0x1p1023}, {0, 0x1p-1070}, {0x1p50, 1}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        cube = make_cube(positions, "cube", 0xc08040ff, scales[i][0], scales[i][1]);
        Pixels scaled = draw(&cube, 1, view, 2);
        assert_memory_equal(&scaled, &usual, sizeof usual);
    }
}

static void the_camera_turns_and_a_frame_holds_it_still(void **state) {
    double west[24], east[24];
    MeshChunk cubes[] = {make_cube(west, "west", 0xff0000ff, -2, 1),
                         make_cube(east, "east", 0x0000ffff, 2, 1)};
    Pixels front = draw(cubes, 2, (RenderView){0}, 1), side = draw(cubes, 2, (RenderView){.azimuth = 90}, 1);
    assert_true(front.at[50][20][0] > 100 && front.at[50][80][2] > 100 && front.at[50][50][3] == 0);
    assert_true(side.at[50][50][2] > 100 && side.at[50][50][0] < 50);
    const double frame[] = {-3, -1, -1, 3, 1, 1};
    Pixels alone = draw(cubes, 1, (RenderView){.frame = frame, .frame_count = 2}, 1);
    assert_float_equal(covered_area(&alone), covered_area(&front) / 2, 1);
    assert_true(alone.at[50][20][3] == 255 && alone.at[50][80][3] == 0);
}

static void a_block_darkens_the_ground_beside_it(void **state) {
    double positions[24];
    const double ground[] = {-5, -1, -5, -5, -1, 5, 5, -1, 5, 5, -1, -5};
    MeshChunk chunks[] = {
        {"ground", 0xc0c0c0ff, ground, NULL, NULL, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2},
        make_cube(positions, "block", 0xc0c0c0ff, 0, 1)};
    Pixels plan = draw(chunks, 2, (RenderView){.elevation = 90}, 1);
    int open = plan.at[85][15][1], sunny_foot = plan.at[50][39][1], shadow = plan.at[39][62][1];
    assert_true(sunny_foot < open - 3 && shadow < sunny_foot - 25);
    assert_in_range(plan.at[15][15][1], open - 1, open + 1);
}

static void nothing_draws_the_background(void **state) {
    double positions[24];
    MeshChunk point = make_cube(positions, "point", 0xffffffff, 7, 0);
    for (size_t count = 0; count < 2; count++) {
        Pixels pixels = draw(
            &point, count, (RenderView){.background = 0x10203080, .elevation = 30, .ground_shadow = true}, 1);
        assert_memory_equal(pixels.at[50][50], ((uint8_t[]){0x10, 0x20, 0x30, 0x80}), 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_numbers_vertices_and_normals_across_chunks),
        cmocka_unit_test(ply_joins_the_parts),
        cmocka_unit_test(glb_has_a_node_and_material_for_each_part),
        cmocka_unit_test(floats_keep_a_far_part_and_refuse_what_they_cannot_hold),
        cmocka_unit_test(a_cube_looks_the_same_at_any_scale),
        cmocka_unit_test(the_camera_turns_and_a_frame_holds_it_still),
        cmocka_unit_test(a_block_darkens_the_ground_beside_it),
        cmocka_unit_test(nothing_draws_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
