#include "engine/road/sheet/shape_list.h"

#define FIRST_ROOM 1024

static uint32_t more_room(size_t needed) {
    return (uint32_t)(2 * needed + FIRST_ROOM);
}

// A list of starts has one entry more than there are items, and the first is 0.
static uint32_t *grow_starts(Context *context, uint32_t *starts, size_t count, size_t room) {
    uint32_t *grown = context_resize(context, starts, starts ? count + 1 : 0, room + 1, sizeof *starts);
    if (grown)
        grown[0] = 0;
    return grown;
}

double *shape_list_begin_ring(Context *context, ShapeList *list, size_t most_points) {
    if (list->point_count + most_points > list->point_room) {
        list->point_room = more_room(list->point_count + most_points);
        list->points =
            context_resize(context, list->points, list->point_count, list->point_room, 2 * sizeof(double));
    }
    if (list->ring_count == list->ring_room) {
        list->ring_room = more_room(list->ring_count);
        list->ring_starts = grow_starts(context, list->ring_starts, list->ring_count, list->ring_room);
    }
    return context->status == STATUS_OK ? list->points + 2 * (size_t)list->point_count : NULL;
}

void shape_list_end_ring(ShapeList *list, size_t points) {
    list->point_count += (uint32_t)points;
    list->ring_starts[++list->ring_count] = list->point_count;
}

void shape_list_end_shape(Context *context, ShapeList *list, uint8_t tag, uint32_t id) {
    if (list->count == list->room) {
        list->room = more_room(list->count);
        list->shape_starts = grow_starts(context, list->shape_starts, list->count, list->room);
        list->tags = context_resize(context, list->tags, list->count, list->room, sizeof *list->tags);
        list->ids = context_resize(context, list->ids, list->count, list->room, sizeof *list->ids);
    }
    if (context->status != STATUS_OK || list->shape_starts[list->count] == list->ring_count)
        return;
    list->tags[list->count] = tag;
    list->ids[list->count] = id;
    list->shape_starts[++list->count] = list->ring_count;
}

Shapes shape_list_shapes(const ShapeList *list) {
    return (Shapes){list->count, list->points, .ring_starts = list->ring_starts,
                    .shape_starts = list->shape_starts, .tags = list->tags};
}
