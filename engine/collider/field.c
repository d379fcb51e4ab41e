// Distances are exact beside the surface, and spread from there along the grid's lines.
//
// A node is inside if a flood from the grid's edge cannot reach it, which needs no sense in the faces' sides
// and so suits doubled meshes. A flood leaks through any hole, so the three lines through each node also
// vote, by the sides of the faces that they cross. Where the holes are a large share of the mesh, it is taken
// for a sheet such as an open bin, and the votes must be unanimous.
#include "engine/collider/field.h"

#include "kernels/runtime/primitives.h"

#define MOST_CELLS 200.0  // along a side
#define COARSENING 1.02   // of the cells, from one grid that is tried to the next
#define SEED_SPACING 0.75 // cells
#define SHEET_SHARE 0.1   // of the lines, that pass through holes

enum {
    MOST_SEEDS = 1 << 25, // more are spread wider
    MOST_FLOODS = 32,     // what they have not reached is too winding a cave to matter
};

// The margins are awkward fractions of a cell, so that the faces of a regular mesh do not fall on nodes.
static DistanceField lay_grid(PointBox box) {
    const Point3 margin = {1.4142, 1.3183, 1.5772};
    Point3 span = point3_minus(box.high, box.low);
    for (DistanceField field = {.cell = point3_reach(span) / MOST_CELLS};; field.cell *= COARSENING) {
        field.origin = point3_step(box.low, margin, -field.cell);
        for (int axis = 0; axis < 3; axis++)
            field.size[axis] =
                (uint32_t)(point3_on_axis(span, axis) / field.cell + point3_on_axis(margin, axis)) + 3;
        if ((double)field.size[0] * field.size[1] * field.size[2] <= FIELD_MAX_NODES)
            return field;
    }
}

static size_t lines_in(const FieldArgs *args) {
    return field_node_count(&args->field) / args->field.size[args->axis];
}

static FieldTally take_tally(Context *context, const FieldArgs *args) {
    FieldTally tally;
    context_download(context, &tally, args->tally, sizeof tally);
    context_fill(context, args->tally, 0, sizeof tally);
    return tally;
}

static void find_distances(Context *context, FieldArgs *args) {
    args->seed_starts = CONTEXT_NEW(context, uint32_t, args->mesh.triangle_count);
    for (args->spacing = SEED_SPACING;; args->spacing *= 2) {
        field_count_seeds(context, args->mesh.triangle_count, args);
        if (take_tally(context, args).large_seeds <= MOST_SEEDS)
            break;
    }
    field_seed(context, primitive_scan(context, args->seed_starts, args->mesh.triangle_count), args);
    for (args->axis = 0; args->axis < 3; args->axis++)
        field_spread(context, lines_in(args), args);
}

static void find_sides(Context *context, FieldArgs *args) {
    size_t nodes = field_node_count(&args->field);
    args->crossings = CONTEXT_NEW(context, uint32_t, nodes);
    for (args->axis = 0; args->axis < 3; args->axis++) {
        context_fill(context, args->crossings, 0, nodes * sizeof *args->crossings);
        field_cross(context, args->mesh.triangle_count, args);
        field_vote(context, lines_in(args), args);
    }
    FieldTally tally = take_tally(context, args);
    args->is_sheet = tally.odd_lines > SHEET_SHARE * tally.lines;
    for (int flood = 0; flood < MOST_FLOODS && (flood == 0 || take_tally(context, args).has_spread); flood++)
        for (args->axis = 0; args->axis < 3; args->axis++)
            field_flood(context, lines_in(args), args);
}

DistanceField field_make(Context *context, const SolidMesh *mesh, PointBox box) {
    FieldArgs args = {*mesh, lay_grid(box)};
    size_t nodes = field_node_count(&args.field);
    args.field.values = CONTEXT_NEW(context, int16_t, nodes);
    uint64_t mark = context_mark(context);
    args.tally = CONTEXT_NEW_ZEROED(context, FieldTally, 1);
    args.nearest = context_alloc_filled(context, nodes, sizeof(uint64_t), 0xff);
    args.marks = CONTEXT_NEW_ZEROED(context, uint8_t, nodes);
    find_distances(context, &args);
    find_sides(context, &args);
    field_finish(context, nodes, &args);
    context_release(context, mark);
    return args.field;
}
