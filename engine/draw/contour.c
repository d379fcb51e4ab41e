// The walk round an outline keeps the high side on its left, and adds a point at each side of a square that
// it crosses.
#include "engine/draw/contour.h"

#include "kernels/runtime/primitives.h"

typedef struct {
    Context *context;
    const SampleGrid *field;
    float level;
    uint8_t *seen;        // for each sample: whether the outline that passes just west of it is traced
    uint32_t *west_rings; // unless NULL, that outline's number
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
        if (tracer->west_rings && out_x < 0)
            tracer->west_rings[(size_t)y * tracer->field->columns + x] = (uint32_t)tracer->ring_count - 1;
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

static bool begins_run(const ContourTracer *tracer, const float *row, int x) {
    return row[x] >= tracer->level && (x == 0 || row[x - 1] < tracer->level);
}

// Returns how many rings there are.
static uint32_t trace_rings(ContourTracer *tracer) {
    const SampleGrid *field = tracer->field;
    tracer->seen = CONTEXT_NEW_ZEROED(tracer->context, uint8_t, (size_t)field->columns * field->rows);
    for (int y = 0; y < field->rows && context_ok(tracer->context); y++) {
        const float *values = field->values + (size_t)y * field->columns;
        const uint8_t *seen = tracer->seen + (size_t)y * field->columns;
        for (int x = 0; x < field->columns; x++)
            if (begins_run(tracer, values, x) && !seen[x])
                trace_ring(tracer, x, y);
    }
    uint32_t count = (uint32_t)tracer->ring_count;
    add_ring_start(tracer);
    context_free(tracer->context, tracer->seen);
    return count;
}

Shapes contour_trace(Context *context, const SampleGrid *field, float level) {
    ContourTracer tracer = {.context = context, .field = field, .level = level};
    uint32_t ring_range[] = {0, trace_rings(&tracer)};
    Shapes area = {.points = tracer.points,
                   .ring_starts = tracer.ring_starts,
                   .shape_starts = drawing_copy(context, ring_range, sizeof ring_range)};
    area.count = ring_range[1] > 0 && context_ok(context);
    return area;
}

// It is negative for a hole.
static double ring_area(const ContourTracer *tracer, uint32_t ring) {
    const double *first = tracer->points + 2 * (size_t)tracer->ring_starts[ring];
    const double *last = tracer->points + 2 * (size_t)tracer->ring_starts[ring + 1] - 2;
    double area = 0;
    for (const double *point = first; point < last; point += 2)
        area += (point[0] - first[0]) * (point[3] - first[1]) - (point[1] - first[1]) * (point[2] - first[0]);
    return area / 2;
}

// Gives each ring the number of its polygon's outline. Rings are numbered as the rows first meet them, and a
// hole is first met on its lowest row. There the run of high samples before it is of the same polygon.
static void find_outlines(const ContourTracer *tracer, uint64_t *outlines) {
    const SampleGrid *field = tracer->field;
    uint32_t met = 0, before = 0;
    for (int y = 0; y < field->rows; y++) {
        for (int x = 0; x < field->columns; x++) {
            if (!begins_run(tracer, field->values + (size_t)y * field->columns, x))
                continue;
            uint32_t ring = tracer->west_rings[(size_t)y * field->columns + x];
            if (ring == met)
                outlines[met++] = ring_area(tracer, ring) < 0 ? outlines[before] : ring;
            before = ring;
        }
    }
}

static void make_room(Context *context, ContourPolygons *list, size_t rings, size_t points) {
    size_t begun = list->ring_starts != NULL; // the lists of starts have one entry more
    list->points = context_resize(context, list->points, list->point_count, list->point_count + points,
                                  2 * sizeof(double));
    list->ring_starts = context_resize(context, list->ring_starts, list->ring_count + begun,
                                       list->ring_count + rings + 1, sizeof(uint32_t));
    list->shape_starts = context_resize(context, list->shape_starts, list->count + begun,
                                        list->count + rings + 1, sizeof(uint32_t));
    list->tags = context_resize(context, list->tags, list->count, list->count + rings, 1);
    if (context_ok(context))
        list->ring_starts[0] = list->shape_starts[0] = 0;
}

static bool is_needless(const double *before, const double *point, const double *after) {
    return (before[0] == point[0] && point[0] == after[0]) || (before[1] == point[1] && point[1] == after[1]);
}

static void copy_ring(const ContourTracer *tracer, uint32_t ring, ContourPolygons *list) {
    const double *points = tracer->points + 2 * (size_t)tracer->ring_starts[ring];
    size_t count = tracer->ring_starts[ring + 1] - tracer->ring_starts[ring];
    const double *kept = points + 2 * (count - 1);
    for (size_t i = 0; i < count; i++) {
        const double *after = i + 1 < count ? points + 2 * (i + 1)
                                            : list->points + 2 * (size_t)list->ring_starts[list->ring_count];
        if (is_needless(kept, points + 2 * i, after))
            continue;
        kept = memcpy(list->points + 2 * (size_t)list->point_count++, points + 2 * i, 2 * sizeof *points);
    }
    list->ring_starts[++list->ring_count] = list->point_count;
}

void contour_add_polygons(Context *context, const SampleGrid *field, float level, double least_area,
                          uint8_t tag, ContourPolygons *polygons) {
    ContourTracer tracer = {.context = context, .field = field, .level = level};
    tracer.west_rings = CONTEXT_NEW(context, uint32_t, (size_t)field->columns * field->rows);
    uint32_t count = trace_rings(&tracer), *order = CONTEXT_NEW(context, uint32_t, count);
    uint64_t *outlines = CONTEXT_NEW(context, uint64_t, count);
    make_room(context, polygons, count, tracer.point_count);
    if (!context_ok(context))
        return;
    find_outlines(&tracer, outlines);
    for (uint32_t ring = 0; ring < count; ring++)
        order[ring] = ring;
    primitive_sort(context, outlines, order, count, bits_needed(count));
    for (uint32_t i = 0; i < count && context_ok(context); i++) {
        // All that lies within a ring is smaller still, and so is left out with it.
        if (least_area > 0 && fabs(ring_area(&tracer, order[i])) < least_area)
            continue;
        if (outlines[i] == order[i])
            polygons->tags[polygons->count++] = tag;
        copy_ring(&tracer, order[i], polygons);
        polygons->shape_starts[polygons->count] = polygons->ring_count;
    }
    const void *const spent[] = {tracer.west_rings, tracer.points, tracer.ring_starts, order, outlines};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
}

Shapes contour_polygon_shapes(const ContourPolygons *polygons) {
    return (Shapes){polygons->count, polygons->points, .ring_starts = polygons->ring_starts,
                    .shape_starts = polygons->shape_starts, .tags = polygons->tags};
}
