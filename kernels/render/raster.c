#include "kernels/render/raster.h"

#include "kernels/render/coverage.h"

// A little under a half, so that leaves do not thin out as their texture is blurred by distance.
#define HOLE_ALPHA 112.0F

KERNEL(render_find_instances, InstanceSightArgs) {
    const Instance *instance = &a->instances[i];
    float radius = a->radius * MAX(instance->scale.x, MAX(instance->scale.y, instance->scale.z));
    a->is_seen[i] = camera_may_see(&a->camera, instance_place(instance, a->centre), radius);
}

typedef struct {
    const uint32_t *vertices;
    const Instance *instance; // or NULL
    Vec3 seen[3];
    SampleBox box;
    Coverage coverage;
} SeenTriangle;

KERNEL_FN Vec3 place_corner(const RasterArgs *a, const SeenTriangle *triangle, int corner) {
    Vec3 position = a->mesh.positions[triangle->vertices[corner]];
    return triangle->instance ? instance_place(triangle->instance, position) : position;
}

// Returns false if there is nothing of the triangle to draw.
KERNEL_FN bool see_triangle(const RasterArgs *a, uint32_t in_batch, SeenTriangle *triangle) {
    uint64_t index = a->first_triangle + in_batch;
    triangle->instance = a->instances ? &a->instances[a->chosen[index / a->mesh.triangle_count]] : NULL;
    triangle->vertices = &a->mesh.triangles[3 * (a->instances ? index % a->mesh.triangle_count : index)];
    triangle->seen[0] = camera_see(&a->camera, place_corner(a, triangle, 0));
    triangle->seen[1] = camera_see(&a->camera, place_corner(a, triangle, 1));
    triangle->seen[2] = camera_see(&a->camera, place_corner(a, triangle, 2));
    return coverage_find_box(&a->camera, triangle->seen, &triangle->box) &&
           coverage_begin(&triangle->coverage, &a->camera, triangle->seen) &&
           !(a->is_closed && triangle->coverage.faces_away);
}

// What is blended over a triangle. It is looked up at the first sample that shows, since many have none.
typedef struct {
    bool is_known;
    uint64_t flat_normal; // packed
    Vec3 normals[3];      // in the eye's axes, and turned to face it
    bool has_one_color;
    Color colors[3];
} Surface;

KERNEL_FN Vec3 face_eye(const RasterArgs *a, const SeenTriangle *triangle, Vec3 normal) {
    return vec3_scale(axes_measure(&a->camera.axes, normal), triangle->coverage.faces_away ? -1.0F : 1.0F);
}

KERNEL_FN Color filtered(Color color, Color filter) {
    Color product = 0;
    for (int channel = 0; channel < 3; channel++)
        product =
            (product | (Color)(color_channel(color, channel) * color_channel(filter, channel) / UINT8_MAX))
            << 8;
    return filter ? product : color;
}

KERNEL_FN void look_up_surface(const RasterArgs *a, const SeenTriangle *triangle, Surface *surface) {
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = triangle->vertices[corner];
        surface->colors[corner] = filtered(a->mesh.colors ? a->mesh.colors[vertex] : a->color, a->filter);
        if (!a->mesh.normals)
            continue;
        Vec3 normal = a->mesh.normals[vertex];
        surface->normals[corner] =
            face_eye(a, triangle, triangle->instance ? instance_normal(triangle->instance, normal) : normal);
    }
    if (!a->mesh.normals) {
        Vec3 first = place_corner(a, triangle, 0);
        Vec3 normal = vec3_cross(vec3_sub(place_corner(a, triangle, 1), first),
                                 vec3_sub(place_corner(a, triangle, 2), first));
        surface->flat_normal = sample_pack_normal(face_eye(a, triangle, normal));
    }
    surface->has_one_color =
        surface->colors[0] == surface->colors[1] && surface->colors[0] == surface->colors[2];
    surface->is_known = true;
}

// Here and below, the x, y and z of `shares` are those of the three corners, and add up to 1.
KERNEL_FN Color blend_colors(const Color colors[3], Vec3 shares) {
    Color blend = 0;
    for (int channel = 0; channel < 3; channel++) {
        Vec3 values = vec3(color_channel(colors[0], channel), color_channel(colors[1], channel),
                           color_channel(colors[2], channel));
        blend = (blend | (Color)(int)(vec3_dot(values, shares) + 0.5F)) << 8;
    }
    return blend;
}

// How the texture's coordinates change from one sample to the next. `slopes` are those of the corners'
// weights, over the sum of the weights, and the corners' coordinates are measured from the sample's.
KERNEL_FN Uv uv_step(Vec3 us, Vec3 vs, Vec3 slopes) {
    Uv step = {vec3_dot(us, slopes), vec3_dot(vs, slopes)};
    return step;
}

