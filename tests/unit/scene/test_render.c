// The 3D renderer, on scenes simple enough to know the answers, and against casting a ray through each
// sample.
#include "tests/unit/support.h"

#include "engine/render/render.h"
#include "kernels/math/random.h"
#include "tests/unit/scene/samples.h"

#include <stdlib.h>

enum {
    SIDE = 100,
    SOUP_TRIANGLES = 60,
};

typedef struct {
    uint8_t at[SIDE][SIDE][4];
} Pixels;

static Pixels take_pixels(Context *context, Picture picture) {
    assert_true(context_ok(context));
    Pixels pixels;
    memcpy(&pixels, picture.pixels, sizeof pixels);
    context_close(context);
    return pixels;
}

static Pixels draw(ScenePart *parts, size_t count, RenderView view, int threads) {
    Context context;
    context_open(&context, backend_cpu(), threads);
    view.width = view.height = SIDE;
    context.memory_limit = render_memory(&view);
    return take_pixels(&context, render_scene(&context, &(Scene){parts, count}, &view));
}

static double covered_area(const Pixels *pixels) {
    double area = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            area += pixels->at[row][column][3] / 255.0;
    return area;
}

static void a_cube_is_a_shaded_hexagon(void **state) {
    Vec3 positions[8];
    ScenePart cube = sample_cube(positions, 0xc08040ff, 0, 1);
    Pixels usual = draw(&cube, 1, (RenderView){.azimuth = 45, .elevation = 35.264389682754654}, 1);
    // Along a diagonal the outline is a regular hexagon, 88 pixels from corner to corner.
    assert_float_equal(covered_area(&usual), 1.5 * sqrt(3) * 44 * 44, 15);
    int top = usual.at[28][50][0], left = usual.at[60][30][0], right = usual.at[60][70][0];
    assert_true(top > right + 20 && left > right + 20);
}

static SinkMemory picture_of_cube_hull(double x, double half) {
    char points[8][96];
    for (int i = 0; i < 8; i++)
        snprintf(points[i], sizeof points[i], "[%.17e,%.17e,%.17e]", x + (i & 1 ? half : -half),
                 i & 2 ? half : -half, i & 4 ? half : -half);
    TestJob *job =
        test_run(2, "{\"type\":\"hull\",\"params\":{\"points\":[%s,%s,%s,%s,%s,%s,%s,%s]}}", points[0],
                 points[1], points[2], points[3], points[4], points[5], points[6], points[7]);
    SinkMemory png = test_write(job, "png", "width=100");
    test_job_free(job);
    return png;
}

static void a_hull_looks_the_same_at_any_scale(void **state) {
    SinkMemory usual = picture_of_cube_hull(0, 1);
    const double scales[][2] = {{0, 0x1p1023}, {0, 0x1p-1070}, {0x1p50, 1}};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        SinkMemory scaled = picture_of_cube_hull(scales[i][0], scales[i][1]);
        assert_int_equal(scaled.size, usual.size);
        assert_memory_equal(scaled.bytes, usual.bytes, usual.size);
        free(scaled.bytes);
    }
    free(usual.bytes);
}

static void the_camera_turns_and_an_outline_holds_it_still(void **state) {
    Vec3 west[8], east[8];
    ScenePart cubes[] = {sample_cube(west, 0xff0000ff, -2, 1), sample_cube(east, 0x0000ffff, 2, 1)};
    Pixels front = draw(cubes, 2, (RenderView){0}, 1), side = draw(cubes, 2, (RenderView){.azimuth = 90}, 1);
    assert_true(front.at[50][20][0] > 100 && front.at[50][80][2] > 100 && front.at[50][50][3] == 0);
    assert_true(side.at[50][50][2] > 100 && side.at[50][50][0] < 50);
    Context context;
    context_open(&context, backend_cpu(), 1);
    RenderView view = {SIDE, SIDE};
    RenderAim aim = aim_at_outline(&context, &view, (Vec3[]){{-3, -1, -1}, {3, 1, 1}}, 2);
    Renderer renderer = render_open(&context, &view, &aim);
    render_draw(&renderer, &cubes[0]);
    Pixels alone = take_pixels(&context, render_finish(&renderer));
    assert_float_equal(covered_area(&alone), covered_area(&front) / 2, 1);
    assert_true(alone.at[50][20][3] == 255 && alone.at[50][80][3] == 0);
}

