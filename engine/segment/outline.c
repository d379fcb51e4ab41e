// Walks round each ring from corner to corner of pixels, with the region on the right as the image is seen.
//
// Where a region meets itself diagonally the walk turns left, round the foreign pixel. The region is
// 4-connected, so the two foreign pixels there belong to different rings, and the polygon is valid as
// OGC defines it: a hole may touch another ring at a point, but no ring touches itself.
#include "engine/segment/outline.h"

#include "engine/segment/corners.h"
#include "kernels/math/math.h"

#define NO_RING UINT32_MAX

typedef struct {
    uint32_t start; // a pixel whose top side is on the ring
    uint32_t next;  // the region's next ring
} RingStart;

struct OutlineTracer {
    const Regions *regions;
    uint32_t spacing;
    uint8_t *is_walked; // a bit for the top side of each pixel
    RingStart *rings;   // the outer one of each region, and then the holes
    size_t ring_count;
    CornerSet kept;  // the vertices of simplified borders; without words if they are not simplified
    Outline outline; // with room for any
};

// Stores the vertices if there are `points`, and returns how many.
static size_t walk_ring(const OutlineTracer *tracer, size_t start, double *points) {
    static const int step_x[] = {1, 0, -1, 0}, step_y[] = {0, 1, 0, -1};
    // The pixel ahead and to the right of a corner. The one to the left is that of the heading before.
    static const int right_x[] = {0, -1, -1, 0}, right_y[] = {0, 0, -1, -1};
    const Regions *regions = tracer->regions;
    int64_t start_x = (int64_t)(start % regions->width), start_y = (int64_t)(start / regions->width);
    int64_t x = start_x, y = start_y;
    int32_t label = regions_label(regions, start), beside = regions_label_at(regions, x, y - 1);
    int heading = EAST;
    size_t count = 0;
    do {
        if (heading == EAST) {
            size_t pixel = (size_t)y * regions->width + (size_t)x;
            tracer->is_walked[pixel / 8] |= 1 << pixel % 8;
        }
        x += step_x[heading];
        y += step_y[heading];
        int leftward = (heading + 3) % HEADINGS;
        int32_t left = regions_label_at(regions, x + right_x[leftward], y + right_y[leftward]);
        int32_t right = regions_label_at(regions, x + right_x[heading], y + right_y[heading]);
        bool is_spaced = tracer->spacing && ((heading % 2 ? y : x) & (tracer->spacing - 1)) == 0;
        if (points && (tracer->kept.words ? corners_has(&tracer->kept, (size_t)x, (size_t)y)
                                          : left != beside || right != label || is_spaced)) {
            points[2 * count] = (double)x;
            points[2 * count++ + 1] = (double)y;
        }
        if (left == label) {
            heading = leftward;
        } else if (right == label) {
            beside = left;
        } else {
            heading = (heading + 1) % HEADINGS;
            beside = right;
        }
    } while (x != start_x || y != start_y);
    return count;
}

// Regions are numbered by their first pixel, whose top side is on the outer ring.
static void find_rings(Context *context, OutlineTracer *tracer) {
    const Regions *regions = tracer->regions;
    size_t regions_seen = 0;
    for (size_t y = 0; y < regions->height && context_ok(context); y++) {
        for (size_t pixel = y * regions->width; pixel < (y + 1) * regions->width; pixel++) {
            int32_t label = regions_label(regions, pixel);
            if (label < 0 || (y > 0 && regions_label(regions, pixel - regions->width) == label) ||
                tracer->is_walked[pixel / 8] >> pixel % 8 & 1)
                continue;
            walk_ring(tracer, pixel, NULL);
            if ((size_t)label == regions_seen) {
                tracer->rings[regions_seen++] = (RingStart){(uint32_t)pixel, NO_RING};
            } else {
                tracer->rings[tracer->ring_count] = (RingStart){(uint32_t)pixel, tracer->rings[label].next};
                tracer->rings[label].next = (uint32_t)tracer->ring_count++;
            }
        }
    }
}

// A ring has at least four pixel sides, and at most one vertex for each. So the perimeters bound both counts.
typedef struct {
    size_t rings, longest_perimeter;
} Room;

static Room room_for(const Regions *regions) {
    Room room = {0};
    for (size_t i = 0; i < regions->count; i++) {
        room.rings += regions->perimeters[i] / LEAST_RING_SIDES;
        room.longest_perimeter = MAX(room.longest_perimeter, regions->perimeters[i]);
    }
    return room;
}

OutlineTracer *outlines_open(Context *context, const Regions *regions, uint32_t spacing, double tolerance) {
    OutlineTracer *tracer = CONTEXT_NEW(context, OutlineTracer, 1);
    if (!tracer)
        return NULL;
    *tracer = (OutlineTracer){regions, spacing, .ring_count = regions->count};
    if (tolerance > 0)
        tracer->kept = corners_simplify(context, regions, tolerance, spacing);
    Room room = room_for(regions);
    tracer->is_walked = CONTEXT_NEW_ZEROED(context, uint8_t, regions->width * regions->height / 8 + 1);
    tracer->rings = CONTEXT_NEW(context, RingStart, room.rings);
    tracer->outline.points = CONTEXT_NEW(context, double, 2 * room.longest_perimeter);
    tracer->outline.ring_sizes = CONTEXT_NEW(context, uint32_t, room.longest_perimeter / LEAST_RING_SIDES);
    find_rings(context, tracer);
    return context_ok(context) ? tracer : NULL;
}

Outline outlines_get(OutlineTracer *tracer, size_t region) {
    Outline outline = tracer->outline;
    outline.region = region;
    for (size_t ring = region; ring != NO_RING; ring = tracer->rings[ring].next) {
        size_t size = walk_ring(tracer, tracer->rings[ring].start, outline.points + 2 * outline.count);
        outline.ring_sizes[outline.ring_count++] = (uint32_t)size;
        outline.count += size;
    }
    return outline;
}

static bool has_negative_area(const double *points, size_t count) {
    double area = 0;
    for (size_t i = 1; i + 1 < count; i++)
        area += (points[2 * i] - points[0]) * (points[2 * i + 3] - points[1]) -
                (points[2 * i + 2] - points[0]) * (points[2 * i + 1] - points[1]);
    return area < 0;
}

static void reverse_ring(double *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        double held[2], *front = points + 2 * i, *back = points + 2 * (count - 1 - i);
        memcpy(held, front, sizeof held);
        memcpy(front, back, sizeof held);
        memcpy(back, held, sizeof held);
    }
}

void outline_orient(const Outline *outline) {
    if (!has_negative_area(outline->points, outline->ring_sizes[0]))
        return;
    double *points = outline->points;
    for (size_t ring = 0; ring < outline->ring_count; points += 2 * (size_t)outline->ring_sizes[ring++])
        reverse_ring(points, outline->ring_sizes[ring]);
}

size_t outlines_memory(const Regions *regions, double tolerance) {
    Room room = room_for(regions);
    return regions->width * regions->height / 8 + 1 + sizeof(OutlineTracer) + room.rings * sizeof(RingStart) +
           room.longest_perimeter * (2 * sizeof(double) + 1) + (tolerance > 0 ? corners_memory(regions) : 0);
}
