#include "kernels/scene/charts.h"

#include "kernels/math/disjoint_sets.h"

#define AXIS_BITS 3
#define LEAST_FACING 0.3F // a triangle takes the axis of its smooth normals if it faces along that by so much
#define TRIANGLE_BITS 26
#define REACH 1.45F       // texels beyond a triangle that may be blended with its own
#define REACH_STEPS 40.0F // in a texel

// Axes count -x, +x, -y, +y, -z, +z.
KERNEL_FN uint32_t axis_of(Vec3 normal) {
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    int along = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    return (uint32_t)(2 * along + (vec3_along(normal, along) > 0));
}

KERNEL_FN Vec3 axis_direction(uint32_t axis) {
    float sign = axis % 2 ? 1.0F : -1.0F;
    return vec3(axis / 2 == 0 ? sign : 0, axis / 2 == 1 ? sign : 0, axis / 2 == 2 ? sign : 0);
}

// The way that a texture's rows run, as it is seen from outside.
KERNEL_FN Vec3 axis_across(uint32_t axis) {
    return axis_direction((axis / 2 + 1) % 3 * 2 + 1);
}

KERNEL_FN uint32_t axis_of_triangle(const ChartArgs *a, uint32_t triangle) {
    return a->kinds[triangle] % (1 << AXIS_BITS);
}

KERNEL(charts_sort_triangles, ChartArgs) {
    const uint32_t *corners = a->whole.triangles + 3 * (size_t)i;
    Vec3 middle = vec3(0, 0, 0), smooth = middle, first = a->whole.positions[corners[0]];
    for (uint32_t corner = 0; corner < 3; corner++) {
        middle = vec3_step(middle, a->whole.positions[corners[corner]], 1 / (3 * a->cell_side));
        smooth = vec3_add(smooth, a->whole.normals[corners[corner]]);
        a->vertices[3 * (size_t)i + corner] = corners[corner];
        a->corners[3 * (size_t)i + corner] = 3 * i + corner;
    }
    Vec3 face = vec3_unit(vec3_cross(vec3_sub(a->whole.positions[corners[1]], first),
                                     vec3_sub(a->whole.positions[corners[2]], first)),
                          smooth);
    uint32_t axis =
        vec3_dot(face, axis_direction(axis_of(smooth))) >= LEAST_FACING ? axis_of(smooth) : axis_of(face);
    uint32_t cell = (uint32_t)noise_floor(middle.x) * 0x8da6b343U +
                    (uint32_t)noise_floor(middle.y) * 0xd8163841U +
                    (uint32_t)noise_floor(middle.z) * 0xcb1ab31fU;
    a->kinds[i] = cell << AXIS_BITS | axis;
    a->sets[i] = i;
}

// The first sorted corner that has the same vertex and kind.
KERNEL_FN uint32_t first_alike(const ChartArgs *a, uint32_t sorted) {
    uint32_t first = sorted, kind = a->kinds[a->corners[sorted] / 3];
    for (uint32_t at = sorted; at-- > 0 && a->vertices[at] == a->vertices[sorted];)
        first = a->kinds[a->corners[at] / 3] == kind ? at : first;
    return first;
}

KERNEL(charts_join, ChartArgs) {
    uint32_t first = first_alike(a, i);
    a->numbers[i] = first == i;
    if (first != i)
        sets_join(a->sets, a->corners[i] / 3, a->corners[first] / 3);
}

KERNEL(charts_find_roots, ChartArgs) {
    uint32_t root = sets_root(a->sets, i);
    lower_u32(&a->sets[i], root);
    a->charts[i] = root == i;
}

KERNEL(charts_copy_vertices, ChartArgs) {
    uint32_t first = first_alike(a, i), copy = a->numbers[first], triangle = a->corners[i] / 3;
    a->cut.triangles[a->corners[i]] = copy;
    if (first != i)
        return;
    Vec3 normal = a->whole.normals[a->vertices[i]], across = axis_across(axis_of_triangle(a, triangle));
    Vec3 any_tangent = vec3_unit(vec3_cross(normal, axis_direction(axis_of_triangle(a, triangle))), across);
    a->cut.positions[copy] = a->whole.positions[a->vertices[i]];
    a->cut.colors[copy] = a->whole.colors[a->vertices[i]];
    a->cut.normals[copy] = normal;
    a->cut.tangents[copy] = vec3_unit(vec3_step(across, normal, -vec3_dot(across, normal)), any_tangent);
    a->owners[copy] = triangle;
}

