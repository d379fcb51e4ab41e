// Writes one thing, such as a building, into a mesh for each of its materials. The same code runs twice: the
// first time the pen only counts. Triangles should first use vertices in the order of their numbers, since a
// compressed file then needs one byte for each.
#pragma once

#include "kernels/road/geometry.h"
#include "kernels/scene/cursor.h"
#include "kernels/street_model/tally.h"
#include "kernels/surfaces/atlases.h"

enum {
    PEN_LAYERS = 14,
};

// A mesh for each layer, and the tally of their vertices and triangles, in that order.
typedef struct {
    Tally tally;
    bool is_counting;
    uint8_t layer_of[MATERIAL_COUNT]; // for the materials that are in use
    Mesh meshes[PEN_LAYERS];
} PenCase;

typedef struct {
    const PenCase *to;
    double x, y; // where on the map its places are measured from
    uint32_t id;
    MaterialKind material;
    uint32_t layer;
    Color tint;
    MeshSize next[PEN_LAYERS];
} Pen;

KERNEL_FN uint32_t pen_case_layers(const PenCase *to) {
    return to->tally.kinds / 2;
}

KERNEL_FN void pen_begin(Pen *pen, const PenCase *to, uint32_t item) {
    pen->to = to;
    pen->x = pen->y = 0;
    pen->id = pen->layer = 0;
    for (uint32_t layer = 0; layer < PEN_LAYERS; layer++) {
        bool has_start = !to->is_counting && layer < pen_case_layers(to);
        pen->next[layer].vertices = has_start ? tally_start(&to->tally, 2 * layer, item) : 0;
        pen->next[layer].triangles = has_start ? tally_start(&to->tally, 2 * layer + 1, item) : 0;
    }
}

// The tally starts as zeros.
KERNEL_FN void pen_end(const Pen *pen, uint32_t item) {
    for (uint32_t layer = 0; pen->to->is_counting && layer < PEN_LAYERS; layer++) {
        if (pen->next[layer].vertices == 0)
            continue;
        *tally_at(&pen->to->tally, 2 * layer, item) = pen->next[layer].vertices;
        *tally_at(&pen->to->tally, 2 * layer + 1, item) = pen->next[layer].triangles;
    }
}

KERNEL_FN void pen_choose(Pen *pen, MaterialKind material, Color tint) {
    pen->material = material;
    pen->layer = pen->to->layer_of[material];
    pen->tint = tint;
}

// The number that the next vertex will have.
KERNEL_FN uint32_t pen_mark(const Pen *pen) {
    return pen->next[pen->layer].vertices;
}

// Points and directions here are east, north and up.
KERNEL_FN Vec3 raised(Vec place, float height) {
    return vec3(place.x, place.y, height);
}

// `on_texture` counts repeats from the texture's bottom left.
KERNEL_FN void pen_vertex(Pen *pen, Vec3 point, Vec3 normal, Vec on_texture) {
    const Mesh *mesh = &pen->to->meshes[pen->layer];
    uint32_t vertex = pen->next[pen->layer].vertices++;
    if (!mesh->positions)
        return;
    Uv uv = {on_texture.x, 1 - on_texture.y};
    normal = vec3_unit(normal, vec3(0, 0, 1));
    mesh->positions[vertex] = vec3((float)(pen->x + point.x), point.z, (float)(0 - (pen->y + point.y)));
    mesh->normals[vertex] = vec3(normal.x, normal.z, 0 - normal.y);
    mesh->colors[vertex] = pen->tint;
    if (mesh->uvs)
        mesh->uvs[vertex] = uv;
    if (mesh->ids)
        mesh->ids[vertex] = pen->id;
}

KERNEL_FN void pen_triangle(Pen *pen, uint32_t a, uint32_t b, uint32_t c) {
    MeshCursor cursor = {&pen->to->meshes[pen->layer], 0, pen->next[pen->layer].triangles++};
    if (cursor.mesh->positions)
        cursor_triangle(&cursor, a, b, c);
}