KERNEL_FN Texel texel_at(const RasterArgs *a, const SeenTriangle *triangle, Vec3 shares, double per_weight) {
    const uint32_t *vertices = triangle->vertices;
    const EdgeFunction *edges = triangle->coverage.weights;
    Uv first = a->mesh.uvs[vertices[0]], second = a->mesh.uvs[vertices[1]], third = a->mesh.uvs[vertices[2]];
    Vec3 us = vec3(first.u, second.u, third.u), vs = vec3(first.v, second.v, third.v);
    Uv uv = {vec3_dot(us, shares), vec3_dot(vs, shares)};
    us = vec3_sub(us, vec3(uv.u, uv.u, uv.u));
    vs = vec3_sub(vs, vec3(uv.v, uv.v, uv.v));
    Vec3 across = vec3((float)(edges[0].per_x * per_weight), (float)(edges[1].per_x * per_weight),
                       (float)(edges[2].per_x * per_weight));
    Vec3 down = vec3((float)(edges[0].per_y * per_weight), (float)(edges[1].per_y * per_weight),
                     (float)(edges[2].per_y * per_weight));
    return mipmap_texel(&a->texture, uv, uv_step(us, vs, across), uv_step(us, vs, down));
}

KERNEL_FN Color color_at(const RasterArgs *a, const Surface *surface, Vec3 shares, Texel texel) {
    Color color = surface->has_one_color ? surface->colors[0] : blend_colors(surface->colors, shares);
    if (a->texture.count > 0) {
        Color tint = a->is_tinted ? color : ~(Color)0;
        color = 0;
        for (int channel = 0; channel < 3; channel++)
            color = (color |
                     (Color)(int)(texel.channels[channel] * (float)color_channel(tint, channel) / 255 + 0.5F))
                    << 8;
    }
    Color gloss = texel.channels[3] < a->glossy_alpha ? SAMPLE_GLOSSY << 8 : 0;
    return a->is_outdoors ? (color & ~(SAMPLE_GLOSSY << 8)) | gloss : color;
}

KERNEL_FN uint64_t normal_at(const RasterArgs *a, const Surface *surface, Vec3 shares) {
    if (!a->mesh.normals)
        return surface->flat_normal;
    Vec3 sum = vec3_step(vec3_scale(surface->normals[0], shares.x), surface->normals[1], shares.y);
    return sample_pack_normal(vec3_step(sum, surface->normals[2], shares.z));
}

// Pits are darker too. A skin that is too fine to be seen fades, or it would shimmer.
KERNEL_FN uint64_t sample_of_skin(const RasterArgs *a, const SeenTriangle *triangle, Vec3 shares,
                                  uint32_t code, Color color) {
    const float unseen_samples = 2, clear_samples = 6, pit_shade = 0.24F;
    Vec3 at = vec3(0, 0, 0), normal = at;
    for (int corner = 0; corner < 3; corner++) {
        at = vec3_step(at, a->mesh.positions[triangle->vertices[corner]], vec3_along(shares, corner));
        normal = vec3_step(normal, a->mesh.normals[triangle->vertices[corner]], vec3_along(shares, corner));
    }
    normal = vec3_unit(normal, vec3(0, 1, 0));
    float samples =
        a->skin.spacing * a->camera.scale / (a->camera.has_perspective ? camera_see(&a->camera, at).z : 1);
    float strength = (float)math_smoothstep(unseen_samples, clear_samples, samples);
    SkinRelief relief = skin_relief(&a->skin, at, normal);
    float light = 1 + strength * pit_shade * CLAMP(relief.height, -1.5F, 0.5F);
    Color shaded = 0;
    for (int channel = 0; channel < 3; channel++)
        shaded = (shaded | (Color)(int)MIN(light * (float)color_channel(color, channel), 255.0F)) << 8;
    return sample_pack(
        code, sample_pack_normal(face_eye(a, triangle, vec3_step(normal, relief.slope, -strength))), shaded);
}

KERNEL_FN uint32_t depth_code_at(const RasterArgs *a, size_t place) {
    return a->samples ? sample_depth_code(a->samples[place]) : a->shadows[place];
}

