#include "engine/hull/earth_outline.h"

#include "kernels/points/earth.h"

#define LONGEST_STEP 1.0 // degrees
#define MOST_HALVINGS 20 // of an edge, which only one that nearly meets a pole needs
// The directions of opposite points add up to less than this.
#define OPPOSITE_REACH 1e-9

typedef struct {
    Point2 *out;
    size_t count;
    double longitude; // the last that was written
} Tracer;

static void put(Tracer *tracer, Point3 point) {
    double longitude = longitude_wrapped(point.x);
    if (tracer->count > 0)
        longitude += 360 * math_round((tracer->longitude - longitude) / 360);
    tracer->longitude = longitude;
    if (tracer->out)
        tracer->out[tracer->count] = (Point2){longitude, point.y};
    tracer->count++;
}

// Opposite points have no middle of their own. The shortest ways between them follow a meridian.
static Point3 middle_of(Point3 from, Point3 to) {
    Point3 sum = point3_plus(earth_direction(from), earth_direction(to));
    if (point3_reach(sum) < OPPOSITE_REACH)
        return point3(from.x, from.y > 0 ? from.y - 90 : from.y + 90, 0);
    return earth_point_toward(sum);
}

// Writes all of an edge but its start.
static void trace_edge(Tracer *tracer, Point3 from, Point3 to, int halvings) {
    if (halvings == MOST_HALVINGS ||
        (fabs(longitude_gap(from.x, to.x)) <= LONGEST_STEP && fabs(to.y - from.y) <= LONGEST_STEP)) {
        put(tracer, to);
        return;
    }
    Point3 middle = middle_of(from, to);
    if (longitude_gap(from.x, to.x) == 0)
        middle.x = from.x;
    trace_edge(tracer, from, middle, halvings + 1);
    trace_edge(tracer, middle, to, halvings + 1);
}

// A pole has no longitude of its own, and takes that of the edge's other end.
static Point3 end_of_edge(Point3 end, Point3 other) {
    return point3(fabs(end.y) == 90 ? other.x : end.x, end.y, 0);
}

size_t earth_trace(const Points *vertices, Point2 *out) {
    Tracer tracer = {out};
    uint32_t count = vertices->count, edges = count > 2 ? count : count - 1;
    Point3 first = end_of_edge(point_at(vertices, 0), point_at(vertices, count > 1)), last = first;
    put(&tracer, first);
    for (uint32_t edge = 0; edge < edges; edge++) {
        Point3 from = point_at(vertices, edge), to = point_at(vertices, edge + 1 < count ? edge + 1 : 0);
        Point3 start = end_of_edge(from, to);
        if (start.x != last.x)
            put(&tracer, start);
        last = end_of_edge(to, from);
        trace_edge(&tracer, start, last, 0);
    }
    if (count > 2 && last.x != first.x)
        put(&tracer, first);
    return tracer.count;
}

static Point2 crossing_at(Point2 from, Point2 to, double longitude) {
    return (Point2){longitude, math_mix(from.y, to.y, (longitude - from.x) / (to.x - from.x))};
}

static void append(EarthPieces *pieces, int piece, Point2 point, double shift) {
    pieces->points[piece][pieces->sizes[piece]++] = (Point2){point.x + shift, point.y};
}

// Such a ring passes each meridian once, so it is begun again where it crosses the edge of the map.
static void cut_round_pole(const Point2 *outline, size_t count, EarthPieces *pieces) {
    double way = outline[count - 1].x > outline[0].x ? 1 : -1, edge = 180 * way;
    size_t beyond = 1;
    while (beyond + 1 < count && outline[beyond].x * way < 180)
        beyond++;
    Point2 crossing = crossing_at(outline[beyond - 1], outline[beyond], edge);
    append(pieces, 0, crossing, -2 * edge);
    for (size_t i = beyond; i < count; i++)
        append(pieces, 0, outline[i], -2 * edge);
    for (size_t i = 1; i < beyond; i++)
        append(pieces, 0, outline[i], 0);
    append(pieces, 0, crossing, 0);
    append(pieces, 0, (Point2){edge, 90 * way}, 0);
    append(pieces, 0, (Point2){-edge, 90 * way}, 0);
    append(pieces, 0, crossing, -2 * edge);
    pieces->count = 1;
}

// Keeps what lies on one side of a meridian, if any of it is off that meridian. `side` is -1 for the west.
static void keep_side(const Point2 *outline, size_t count, bool is_ring, double meridian, int side,
                      EarthPieces *pieces) {
    int piece = pieces->count;
    double shift = -180 * side - meridian;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        double here = (outline[i].x - meridian) * side, before = i ? (outline[i - 1].x - meridian) * side : 0;
        if (here * before < 0 && pieces->sizes[piece] + 2 < count + EARTH_CUT_SPARE)
            append(pieces, piece, crossing_at(outline[i - 1], outline[i], meridian), shift);
        if (here >= 0 && pieces->sizes[piece] + 1 < count + EARTH_CUT_SPARE)
            append(pieces, piece, outline[i], shift);
        has_any |= here > 0;
    }
    if (has_any && is_ring && (outline[0].x - meridian) * side < 0)
        append(pieces, piece, pieces->points[piece][0], 0);
    pieces->sizes[piece] *= has_any;
    pieces->count += has_any;
}

void earth_cut(const Point2 *outline, size_t count, bool is_ring, EarthPieces *pieces) {
    pieces->count = 0;
    pieces->sizes[0] = pieces->sizes[1] = 0;
    if (is_ring && fabs(outline[count - 1].x - outline[0].x) > 180) {
        cut_round_pole(outline, count, pieces);
        return;
    }
    double meridian = 0;
    for (size_t i = 0; i < count; i++)
        meridian = fabs(outline[i].x) > 180 ? 180 * sign_of(outline[i].x) : meridian;
    for (int side = -1; meridian != 0 && side <= 1; side += 2)
        keep_side(outline, count, is_ring, meridian, side, pieces);
    for (size_t i = 0; meridian == 0 && i < count; i++)
        append(pieces, 0, outline[i], 0);
    pieces->count = MAX(pieces->count, 1);
}