KERNEL_FN uint32_t chart_of_vertex(const ChartArgs *a, uint32_t vertex) {
    return a->charts[a->sets[a->owners[vertex]]];
}

// In texels, before its chart is shifted.
KERNEL_FN Uv laid_flat(const ChartArgs *a, uint32_t vertex) {
    uint32_t axis = axis_of_triangle(a, a->owners[vertex]);
    Vec3 at = a->cut.positions[vertex], across = axis_across(axis),
         down = vec3_cross(across, axis_direction(axis));
    Uv flat = {a->density * vec3_dot(at, across), a->density * vec3_dot(at, down)};
    return flat;
}

KERNEL(charts_clear_boxes, ChartArgs) {
    ChartBox empty = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    a->boxes[i] = empty;
}

KERNEL(charts_measure, ChartArgs) {
    Uv flat = laid_flat(a, i);
    ChartBox *box = &a->boxes[chart_of_vertex(a, i)];
    for (int side = 0; side < 2; side++) {
        int32_t texel = math_round(side ? flat.v : flat.u);
        atomic_min_i32(&box->low[side], texel - CHART_MARGIN);
        atomic_max_i32(&box->high[side], texel + CHART_MARGIN);
    }
}

KERNEL(charts_place, ChartArgs) {
    Uv flat = laid_flat(a, i);
    const int32_t *shift = a->shifts + 2 * (size_t)chart_of_vertex(a, i);
    Uv uv = {(float)(((double)flat.u + shift[0]) / a->texture.width),
             (float)(((double)flat.v + shift[1]) / a->texture.height)};
    a->cut.uvs[i] = uv;
}

// A triangle on the texture. The x, y and z of each vector are for its three corners.
typedef struct {
    Vec3 us, vs; // in texels
    float twice_area;
} FlatTriangle;

KERNEL_FN FlatTriangle flat_triangle(const ChartArgs *a, uint32_t triangle) {
    const uint32_t *corners = a->cut.triangles + 3 * (size_t)triangle;
    Uv first = a->cut.uvs[corners[0]], second = a->cut.uvs[corners[1]], third = a->cut.uvs[corners[2]];
    FlatTriangle flat = {vec3_scale(vec3(first.u, second.u, third.u), (float)a->texture.width),
                         vec3_scale(vec3(first.v, second.v, third.v), (float)a->texture.height), 0};
    flat.twice_area =
        (flat.us.y - flat.us.x) * (flat.vs.z - flat.vs.x) - (flat.us.z - flat.us.x) * (flat.vs.y - flat.vs.x);
    return flat;
}

// The corners' weights at the middle of a texel, which add up to 1. A triangle without area has the same all
// over.
KERNEL_FN Vec3 weights_at(const FlatTriangle *flat, int32_t column, int32_t row) {
    const float least_area = 1e-4F;
    if (fabsf(flat->twice_area) < least_area)
        return vec3_scale(vec3(1, 1, 1), 1.0F / 3);
    Vec3 us = vec3_step(flat->us, vec3(1, 1, 1), -(float)column - 0.5F),
         vs = vec3_step(flat->vs, vec3(1, 1, 1), -(float)row - 0.5F);
    return vec3_scale(vec3_cross(us, vs), 1 / flat->twice_area);
}

