#include "kernels/coral_model/bricks.h"

#include "kernels/math/morton.h"

#include <stdlib.h>

// The voxel nearest to the ball's centre that is above the floor.
KERNEL_FN Site core_of(const Volume *volume, const Ball *ball) {
    Site core = site_near(volume_to_voxels(volume, ball->at));
    core.y = volume->has_floor ? MAX(core.y, 0) : core.y;
    return core;
}

KERNEL_FN Site core_of_parent(const BrickArgs *a, const Ball *ball) {
    return core_of(&a->volume, ball->parent < 0 ? ball : &a->balls[ball->parent]);
}

typedef struct {
    int32_t first, last;
} BrickSpan;

KERNEL_FN BrickSpan span_along_axis(float centre, float reach, int32_t core, int32_t parent) {
    int32_t first = math_floor(centre - reach), last = math_floor(centre + reach) + 1;
    BrickSpan span = {MIN(first, MIN(core, parent) - 1) >> BRICK_SHIFT,
                      MAX(last, MAX(core, parent) + 1) >> BRICK_SHIFT};
    return span;
}

// The bricks that a ball's field or its link to its parent touches, with a margin of one voxel.
KERNEL_FN void find_spans(const BrickArgs *a, const Ball *ball, BrickSpan spans[3]) {
    Vec3 at = volume_to_voxels(&a->volume, ball->at);
    float reach = ball->radius * a->volume.resolution + a->blend;
    Site core = core_of(&a->volume, ball), parent = core_of_parent(a, ball);
    spans[0] = span_along_axis(at.x, reach, core.x, parent.x);
    spans[1] = span_along_axis(at.y, reach, core.y, parent.y);
    spans[2] = span_along_axis(at.z, reach, core.z, parent.z);
    if (a->volume.has_floor)
        spans[1].first = MAX(spans[1].first, -1);
}

KERNEL(bricks_count_members, BrickArgs) {
    BrickSpan spans[3];
    find_spans(a, &a->balls[i], spans);
    uint32_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= spans[axis].last - spans[axis].first + 1;
    a->first_of_ball[i] = count;
}

KERNEL(bricks_list_members, BrickArgs) {
    BrickSpan spans[3];
    find_spans(a, &a->balls[i], spans);
    uint32_t member = a->first_of_ball[i];
    for (int32_t z = spans[2].first; z <= spans[2].last; z++) {
        for (int32_t y = spans[1].first; y <= spans[1].last; y++) {
            for (int32_t x = spans[0].first; x <= spans[0].last; x++) {
                a->keys[member] = morton_key(x - a->corner.x, y - a->corner.y, z - a->corner.z);
                a->members[member++] = i;
            }
        }
    }
}

KERNEL(bricks_find_firsts, BrickArgs) {
    a->is_first[i] = i == 0 || a->keys[i] != a->keys[i - 1];
}

KERNEL(bricks_find_places, BrickArgs) {
    uint64_t key = a->keys[a->first_of_brick[i]];
    Site place = {a->corner.x + morton_coordinate(key, 0), a->corner.y + morton_coordinate(key, 1),
                  a->corner.z + morton_coordinate(key, 2)};
    a->volume.places[i] = place;
}

KERNEL(bricks_find_neighbours, BrickArgs) {
    Site at = a->volume.places[i];
    BrickNeighbours *neighbours = &a->volume.neighbours[i];
    for (int corner = 0; corner < 8; corner++) {
        Site after = {at.x + (corner & 1), at.y + (corner >> 1 & 1), at.z + (corner >> 2)};
        neighbours->after[corner] = site_table_find(&a->table, after);
    }
    for (int axis = 0; axis < 3; axis++) {
        Site before = {at.x - (axis == 0), at.y - (axis == 1), at.z - (axis == 2)};
        neighbours->before[axis] = site_table_find(&a->table, before);
    }
}

// Moves by one voxel, along the axis on which there is farthest to go.
KERNEL_FN Site step_towards(Site at, Site end) {
    int32_t x = abs(end.x - at.x), y = abs(end.y - at.y), z = abs(end.z - at.z);
    if (x >= y && x >= z)
        at.x += (end.x > at.x) - (end.x < at.x);
    else if (y >= z)
        at.y += end.y > at.y ? 1 : -1;
    else
        at.z += end.z > at.z ? 1 : -1;
    return at;
}

// Marks the voxels from a ball's core to its parent's, which share faces however coarse the grid is.
KERNEL(bricks_draw_links, BrickArgs) {
    Site at = core_of(&a->volume, &a->balls[i]), end = core_of_parent(a, &a->balls[i]);
    do {
        uint32_t brick = site_table_find(&a->table, site_shifted(at, BRICK_SHIFT));
        uint32_t address = volume_address(brick, at.x, at.y, at.z);
        atomic_or_u64(&a->anchors[address / SLICE_VOXELS], 1ULL << address % SLICE_VOXELS);
        at = step_towards(at, end);
    } while (!site_equal(at, end));
}
