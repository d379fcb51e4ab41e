// Shapes that are added one by one, in the arena of a context on the CPU. After a failure nothing is added.
#pragma once

#include "kernels/draw/shapes.h"
#include "kernels/runtime/context.h"

// It starts zeroed.
typedef struct {
    uint32_t count, ring_count, point_count;
    uint32_t room, ring_room, point_room;
    double *points;
    uint32_t *ring_starts, *shape_starts;
    uint8_t *tags;
    uint32_t *ids; // for each shape: what it stands for
} ShapeList;

// Makes room for a ring of up to so many points, and returns where the first goes, or NULL.
double *shape_list_begin_ring(Context *context, ShapeList *list, size_t most_points);
void shape_list_end_ring(ShapeList *list, size_t points);

// Makes one shape of the rings since the last, if there are any.
void shape_list_end_shape(Context *context, ShapeList *list, uint8_t tag, uint32_t id);

Shapes shape_list_shapes(const ShapeList *list);
