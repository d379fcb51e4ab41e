// The walk round an outline keeps the high side on its left, and adds a point at each side of a square that
// it crosses.
#include "engine/draw/contour.h"

typedef struct {
    Context *context;
    const SampleGrid *field;
    float level;
    uint8_t *seen; // for each sample: whether the outline that passes just west of it is traced
    double *points;
    uint32_t *ring_starts;
    size_t point_count, point_room, ring_count, ring_room;
} ContourTracer;

static bool is_high(const ContourTracer *tracer, int x, int y) {
    return contour_sample(tracer->field, x, y) >= tracer->level;
}

static void add_point(ContourTracer *tracer, int x, int y, int out_x, int out_y) {
    if (tracer->point_count == tracer->point_room) {
        tracer->point_room = 2 * tracer->point_room + 4096;
        tracer->points = context_resize(tracer->context, tracer->points, tracer->point_count,
                                        tracer->point_room, 2 * sizeof(double));
    }
    if (tracer->points)
        contour_crossing(tracer->field, tracer->level, x, y, out_x, out_y,
                         tracer->points + 2 * tracer->point_count++);
}

// Notes that a ring begins at the next point, or that the last one has ended.
static void add_ring_start(ContourTracer *tracer) {
    if (tracer->ring_count == tracer->ring_room) {
        tracer->ring_room = 2 * tracer->ring_room + 256;
        tracer->ring_starts = context_resize(tracer->context, tracer->ring_starts, tracer->ring_count,
                                             tracer->ring_room, sizeof(uint32_t));
    }
    if (tracer->ring_starts)
        tracer->ring_starts[tracer->ring_count++] = (uint32_t)tracer->point_count;
}

static void trace_ring(ContourTracer *tracer, int first_x, int first_y) {
    add_ring_start(tracer);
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
}

Shapes contour_trace(Context *context, const SampleGrid *field, float level) {
    ContourTracer tracer = {.context = context, .field = field, .level = level};
    tracer.seen = CONTEXT_NEW_ZEROED(context, uint8_t, (size_t)field->columns * field->rows);
    for (int y = 0; y < field->rows && context_ok(context); y++) {
        const float *values = field->values + (size_t)y * field->columns;
        const uint8_t *seen = tracer.seen + (size_t)y * field->columns;
        for (int x = 0; x < field->columns; x++)
            if (values[x] >= level && (x == 0 || values[x - 1] < level) && !seen[x])
                trace_ring(&tracer, x, y);
    }
    uint32_t ring_range[] = {0, (uint32_t)tracer.ring_count};
    add_ring_start(&tracer);
    context_free(context, tracer.seen);
    Shapes area = {.points = tracer.points,
                   .ring_starts = tracer.ring_starts,
                   .shape_starts = drawing_copy(context, ring_range, sizeof ring_range)};
    area.count = ring_range[1] > 0 && context_ok(context);
    return area;
}
