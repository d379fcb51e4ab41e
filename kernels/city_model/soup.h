// Loose triangles, which are cut at the sides of a window as they are added. Each is of a sheet, and
// soup_weld.h makes a mesh of each sheet. A kernel runs twice, first to count its triangles and then to write
// them. So it needs no knowledge of how many it will make, or of which vertices it shares.
#pragma once

#include "kernels/city_model/extent.h"
#include "kernels/scene/mesh.h"

enum {
    SOUP_SHEET_BITS = 5,
    SOUP_SHEETS = 1 << SOUP_SHEET_BITS,
    SOUP_MAX_CORNERS = 8, // of a triangle that four sides have cut
};

#define SOUP_NORMAL_STEPS 511.0F // from 0 to 1
#define SOUP_LEAST_AREA 1e-5F    // twice the square metres of the smallest triangle that is kept

typedef struct {
    Vec3 position, normal;
    Uv uv; // in metres
    Color color;
} SoupVertex;

// It has no padding, since equal ones are found by their words.
typedef struct {
    Vec3 position;
    uint32_t normal; // ten bits for each axis
    Uv uv;
    Color color;
} PackedVertex;

typedef struct {
    Extent window;
    uint32_t wanted; // a bit for each sheet that is kept
    bool is_plain;   // all goes to sheet 0, with positions alone
    // For each index of a launch: its triangles while they are counted, and then where they start.
    uint32_t *runs;
    PackedVertex *corners; // three for each triangle; NULL while they are counted
    uint64_t *sheets;      // for each triangle
} Soup;

typedef struct {
    const Soup *soup;
    uint32_t next; // triangle
} SoupCursor;

KERNEL_FN SoupVertex soup_vertex(Vec3 position, Vec3 normal, float u, float v, Color color) {
    SoupVertex vertex = {position, normal, {u, v}, color};
    return vertex;
}

KERNEL_FN SoupCursor soup_begin(const Soup *soup, uint32_t index) {
    SoupCursor cursor = {soup, soup->corners ? soup->runs[index] : 0};
    return cursor;
}

KERNEL_FN void soup_end(const SoupCursor *cursor, uint32_t index) {
    if (!cursor->soup->corners)
        cursor->soup->runs[index] = cursor->next;
}

KERNEL_FN uint32_t soup_pack_axis(float value) {
    return (uint32_t)math_round((CLAMP(value, -1.0F, 1.0F) + 1) * SOUP_NORMAL_STEPS);
}

KERNEL_FN Vec3 soup_unpack_normal(uint32_t bits) {
    Vec3 steps = vec3((float)(bits & 1023), (float)(bits >> 10 & 1023), (float)(bits >> 20));
    return vec3_unit(vec3_sub(steps, vec3(SOUP_NORMAL_STEPS, SOUP_NORMAL_STEPS, SOUP_NORMAL_STEPS)),
                     vec3(0, 1, 0));
}

// Adding zero turns -0 into 0.
KERNEL_FN PackedVertex soup_pack(const SoupVertex *vertex, bool is_plain) {
    PackedVertex packed = {vec3_add(vertex->position, vec3(0, 0, 0)), 0, {0, 0}, 0};
    if (is_plain)
        return packed;
    packed.normal = soup_pack_axis(vertex->normal.x) | soup_pack_axis(vertex->normal.y) << 10 |
                    soup_pack_axis(vertex->normal.z) << 20;
    packed.uv.u = vertex->uv.u + 0.0F;
    packed.uv.v = vertex->uv.v + 0.0F;
    packed.color = vertex->color;
    return packed;
}

// Twice the area, along the normal.
KERNEL_FN Vec3 soup_facing(const SoupVertex *a, const SoupVertex *b, const SoupVertex *c) {
    return vec3_cross(vec3_sub(b->position, a->position), vec3_sub(c->position, a->position));
}

// Adds a triangle whole, wherever it lies.
KERNEL_FN void soup_store(SoupCursor *cursor, int sheet, const SoupVertex *a, const SoupVertex *b,
                          const SoupVertex *c) {
    const Soup *soup = cursor->soup;
    Vec3 facing = soup_facing(a, b, c);
    if (!(vec3_dot(facing, facing) >= SOUP_LEAST_AREA * SOUP_LEAST_AREA))
        return;
    size_t triangle = cursor->next++;
    if (!soup->corners)
        return;
    soup->sheets[triangle] = soup->is_plain ? 0 : (uint64_t)sheet;
    soup->corners[3 * triangle] = soup_pack(a, soup->is_plain);
    soup->corners[3 * triangle + 1] = soup_pack(b, soup->is_plain);
    soup->corners[3 * triangle + 2] = soup_pack(c, soup->is_plain);
}

