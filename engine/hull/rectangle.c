// Rotating calipers (Toussaint 1983): the least rectangle has a side along an edge of the hull (Freeman and
// Shapira 1975), and as that edge goes round, so do the vertices that touch the other three sides.
#include "engine/hull/rectangle.h"

typedef struct {
    const Point2 *vertices;
    size_t count;
    double scale; // a power of two that brings the vertices near unit size
} HullRing;

// Positions round the ring. They keep counting past its end, and are taken modulo its size.
typedef struct {
    size_t edge, ahead, across, behind;
} Calipers;

static Point2 vertex(const HullRing *ring, size_t position) {
    while (position >= ring->count)
        position -= ring->count;
    return ring->vertices[position];
}

static Point2 scaled_offset(const HullRing *ring, size_t from, size_t to) {
    Point2 a = vertex(ring, from), b = vertex(ring, to);
    return (Point2){b.x * ring->scale - a.x * ring->scale, b.y * ring->scale - a.y * ring->scale};
}

// Moves on while the ring still heads in the direction that is so many right angles from the edge's.
// The test is exact, or rounding could stop a caliper short on a nearly straight stretch.
static size_t advance(const HullRing *ring, size_t edge, size_t position, int right_angles) {
    Point2 from = vertex(ring, edge), to = vertex(ring, edge + 1);
    for (int turn = 0; turn < (right_angles + 3) % 4; turn++) {
        from = (Point2){-from.y, from.x};
        to = (Point2){-to.y, to.x};
    }
    while (cross_sign(from, to, vertex(ring, position), vertex(ring, position + 1)) > 0)
        position++;
    return position;
}

static Point2 direction_of(const HullRing *ring, size_t edge) {
    Point2 along = scaled_offset(ring, edge, edge + 1);
    double length = point3_length((Point3){along.x, along.y, 0});
    return length > 0 ? (Point2){along.x / length, along.y / length} : (Point2){NAN, NAN};
}

static double reach_along(Point2 direction, Point2 offset) {
    return direction.x * offset.x + direction.y * offset.y;
}

static double height_over(Point2 direction, Point2 offset) {
    return fabs(direction.x * offset.y - direction.y * offset.x);
}

static Calipers least_calipers(const HullRing *ring) {
    Calipers now = {0}, best = {0};
    double least = INFINITY;
    for (; now.edge < ring->count; now.edge++) {
        now.ahead = advance(ring, now.edge, MAX(now.ahead, now.edge + 1), 0);
        now.across = advance(ring, now.edge, MAX(now.across, now.ahead), 1);
        now.behind = advance(ring, now.edge, MAX(now.behind, now.across), 2);
        Point2 direction = direction_of(ring, now.edge);
        double area = reach_along(direction, scaled_offset(ring, now.behind, now.ahead)) *
                      height_over(direction, scaled_offset(ring, now.edge, now.across));
        if (area < least) {
            least = area;
            best = now;
        }
    }
    return best;
}

// Where the line through one vertex in the given direction meets the perpendicular through another.
static Point2 corner_of(const HullRing *ring, Point2 direction, size_t on_side, size_t on_end) {
    Point2 side = vertex(ring, on_side), end = vertex(ring, on_end);
    if (direction.y == 0 || direction.x == 0)
        return direction.y == 0 ? (Point2){end.x, side.y} : (Point2){side.x, end.y};
    double reach = reach_along(direction, scaled_offset(ring, on_side, on_end));
    return (Point2){(side.x * ring->scale + reach * direction.x) / ring->scale,
                    (side.y * ring->scale + reach * direction.y) / ring->scale};
}

void hull_rectangle(const Points *vertices, Point2 corners[4]) {
    HullRing ring = {(const Point2 *)vertices->coordinates, vertices->count, 1};
    if (ring.count < 3) {
        corners[0] = corners[3] = ring.vertices[0];
        corners[1] = corners[2] = ring.vertices[ring.count - 1];
        return;
    }
    double size = 0;
    for (size_t i = 0; i < 2 * ring.count; i++)
        size = MAX(size, fabs(vertices->coordinates[i]));
    ring.scale = scale_to_unit(size);
    Calipers best = least_calipers(&ring);
    Point2 direction = direction_of(&ring, best.edge);
    corners[0] = corner_of(&ring, direction, best.edge, best.behind);
    corners[1] = corner_of(&ring, direction, best.edge, best.ahead);
    corners[2] = corner_of(&ring, direction, best.across, best.ahead);
    corners[3] = corner_of(&ring, direction, best.across, best.behind);
}
