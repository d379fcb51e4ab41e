// The signed distance to a mesh at the nodes of a grid, and the kernels of engine/collider/field.c.
#pragma once

#include "kernels/collider/solid_mesh.h"

enum {
    FIELD_STEPS = 64, // of a distance, in a cell
};

// Cells. At sharp edges and on sheets the field is this far from 0 on the surface itself.
#define FIELD_NOISE 0.6

typedef struct {
    Point3 origin;
    double cell;
    uint32_t size[3]; // nodes along each axis; x changes fastest
    int16_t *values;  // negative inside
} DistanceField;

KERNEL_FN size_t field_node(const DistanceField *field, uint32_t x, uint32_t y, uint32_t z) {
    return x + field->size[0] * (y + (size_t)field->size[1] * z);
}

KERNEL_FN size_t field_node_count(const DistanceField *field) {
    return field_node(field, 0, 0, field->size[2]);
}

KERNEL_FN Point3 field_cells(const DistanceField *field, Point3 point) {
    return point3_times(point3_minus(point, field->origin), 1 / field->cell);
}

// The cell that holds a coordinate, or the nearest.
KERNEL_FN uint32_t field_cell_along(const DistanceField *field, double cells, int axis) {
    return (uint32_t)(int32_t)CLAMP(cells, 0.0, field->size[axis] - 2.0);
}

// In cells. Beyond the grid it goes on growing.
KERNEL_FN double field_at(const DistanceField *field, Point3 point) {
    Point3 at = field_cells(field, point);
    uint32_t x = field_cell_along(field, at.x, 0), y = field_cell_along(field, at.y, 1),
             z = field_cell_along(field, at.z, 2);
    Point3 offset = point3(at.x - x, at.y - y, at.z - z);
    Point3 share = point3_greatest(point3(0, 0, 0), point3_least(point3(1, 1, 1), offset));
    double layers[2];
    for (uint32_t layer = 0; layer < 2; layer++) {
        const int16_t *near = field->values + field_node(field, x, y, z + layer),
                      *far = near + field->size[0];
        layers[layer] =
            math_mix(math_mix(near[0], near[1], share.x), math_mix(far[0], far[1], share.x), share.y);
    }
    return math_mix(layers[0], layers[1], share.z) / FIELD_STEPS + point3_reach(point3_minus(offset, share));
}

typedef struct {
    uint64_t large_seeds;      // of the triangles that have many
    uint32_t lines, odd_lines; // that meet the mesh, and that do not leave it as often as they enter
    uint32_t has_spread;       // set when a flood reaches a new node
} FieldTally;

typedef struct {
    SolidMesh mesh;
    DistanceField field;
    FieldTally *tally;
    double spacing;        // of the seeds on a triangle, in cells
    uint32_t *seed_starts; // for each triangle, how many it has; then scanned
    uint64_t *nearest;     // for each node, the way to the surface, packed
    int axis;              // of the lines in this launch
    uint32_t *crossings;   // for each node, those of the stretch of line before it
    uint8_t *marks;        // for each node
    bool is_sheet;         // whether the mesh is so open that only all three lines can put a node inside
} FieldArgs;

KERNEL_DECLARE(field_count_seeds, FieldArgs); // these two over triangles
KERNEL_DECLARE(field_cross, FieldArgs);
KERNEL_DECLARE(field_seed, FieldArgs);   // over seeds
KERNEL_DECLARE(field_spread, FieldArgs); // these three over the lines along `axis`
KERNEL_DECLARE(field_vote, FieldArgs);
KERNEL_DECLARE(field_flood, FieldArgs);
KERNEL_DECLARE(field_finish, FieldArgs); // over nodes
