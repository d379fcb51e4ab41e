#include "engine/coral/model/boxes.h"

#include "engine/coral/model/look.h"
#include "engine/coral/site_table.h"
#include "kernels/coral_model/pinches.h"
#include "kernels/runtime/primitives.h"

static void find_faces(Context *context, BoxArgs *boxes) {
    uint32_t count = boxes->cell_count;
    NeighbourArgs args = {site_table_make(context, boxes->cells, count)};
    boxes->open_faces = args.open_faces = CONTEXT_NEW(context, uint8_t, count);
    coral_find_open_faces(context, count, &args);
    if (boxes->cell_side > 1) {
        PinchArgs pinches = {args.table, args.open_faces, CONTEXT_NEW(context, uint8_t, count)};
        pinches_find(context, count, &pinches);
        boxes->pinches = pinches.pinches;
    }
    context_free(context, args.table.slots);
}

BoxArgs boxes_open(Context *context, const CoralShape *shape, const Skeleton *skeleton, const Site *cells,
                   float cell_side) {
    BoxArgs boxes = {cells,
                     skeleton->count,
                     skeleton->balls,
                     .cell_side = cell_side,
                     .paint = coral_shape_paint(shape),
                     .seed = shape->seed};
    if (shape->style == CORAL_VOXELS)
        find_faces(context, &boxes);
    return boxes;
}

// Sets the counts of `args->mesh`, and for faces also where each cell's begin.
static void count_boxes(Context *context, BoxArgs *args, uint32_t cell_count) {
    if (!args->open_faces) {
        args->mesh.vertex_count = cell_count * CUBES_IN_CELL * BOX_CORNERS;
        args->mesh.triangle_count = cell_count * CUBES_IN_CELL * BOX_TRIANGLES;
        return;
    }
    args->first_vertex = CONTEXT_NEW(context, uint32_t, cell_count);
    args->first_triangle = CONTEXT_NEW(context, uint32_t, cell_count);
    boxes_count_faces(context, cell_count, args);
    args->mesh.vertex_count = primitive_scan(context, args->first_vertex, cell_count);
    args->mesh.triangle_count = primitive_scan(context, args->first_triangle, cell_count);
}

uint32_t boxes_count_triangles(Context *context, const BoxArgs *boxes) {
    BoxArgs args = *boxes;
    uint64_t mark = context_mark(context);
    count_boxes(context, &args, args.cell_count);
    context_release(context, mark);
    return args.mesh.triangle_count;
}

Mesh boxes_make(Context *context, const BoxArgs *boxes, uint32_t first_cell, uint32_t cell_count) {
    BoxArgs args = *boxes;
    args.first_cell = first_cell;
    count_boxes(context, &args, cell_count);
    scene_check_size(context, args.mesh.triangle_count);
    args.mesh = mesh_allocate(context, args.mesh.vertex_count, args.mesh.triangle_count, true);
    if (args.open_faces)
        boxes_emit_faces(context, cell_count, &args);
    else
        boxes_emit_cubes(context, cell_count, &args);
    context_free(context, args.first_vertex);
    context_free(context, args.first_triangle);
    return args.mesh;
}