KERNEL_FN void draw_row(const RasterArgs *a, const SeenTriangle *triangle, Surface *surface, int row,
                        int first, int last) {
    const Camera *camera = &a->camera;
    const EdgeFunction *edges = triangle->coverage.weights;
    double middle = 0.5 * camera->width - 0.5, y = row - (0.5 * camera->height - 0.5), at_middle[3];
    for (int corner = 0; corner < 3; corner++) {
        at_middle[corner] = edges[corner].per_y * y + edges[corner].base;
        coverage_narrow(edges[corner].per_x, at_middle[corner], middle, &first, &last);
    }
    float depth_scale = camera_depth_scale(camera);
    for (int column = first; column <= last; column++) {
        double x = column - middle, u = edges[0].per_x * x + at_middle[0];
        double v = edges[1].per_x * x + at_middle[1], w = edges[2].per_x * x + at_middle[2];
        if (MIN(u, MIN(v, w)) < 0)
            continue;
        double share = 1 / (u + v + w);
        double depth = (u * triangle->seen[0].z + v * triangle->seen[1].z + w * triangle->seen[2].z) * share;
        if (!(depth >= camera->near && depth <= camera->far))
            continue;
        uint32_t code = camera_depth_code(camera, depth_scale, depth);
        size_t place = (size_t)row * (size_t)camera->width + (size_t)column;
        // Another thread may be lowering this sample. Reading it too early only costs a wasted atomic.
        if (code > depth_code_at(a, place))
            continue;
        Vec3 shares = vec3((float)(u * share), (float)(v * share), (float)(w * share));
        Texel texel = {{0, 0, 0, UINT8_MAX}};
        if (a->texture.count > 0 && (a->samples || a->has_holes))
            texel = texel_at(a, triangle, shares, share);
        if (a->has_holes && texel.channels[3] < HOLE_ALPHA)
            continue;
        if (!a->samples) {
            atomic_min_u32(&a->shadows[place], code);
            continue;
        }
        if (!surface->is_known)
            look_up_surface(a, triangle, surface);
        Color color = color_at(a, surface, shares, texel);
        atomic_min_u64(&a->samples[place], a->skin.kind == SKIN_NONE
                                               ? sample_pack(code, normal_at(a, surface, shares), color)
                                               : sample_of_skin(a, triangle, shares, code, color));
    }
}

// No sample of the triangle has a lower depth code. One code is spared for rounding.
KERNEL_FN uint32_t least_depth_code(const Camera *camera, const Vec3 seen[3]) {
    float nearest = MIN(seen[0].z, MIN(seen[1].z, seen[2].z));
    uint32_t code =
        camera_depth_code(camera, camera_depth_scale(camera), CLAMP(nearest, camera->near, camera->far));
    return MAX(code, 1U) - 1;
}

// The ends of a row are passed over as far as something nearer has been drawn there, since the triangle could
// change nothing. In a deep scene that is most rows, whole.
KERNEL_FN void draw_within(const RasterArgs *a, const SeenTriangle *triangle, SampleBox box) {
    Surface surface = {false};
    uint32_t least_code = least_depth_code(&a->camera, triangle->seen);
    for (int row = box.top; row <= box.bottom; row++) {
        size_t start = (size_t)row * (size_t)a->camera.width;
        int first = box.left, last = box.right;
        while (first <= last && depth_code_at(a, start + first) < least_code)
            first++;
        while (first < last && depth_code_at(a, start + last) < least_code)
            last--;
        if (first <= last)
            draw_row(a, triangle, &surface, row, first, last);
    }
}

KERNEL_FN uint32_t count_tiles(int first, int last, int side) {
    return (uint32_t)((last - first) / side + 1);
}

// One atomic gives a large triangle both its entry and its tiles, so the entries are in order of their tiles.
KERNEL_WITH_GRAIN(render_triangles, RasterArgs, 1024) {
    SeenTriangle triangle;
    if (!see_triangle(a, i, &triangle))
        return;
    SampleBox box = triangle.box;
    if ((box.right - box.left + 1) * (box.bottom - box.top + 1) <= a->tile_side * a->tile_side) {
        draw_within(a, &triangle, box);
        return;
    }
    uint64_t tiles = (uint64_t)count_tiles(box.left, box.right, a->tile_side) *
                     count_tiles(box.top, box.bottom, a->tile_side);
    uint64_t before = atomic_add_u64(a->tally, tiles << RASTER_TRIANGLE_BITS | 1);
    a->large[before & RASTER_TRIANGLE_MASK] = (before >> RASTER_TRIANGLE_BITS) << RASTER_TRIANGLE_BITS | i;
}

KERNEL_FN uint64_t find_entry(const RasterArgs *a, uint64_t tile) {
    uint32_t low = 0, high = a->large_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (a->large[middle] >> RASTER_TRIANGLE_BITS <= tile)
            low = middle;
        else
            high = middle;
    }
    return a->large[low];
}

KERNEL_WITH_GRAIN(render_tiles, RasterArgs, 4) {
    uint64_t entry = find_entry(a, a->first_tile + i);
    SeenTriangle triangle;
    if (!see_triangle(a, (uint32_t)(entry & RASTER_TRIANGLE_MASK), &triangle))
        return;
    SampleBox box = triangle.box;
    uint32_t tile = (uint32_t)(a->first_tile + i - (entry >> RASTER_TRIANGLE_BITS));
    uint32_t across = count_tiles(box.left, box.right, a->tile_side);
    box.left += (int)(tile % across) * a->tile_side;
    box.top += (int)(tile / across) * a->tile_side;
    box.right = MIN(box.right, box.left + a->tile_side - 1);
    box.bottom = MIN(box.bottom, box.top + a->tile_side - 1);
    if (!coverage_misses(&triangle.coverage, &a->camera, box))
        draw_within(a, &triangle, box);
}