// Fills the convex polygon of the vertices since a mark.
KERNEL_FN void pen_fill(Pen *pen, uint32_t mark) {
    for (uint32_t vertex = mark + 2; vertex < pen_mark(pen); vertex++)
        pen_triangle(pen, mark, vertex - 1, vertex);
}

// Joins two rows of `count` vertices. Seen from outside, they run to the left and `upper` is above.
KERNEL_FN void pen_join(Pen *pen, uint32_t lower, uint32_t upper, uint32_t count) {
    for (uint32_t at = 0; at + 1 < count; at++) {
        pen_triangle(pen, lower + at + 1, lower + at, upper + at);
        pen_triangle(pen, lower + at + 1, upper + at, upper + at + 1);
    }
}

// A flat face, counter-clockwise from its bottom left corner. Its vertices are stored from the top left, so
// that walls which follow each other change place only once in four vertices, which packs far better.
KERNEL_FN void pen_quad(Pen *pen, Vec3 a, Vec3 b, Vec3 c, Vec3 d, Patch on_texture) {
    uint32_t mark = pen_mark(pen);
    Vec3 normal = vec3_cross(vec3_sub(c, a), vec3_sub(d, b));
    pen_vertex(pen, d, normal, vec(on_texture.left, on_texture.top));
    pen_vertex(pen, a, normal, vec(on_texture.left, on_texture.bottom));
    pen_vertex(pen, b, normal, vec(on_texture.right, on_texture.bottom));
    pen_vertex(pen, c, normal, vec(on_texture.right, on_texture.top));
    pen_fill(pen, mark);
}

// How often the material's texture repeats along a side. It is stretched a little, to a round number, which
// takes fewer bytes.
KERNEL_FN float pen_repeats(const Pen *pen, Vec3 from, Vec3 to) {
    float repeats = vec3_length(vec3_sub(to, from)) / material_metres(pen->material);
    float steps = repeats < 1 ? 16 : 4;
    return (float)math_round(repeats * steps) / steps;
}

// A face with the material's texture at about its true size.
KERNEL_FN void pen_tiled_quad(Pen *pen, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    pen_quad(pen, a, b, c, d, patch(0, 0, pen_repeats(pen, a, b), pen_repeats(pen, a, d)));
}

// An upright face, which looks to the right of the way from `from` to `to`.
KERNEL_FN void pen_wall(Pen *pen, Vec from, Vec to, float bottom, float top, Patch on_texture) {
    pen_quad(pen, raised(from, bottom), raised(to, bottom), raised(to, top), raised(from, top), on_texture);
}

KERNEL_FN void pen_tiled_wall(Pen *pen, Vec from, Vec to, float bottom, float top) {
    pen_tiled_quad(pen, raised(from, bottom), raised(to, bottom), raised(to, top), raised(from, top));
}

// A box with no underside. `half` is half its size along `axis` and across it. A lid that need not be lit
// truly borrows a vertex from each side.
KERNEL_FN void pen_box(Pen *pen, Vec middle, Vec axis, Vec half, float bottom, float top, bool is_lid_lit) {
    uint32_t mark = pen_mark(pen);
    Vec corners[4];
    for (int at = 0; at < 4; at++)
        corners[at] =
            vec_add(middle, vec_rotate(vec(at % 3 ? half.x : -half.x, at < 2 ? -half.y : half.y), axis));
    for (int at = 0; at < 4; at++)
        pen_tiled_wall(pen, corners[at], corners[(at + 1) % 4], bottom, top);
    if (is_lid_lit) {
        pen_tiled_quad(pen, raised(corners[0], top), raised(corners[1], top), raised(corners[2], top),
                       raised(corners[3], top));
        return;
    }
    pen_triangle(pen, mark, mark + 4, mark + 8);
    pen_triangle(pen, mark, mark + 8, mark + 12);
}
