// Beyond its edge the field counts as low, so every outline closes. A walk keeps the high side on its
// left and goes from one crossed side of a square to the next.
#include "engine/contour.h"

#include "kernels/math.h"

typedef struct {
    Context *context;
    const Field *field;
    float level;
    uint8_t *seen; // for each sample: whether the outline that passes just west of it is traced
    double *points;
    uint32_t *sizes;
    size_t point_count, point_room, ring_count, ring_room;
} Tracer;

static bool is_inside(const Field *field, int x, int y) {
    return x >= 0 && y >= 0 && x < field->columns && y < field->rows;
}

static float value_at(const Field *field, int x, int y) {
    return field->values[(size_t)y * field->columns + x];
}

static bool is_high(const Tracer *tracer, int x, int y) {
    return is_inside(tracer->field, x, y) && value_at(tracer->field, x, y) >= tracer->level;
}

// Adds where the level lies between a high sample and its low neighbour.
static void add_point(Tracer *tracer, int x, int y, int out_x, int out_y) {
    const Field *field = tracer->field;
    if (tracer->point_count == tracer->point_room) {
        tracer->point_room = 2 * tracer->point_room + 4096;
        tracer->points = context_resize(tracer->context, tracer->points, tracer->point_count,
                                        tracer->point_room, 2 * sizeof(double));
    }
    if (!tracer->points)
        return;
    double share = 0, high = value_at(field, x, y);
    if (is_inside(field, x + out_x, y + out_y))
        share = (high - tracer->level) / (high - value_at(field, x + out_x, y + out_y));
    double *point = tracer->points + 2 * tracer->point_count++;
    point[0] = field->x + (x + share * out_x) * field->step_x;
    point[1] = field->y + (y + share * out_y) * field->step_y;
}

static void add_ring(Tracer *tracer, size_t size) {
    if (tracer->ring_count == tracer->ring_room) {
        tracer->ring_room = 2 * tracer->ring_room + 256;
        tracer->sizes = context_resize(tracer->context, tracer->sizes, tracer->ring_count, tracer->ring_room,
                                       sizeof(uint32_t));
    }
    if (tracer->sizes)
        tracer->sizes[tracer->ring_count++] = (uint32_t)size;
}

static void trace_ring(Tracer *tracer, int first_x, int first_y) {
    size_t first_point = tracer->point_count;
    int x = first_x, y = first_y, out_x = -1, out_y = 0;
    do {
        add_point(tracer, x, y, out_x, out_y);
        tracer->seen[(size_t)y * tracer->field->columns + x] |= out_x < 0;
        int ahead_x = -out_y, ahead_y = out_x;
        if (!is_high(tracer, x + ahead_x, y + ahead_y)) {
            out_x = ahead_x;
            out_y = ahead_y;
        } else if (!is_high(tracer, x + ahead_x + out_x, y + ahead_y + out_y)) {
            x += ahead_x;
            y += ahead_y;
        } else {
            x += ahead_x + out_x;
            y += ahead_y + out_y;
            out_x = -ahead_x;
            out_y = -ahead_y;
        }
    } while ((x != first_x || y != first_y || out_x >= 0) && tracer->points);
    add_ring(tracer, tracer->point_count - first_point);
}

void contour_emit(Context *context, const Field *field, float level, const DrawingSink *sink) {
    uint64_t mark = context_mark(context);
    Tracer tracer = {.context = context, .field = field, .level = level};
    tracer.seen = CONTEXT_NEW_ZEROED(context, uint8_t, (size_t)field->columns * field->rows);
    for (int y = 0; y < field->rows && context_ok(context); y++) {
        const float *values = field->values + (size_t)y * field->columns;
        const uint8_t *seen = tracer.seen + (size_t)y * field->columns;
        for (int x = 0; x < field->columns; x++)
            if (values[x] >= level && (x == 0 || values[x - 1] < level) && !seen[x])
                trace_ring(&tracer, x, y);
    }
    if (tracer.ring_count > 0 && context_ok(context))
        sink->take(sink->state, &(Shape){SHAPE_AREA, tracer.points, tracer.point_count, tracer.sizes,
                                         .ring_count = tracer.ring_count});
    context_release(context, mark);
}