KERNEL_FN SoupVertex soup_mix(const SoupVertex *from, const SoupVertex *to, float share) {
    return soup_vertex(vec3_step(from->position, vec3_sub(to->position, from->position), share),
                       vec3_step(from->normal, vec3_sub(to->normal, from->normal), share),
                       from->uv.u + (to->uv.u - from->uv.u) * share,
                       from->uv.v + (to->uv.v - from->uv.v) * share,
                       color_mix(from->color, to->color, share));
}

// Axis 0 is east, and 1 north.
KERNEL_FN float soup_coordinate(const SoupVertex *vertex, int axis) {
    return axis == 0 ? vertex->position.x : -vertex->position.z;
}

// It is measured from the lower end, so the triangles and the windows on either side get the same point.
KERNEL_FN SoupVertex soup_crossing(const SoupVertex *one, const SoupVertex *other, int axis, float side) {
    bool rises = soup_coordinate(one, axis) < soup_coordinate(other, axis);
    const SoupVertex *low = rises ? one : other, *high = rises ? other : one;
    float start = soup_coordinate(low, axis);
    SoupVertex crossing = soup_mix(low, high, (side - start) / (soup_coordinate(high, axis) - start));
    if (axis == 0)
        crossing.position.x = side;
    else
        crossing.position.z = -side;
    return crossing;
}

// Keeps what is below the side, or else what is at it or above. Returns the number of corners left.
KERNEL_FN int soup_cut(SoupVertex *ring, int count, int axis, float side, bool keeps_below) {
    SoupVertex kept[SOUP_MAX_CORNERS];
    int total = 0;
    for (int at = 0; at < count; at++) {
        const SoupVertex *own = &ring[at], *next = &ring[at + 1 < count ? at + 1 : 0];
        bool is_kept = (soup_coordinate(own, axis) < side) == keeps_below;
        if (is_kept && total < SOUP_MAX_CORNERS)
            kept[total++] = *own;
        if (is_kept != ((soup_coordinate(next, axis) < side) == keeps_below) && total < SOUP_MAX_CORNERS)
            kept[total++] = soup_crossing(own, next, axis, side);
    }
    for (int at = 0; at < total; at++)
        ring[at] = kept[at];
    return total;
}

KERNEL_RARE_FN void soup_store_cut(SoupCursor *cursor, int sheet, const SoupVertex *a, const SoupVertex *b,
                                   const SoupVertex *c) {
    const Extent *window = &cursor->soup->window;
    SoupVertex ring[SOUP_MAX_CORNERS] = {*a, *b, *c};
    int count = 3;
    for (int axis = 0; axis < 2; axis++) {
        count = soup_cut(ring, count, axis, (float)window->low[axis], false);
        count = soup_cut(ring, count, axis, (float)window->high[axis], true);
    }
    for (int last = 2; last < count; last++)
        soup_store(cursor, sheet, &ring[0], &ring[last - 1], &ring[last]);
}

// A bit for each side of the window that a vertex is beyond.
KERNEL_FN unsigned soup_sides_passed(const Extent *window, const SoupVertex *vertex) {
    float x = soup_coordinate(vertex, 0), y = soup_coordinate(vertex, 1);
    return (x < (float)window->low[0] ? 1U : 0U) | (x >= (float)window->high[0] ? 2U : 0U) |
           (y < (float)window->low[1] ? 4U : 0U) | (y >= (float)window->high[1] ? 8U : 0U);
}

// Adds what the window has of a triangle. One that faces against its vertices' normals is dropped: it comes
// from a shape that has folded over, and lies under another.
KERNEL_RARE_FN void soup_triangle(SoupCursor *cursor, int sheet, const SoupVertex *a, const SoupVertex *b,
                                  const SoupVertex *c) {
    const Extent *window = &cursor->soup->window;
    unsigned first = soup_sides_passed(window, a), second = soup_sides_passed(window, b),
             third = soup_sides_passed(window, c);
    if (!(cursor->soup->wanted >> sheet & 1) || (first & second & third) != 0 ||
        vec3_dot(soup_facing(a, b, c), vec3_add(vec3_add(a->normal, b->normal), c->normal)) < 0)
        return;
    if (first | second | third)
        soup_store_cut(cursor, sheet, a, b, c);
    else
        soup_store(cursor, sheet, a, b, c);
}

KERNEL_FN void soup_quad(SoupCursor *cursor, int sheet, const SoupVertex corners[4]) {
    soup_triangle(cursor, sheet, &corners[0], &corners[1], &corners[2]);
    soup_triangle(cursor, sheet, &corners[0], &corners[2], &corners[3]);
}

typedef struct {
    Soup soup;
    Mesh mesh;
    int sheet;
    bool is_whole; // the mesh is not cut at the window's sides
} SoupMeshArgs;

// Adds a mesh's positions and colours. For each of its triangles.
KERNEL_DECLARE(soup_add_mesh, SoupMeshArgs);