// In texels, and 0 inside it.
KERNEL_FN float distance_outside(const FlatTriangle *flat, int32_t column, int32_t row) {
    Vec3 weights = weights_at(flat, column, row);
    if (MIN(weights.x, MIN(weights.y, weights.z)) >= 0 && weights.x != weights.y)
        return 0;
    float least = INFINITY;
    for (int from = 0; from < 3; from++) {
        Vec3 start = vec3(vec3_along(flat->us, from), vec3_along(flat->vs, from), 0);
        Vec3 side = vec3_sub(
            vec3(vec3_along(flat->us, (from + 1) % 3), vec3_along(flat->vs, (from + 1) % 3), 0), start);
        Vec3 offset = vec3_sub(vec3((float)column + 0.5F, (float)row + 0.5F, 0), start);
        float along = vec3_dot(offset, side) / (vec3_dot(side, side) + 1e-12F);
        offset = vec3_step(offset, side, -CLAMP(along, 0.0F, 1.0F));
        least = MIN(least, vec3_dot(offset, offset));
    }
    return sqrtf(least);
}

KERNEL_FN int32_t least_texel(Vec3 places) {
    return math_round(MIN(places.x, MIN(places.y, places.z))) - CHART_MARGIN;
}

// One past it.
KERNEL_FN int32_t greatest_texel(Vec3 places) {
    return math_round(MAX(places.x, MAX(places.y, places.z))) + CHART_MARGIN;
}

// The nearest triangle wins a texel, and of equals the first.
KERNEL_WITH_GRAIN(charts_claim_texels, ChartArgs, 256) {
    FlatTriangle flat = flat_triangle(a, i);
    int32_t left = MAX(least_texel(flat.us), 0), right = MIN(greatest_texel(flat.us), a->texture.width);
    int32_t bottom = MIN(greatest_texel(flat.vs), a->texture.height);
    for (int32_t row = MAX(least_texel(flat.vs), 0); row < bottom; row++) {
        for (int32_t column = left; column < right; column++) {
            float distance = distance_outside(&flat, column, row);
            if (distance < REACH)
                atomic_min_u32(&a->painters[(size_t)row * (size_t)a->texture.width + (size_t)column],
                               (uint32_t)(distance * REACH_STEPS + (distance > 0)) << TRIANGLE_BITS | i);
        }
    }
}

KERNEL_FN Vec3 blend_corners(const Vec3 *values, const uint32_t *corners, Vec3 weights) {
    return vec3_step(vec3_step(vec3_scale(values[corners[0]], weights.x), values[corners[1]], weights.y),
                     values[corners[2]], weights.z);
}

// In the frame that a viewer makes of the tangents.
KERNEL_FN Vec3 normal_of_texel(const ChartArgs *a, uint32_t triangle, int32_t column, int32_t row) {
    const uint32_t *corners = a->cut.triangles + 3 * (size_t)triangle;
    FlatTriangle flat = flat_triangle(a, triangle);
    Vec3 weights = weights_at(&flat, column, row);
    Vec3 within = vec3(MAX(weights.x, 0.0F), MAX(weights.y, 0.0F), MAX(weights.z, 0.0F));
    Vec3 normal = vec3_unit(blend_corners(a->cut.normals, corners, within), a->cut.normals[corners[0]]);
    Vec3 tangent = vec3_unit(blend_corners(a->cut.tangents, corners, within), a->cut.tangents[corners[0]]);
    Vec3 slope = skin_relief(&a->skin, blend_corners(a->cut.positions, corners, weights), normal).slope;
    return vec3_unit(vec3(-vec3_dot(slope, tangent), -vec3_dot(slope, vec3_cross(normal, tangent)), 1),
                     vec3(0, 0, 1));
}

KERNEL_WITH_GRAIN(charts_bake, ChartArgs, 1024) {
    int32_t row = (int32_t)(i / (uint32_t)a->texture.width), column = (int32_t)i - row * a->texture.width;
    Vec3 normal = a->painters[i] == UINT32_MAX
                      ? vec3(0, 0, 1)
                      : normal_of_texel(a, a->painters[i] % (1U << TRIANGLE_BITS), column, row);
    for (int channel = 0; channel < 3; channel++)
        a->texture.pixels[4 * (size_t)i + channel] =
            (uint8_t)math_round(127.5 + 127.49 * vec3_along(normal, channel));
    a->texture.pixels[4 * (size_t)i + 3] = UINT8_MAX;
}