static ScenePart floor_of(Vec3 corners[4]) {
    static uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    memcpy(corners, (Vec3[]){{-5, -1, -5}, {-5, -1, 5}, {5, -1, 5}, {5, -1, -5}}, 4 * sizeof(Vec3));
    return (ScenePart){"floor", {corners, .triangles = triangles, 4, 2}, material_plain(0xc0c0c0ff)};
}

static void a_block_darkens_the_ground_beside_it(void **state) {
    Vec3 corners[4], positions[8];
    ScenePart parts[] = {floor_of(corners), sample_cube(positions, 0xc0c0c0ff, 0, 1)};
    Pixels plan = draw(parts, 2, (RenderView){.elevation = 90}, 1);
    int open = plan.at[85][15][1], sunny_foot = plan.at[50][39][1], shadow = plan.at[39][62][1];
    assert_true(sunny_foot < open - 3 && shadow < sunny_foot - 25);
    assert_in_range(plan.at[15][15][1], open - 1, open + 1);
}

// The floor reaches behind the eye. What lies d ahead on it is 50 / d rows below the middle of the picture.
static void a_texture_and_a_floor_are_in_perspective(void **state) {
    Vec3 corners[4];
    ScenePart floor = floor_of(corners);
    uint8_t texels[50][4] = {0};
    for (int row = 0; row < 50; row++)
        texels[row][row < 15 ? 0 : 2] = 255; // red up to z = -2, and then blue
    floor.material.texture = (Texture){1, 50, texels[0]};
    floor.mesh.uvs = (Uv[]){{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    Pixels seen = draw(&floor, 1, (RenderView){.perspective = {{0, 0, 0}, {0, 0, -1}, 90}}, 1);
    assert_float_equal(covered_area(&seen), 100 * 40, 1);
    assert_true(seen.at[59][50][3] == 0 && seen.at[60][50][3] == 255);
    assert_true(seen.at[72][50][0] > 150 && seen.at[72][50][2] < 50);
    assert_true(seen.at[77][50][0] < 50 && seen.at[77][50][2] > 150);
}

// A plain 10 km wide, and an eye 10 m over its middle that looks level to the north.
static ScenePart plain_of(Vec3 corners[4], Color color) {
    ScenePart plain = floor_of(corners);
    for (int corner = 0; corner < 4; corner++)
        corners[corner] = vec3(1000 * corners[corner].x, -10, 1000 * corners[corner].z);
    plain.material = material_plain(color);
    return plain;
}

#define OUTDOORS ((RenderView){.perspective = {{0, 0, 0}, {0, 0, -1}, 20}, .is_outdoors = true})

static void out_of_doors_there_is_a_sky_and_far_things_fade_into_it(void **state) {
    Vec3 corners[4];
    ScenePart plain = plain_of(corners, 0x000000ff);
    Pixels seen = draw(&plain, 1, OUTDOORS, 1);
    assert_float_equal(covered_area(&seen), SIDE * SIDE, 0);
    assert_true(seen.at[45][50][2] > 200 && seen.at[45][50][2] > seen.at[45][50][0] + 10);
    for (int row = 52; row < 90; row += 6)
        assert_true(seen.at[row][50][2] > seen.at[row + 6][50][2]);
    assert_true(seen.at[51][50][2] > 150 && seen.at[99][50][2] < 50);
}

static void a_smooth_surface_mirrors_the_sky(void **state) {
    Vec3 corners[4];
    ScenePart plain = plain_of(corners, 0x000000ff);
    Pixels rough = draw(&plain, 1, OUTDOORS, 1);
    plain.material.roughness = 0.1;
    Pixels smooth = draw(&plain, 1, OUTDOORS, 1);
    assert_true(smooth.at[95][50][2] > rough.at[95][50][2] + 60);
}

static void a_fine_texture_shows_its_mean_from_afar(void **state) {
    Vec3 corners[4];
    ScenePart plain = plain_of(corners, 0x808080ff);
    Pixels grey = draw(&plain, 1, OUTDOORS, 1);
    uint8_t texels[8][8][4];
    for (int texel = 0; texel < 64; texel++)
        memset(texels[texel / 8][texel % 8], (texel / 8 + texel) % 2 * 255, 4);
    plain.material.texture = (Texture){8, 8, texels[0][0]};
    plain.mesh.uvs = (Uv[]){{0, 0}, {0, 4e4F}, {4e4F, 4e4F}, {4e4F, 0}};
    Pixels checked = draw(&plain, 1, OUTDOORS, 1);
    for (int row = 52; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            assert_in_range(checked.at[row][column][1], grey.at[row][column][1] - 2,
                            grey.at[row][column][1] + 2);
}

static void a_cutout_has_holes_for_the_eye_and_for_the_sun(void **state) {
    Vec3 below[4], above[4];
    ScenePart parts[] = {floor_of(below), floor_of(above)};
    Pixels open = draw(parts, 1, (RenderView){.elevation = 90}, 1);
    for (int corner = 0; corner < 4; corner++)
        above[corner].y += 0.5F;
    uint8_t texels[16][4] = {0};
    for (int column = 0; column < 8; column++)
        memcpy(texels[column], (uint8_t[]){255, 0, 0, 255}, 4);
    parts[1].material = (Material){.texture = {16, 1, texels[0]}, .alpha_use = ALPHA_CUTOUT};
    parts[1].mesh.uvs = (Uv[]){{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    Pixels seen = draw(parts, 2, (RenderView){.elevation = 90}, 1);
    assert_true(seen.at[50][28][0] > 150 && seen.at[50][28][1] < 50);
    assert_in_range(seen.at[50][75][1], open.at[50][75][1] - 3, open.at[50][75][1] + 3);
}

static void instances_look_like_their_copies(void **state) {
    Instance instances[] = {{{-2, 0, 0}, {0, 0.6F, 0}, 0.8F, {1, 2, 0.5F}},
                            {{2, 1, 0}, {0.8F, 0, 0}, 0.6F, {1, 1, 1}}};
    Vec3 original[8], placed[2][8];
    ScenePart instanced = sample_cube(original, 0xc08040ff, 0, 1), copies[2];
    instanced.instances = instances;
    instanced.instance_count = 2;
    for (int i = 0; i < 2; i++) {
        copies[i] = sample_cube(placed[i], 0xc08040ff, 0, 1);
        for (int corner = 0; corner < 8; corner++)
            placed[i][corner] = instance_place(&instances[i], original[corner]);
    }
    RenderView view = {.azimuth = 20, .elevation = 30};
    Pixels one = draw(&instanced, 1, view, 1), other = draw(copies, 2, view, 3);
    assert_true(covered_area(&one) > 1000);
    assert_memory_equal(&one, &other, sizeof one);
}

static void nothing_draws_the_background(void **state) {
    Vec3 positions[8];
    ScenePart point = sample_cube(positions, 0xffffffff, 7, 0);
    for (size_t count = 0; count < 2; count++) {
        Pixels pixels = draw(
            &point, count, (RenderView){.background = 0x10203080, .elevation = 30, .ground_shadow = true}, 1);
        assert_memory_equal(pixels.at[50][50], ((uint8_t[]){0x10, 0x20, 0x30, 0x80}), 4);
    }
}

// How far along a ray it meets a triangle (Moller and Trumbore 1997), or infinity.
static float cast_ray(Vec3 from, Vec3 along, const Vec3 corners[3]) {
    Vec3 first = vec3_sub(corners[1], corners[0]), second = vec3_sub(corners[2], corners[0]);
    Vec3 across = vec3_cross(along, second), offset = vec3_sub(from, corners[0]),
         up = vec3_cross(offset, first);
    float scale = 1 / vec3_dot(first, across), u = vec3_dot(offset, across) * scale,
          v = vec3_dot(along, up) * scale;
    float distance = vec3_dot(second, up) * scale;
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : INFINITY;
}

static bool agrees_with_ray(const LightArgs *light, const Mesh *soup, int column, int row) {
    const Camera *eye = &light->eye;
    Vec3 along = axes_combine(&eye->axes, vec3(((float)column + 0.5F - (float)eye->width / 2) / eye->scale,
                                               ((float)row + 0.5F - (float)eye->height / 2) / eye->scale, 1));
    float nearest = INFINITY;
    size_t hit = 0;
    for (size_t i = 0; i < soup->triangle_count; i++) {
        float distance = cast_ray(eye->origin, along, &soup->positions[3 * i]);
        hit = distance < nearest ? i : hit;
        nearest = MIN(nearest, distance);
    }
    uint64_t sample = light->samples[row * eye->width + column];
    if (sample == SAMPLE_EMPTY || nearest == INFINITY)
        return sample == SAMPLE_EMPTY && nearest == INFINITY;
    return sample_channel(sample, 0) == hit &&
           fabsf(camera_depth_of_code(eye, sample_depth_code(sample)) - nearest) < 1e-3F * nearest;
}

// The eye is amid triangles of all sizes, many of which pass behind it.
static void samples_are_what_rays_would_hit(void **state) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        Vec3 positions[3 * SOUP_TRIANGLES];
        Color colors[3 * SOUP_TRIANGLES];
        uint32_t triangles[3 * SOUP_TRIANGLES];
        for (uint32_t i = 0; i < 3 * SOUP_TRIANGLES; i++) {
            float at[3];
            for (uint32_t axis = 0; axis < 3; axis++)
                at[axis] =
                    (float)(random_signed(seed, i / 3 * 3 + axis) +
                            2 * random_unit(seed + 10, i / 3) * random_signed(seed + 20, 3 * i + axis));
            positions[i] = vec3(at[0], at[1], at[2]);
            colors[i] = i / 3 << 24 | 0xff;
            triangles[i] = i;
        }
        ScenePart soup = {"soup",
                          {positions, NULL, colors, NULL, triangles, 3 * SOUP_TRIANGLES, SOUP_TRIANGLES}};
        RenderView view = {70, 50, .perspective = {{0.1, 0.2, 0.4 * (double)seed}, {1, 0, -1}, 100}};
        Context context;
        context_open(&context, backend_cpu(), 2);
        RenderAim aim = aim_at_outline(&context, &view, positions, COUNT_OF(positions));
        Renderer renderer = render_open(&context, &view, &aim);
        render_draw(&renderer, &soup);
        int wrong = 0;
        for (int row = 0; row < aim.eye.height; row++)
            for (int column = 0; column < aim.eye.width; column++)
                wrong += !agrees_with_ray(&renderer.light, &soup.mesh, column, row);
        assert_in_range(wrong, 0, 3); // a ray may graze an edge
        context_close(&context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_is_a_shaded_hexagon),
        cmocka_unit_test(a_hull_looks_the_same_at_any_scale),
        cmocka_unit_test(the_camera_turns_and_an_outline_holds_it_still),
        cmocka_unit_test(a_block_darkens_the_ground_beside_it),
        cmocka_unit_test(a_texture_and_a_floor_are_in_perspective),
        cmocka_unit_test(out_of_doors_there_is_a_sky_and_far_things_fade_into_it),
        cmocka_unit_test(a_smooth_surface_mirrors_the_sky),
        cmocka_unit_test(a_fine_texture_shows_its_mean_from_afar),
        cmocka_unit_test(a_cutout_has_holes_for_the_eye_and_for_the_sun),
        cmocka_unit_test(instances_look_like_their_copies),
        cmocka_unit_test(nothing_draws_the_background),
        cmocka_unit_test(samples_are_what_rays_would_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
