// The street model's textures.
#include "tests/unit/support.h"

#include "engine/road/street_model/materials.h"

#include <stdlib.h>

typedef void MaterialCheck(MaterialKind kind, const Material *material, const Material *of_other_seed);

static void check_each_pattern(MaterialCheck *check) {
    Context context;
    context_open(&context, backend_cpu(), 2);
    Materials one = {1}, other = {2};
    for (MaterialKind kind = 0; kind < MATERIAL_COUNT; kind++) {
        Material material = materials_get(&context, &one, kind),
                 second = materials_get(&context, &other, kind);
        assert_ptr_equal(material.texture.pixels, materials_get(&context, &one, kind).texture.pixels);
        if (material.is_pattern)
            check(kind, &material, &second);
    }
    context_close(&context);
}

// The mean step in green from a column to the next, or from a row.
static double step_after(const Texture *texture, int line, bool is_row) {
    size_t side = (size_t)texture->width, along = is_row ? 1 : side, across = is_row ? side : 1;
    double sum = 0;
    for (size_t at = 0; at < side; at++)
        sum += abs(texture->pixels[4 * (at * along + (size_t)line * across) + 1] -
                   texture->pixels[4 * (at * along + ((size_t)line + 1) % side * across) + 1]);
    return sum / (double)side;
}

// The two atlases are not meant to repeat, and a shed's wall only sideways.
static void check_seams(MaterialKind kind, const Material *material, const Material *of_other_seed) {
    const Texture *texture = &material->texture;
    int directions = kind == MATERIAL_FRONTS || kind == MATERIAL_FOLIAGE ? 0
                     : kind == MATERIAL_SHED_WALL                        ? 1
                                                                         : 2;
    for (int is_row = 0; is_row < directions; is_row++) {
        double greatest = 0;
        for (int line = 0; line + 1 < texture->width; line++)
            greatest = fmax(greatest, step_after(texture, line, is_row));
        if (step_after(texture, texture->width - 1, is_row) > 1.2 * greatest)
            fail_msg("%s has a seam", material->name);
    }
    assert_memory_not_equal(texture->pixels, of_other_seed->texture.pixels,
                            4 * (size_t)(texture->width * texture->height));
}

static void textures_tile_and_follow_the_seed(void **state) {
    check_each_pattern(check_seams);
}

static void check_means(MaterialKind kind, const Material *material, const Material *of_other_seed) {
    size_t count = (size_t)material->texture.width * (size_t)material->texture.height;
    double means[4] = {0};
    for (size_t at = 0; at < 4 * count; at++)
        means[at % 4] += material->texture.pixels[at] / (double)count;
    for (int channel = 0; channel < 3; channel++)
        if (fabs(means[channel] - color_channel(material->color, channel)) > 10)
            fail_msg("%s is %.0f, %.0f, %.0f in the mean", material->name, means[0], means[1], means[2]);
    assert_int_equal(means[3] > 254.5, material->alpha_use == ALPHA_UNUSED);
}

// Formats without textures show that colour instead.
static void a_materials_colour_is_its_textures_mean(void **state) {
    check_each_pattern(check_means);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_tile_and_follow_the_seed),
        cmocka_unit_test(a_materials_colour_is_its_textures_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
