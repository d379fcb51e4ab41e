#include "kernels/road/cells.h"

typedef struct {
    const Node *nodes;
    const uint32_t *ids;
    uint32_t size;
} CellOutline;

KERNEL_FN CellOutline cell_outline(const CellArgs *a, uint32_t cell) {
    const uint32_t *start = &a->faces.ring_starts[a->faces.starts[cell]];
    CellOutline outline = {a->graph.nodes, a->faces.ring_nodes + start[0], start[1] - start[0]};
    return outline;
}

KERNEL_FN Spot outline_at(CellOutline outline, uint32_t index) {
    return outline.nodes[outline.ids[index]].at;
}

// The corners of a convex hull, counter-clockwise, with the first again at the end.
typedef struct {
    Spot *first, *last;
} CellHull;

// The convex hull of a simple ring, by Melkman's method. It walks once round the ring, and adds each corner
// that lies outside the hull so far to both ends of a list. `room` has space for twice the ring's corners.
KERNEL_FN CellHull hull_of(CellOutline outline, Spot *room) {
    Spot start = outline_at(outline, 0);
    uint32_t next = 2;
    while (spot_turn(start, outline_at(outline, next - 1), outline_at(outline, next)) == 0)
        next++;
    Spot second = outline_at(outline, next - 1), third = outline_at(outline, next);
    bool turns_left = spot_turn(start, second, third) > 0;
    CellHull hull = {room + outline.size - 2, room + outline.size + 1};
    hull.first[0] = hull.first[3] = third;
    hull.first[1] = turns_left ? start : second;
    hull.first[2] = turns_left ? second : start;
    for (next++; next < outline.size; next++) {
        Spot corner = outline_at(outline, next);
        if (spot_turn(hull.first[0], hull.first[1], corner) > 0 &&
            spot_turn(hull.last[-1], hull.last[0], corner) > 0)
            continue;
        while (hull.last - hull.first > 1 && spot_turn(hull.first[0], hull.first[1], corner) <= 0)
            hull.first++;
        while (hull.last - hull.first > 1 && spot_turn(hull.last[-1], hull.last[0], corner) <= 0)
            hull.last--;
        *--hull.first = corner;
        *++hull.last = corner;
    }
    return hull;
}

// The sides of the smallest rectangle that holds the hull and lies along `axis`.
KERNEL_FN Vec enclosing_size(CellHull hull, Vec axis) {
    Vec low = vec(0, 0), high = low;
    for (const Spot *corner = hull.first; corner < hull.last; corner++) {
        Vec local = vec_in_frame(spot_to(*hull.first, *corner), axis);
        low = vec(MIN(low.x, local.x), MIN(low.y, local.y));
        high = vec(MAX(high.x, local.x), MAX(high.y, local.y));
    }
    return vec_sub(high, low);
}

// The direction of the longer side of the smallest rectangle that holds the hull, in degrees. That rectangle
// always lies along one of the hull's sides.
KERNEL_FN double cell_axis(CellHull hull) {
    Vec best = vec(1, 0);
    float least = INFINITY;
    for (const Spot *corner = hull.first; corner < hull.last; corner++) {
        Vec side = vec_unit(spot_to(corner[0], corner[1]), best), size = enclosing_size(hull, side);
        if (size.x * size.y < least) {
            least = size.x * size.y;
            best = size.x >= size.y ? side : vec_left(side);
        }
    }
    double degrees = math_atan2(best.y, best.x) / MATH_DEGREE;
    degrees += degrees < 0 ? 180 : 0;
    return degrees < 180 ? degrees : 0;
}

KERNEL_HEAVY(road_measure_cells, CellArgs) {
    CellOutline outline = cell_outline(a, i);
    Spot origin = outline_at(outline, 0);
    double area = 0, x = 0, y = 0;
    for (uint32_t corner = 2; corner < outline.size; corner++) {
        Spot from = outline_at(outline, corner - 1), to = outline_at(outline, corner);
        double triangle = (double)spot_turn(origin, from, to);
        area += triangle;
        x += triangle * (origin.x + from.x + to.x);
        y += triangle * (origin.y + from.y + to.y);
    }
    CellHull hull = hull_of(outline, a->hull_room + 2 * (outline.ids - a->faces.ring_nodes));
    const double per_metre = 3 * 100; // the sums have three corners of each triangle, in centimetres
    Cell cell = {area * FACE_AREA_UNIT, x / area / per_metre, y / area / per_metre, cell_axis(hull)};
    a->cells[i] = cell;
    a->outline_starts[i] = outline.size;
}

KERNEL_HEAVY(road_outline_cells, CellArgs) {
    CellOutline outline = cell_outline(a, i);
    double *out = a->outlines + 2 * (size_t)a->outline_starts[i];
    for (uint32_t corner = 0; corner < outline.size; corner++) {
        *out++ = outline_at(outline, corner).x / 100.0;
        *out++ = outline_at(outline, corner).y / 100.0;
    }
}

KERNEL(road_mark_small_cells, CellArgs) {
    uint32_t face = a->faces.face_of[i];
    if (face == ROAD_NONE || a->cells[face].area >= a->least_area)
        return;
    atomic_or_u32(&a->graph.edges[i / 2].flags, EDGE_BY_SMALL_CELL);
    atomic_or_u32(&a->graph.nodes[half_tail(a->graph.edges, i)].marks, NODE_BY_SMALL_CELL);
}

KERNEL(road_prune_streets, CellArgs) {
    a->graph.edges[i].flags |= a->graph.edges[i].flags & EDGE_HIGHWAY ? 0 : EDGE_PRUNED;
}
