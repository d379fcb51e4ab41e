#include "kernels/collider/field.h"

#define UNSEEDED UINT64_MAX

enum {
    FEW_SEEDS = 16,
    LEAVING = 1 << 16, // what a crossing adds in one direction; it adds 1 in the other
    // A node's marks. The lowest three bits say whether the mesh crosses the stretch before it on each axis.
    MARK_OUTSIDE = 8,
    MARK_VOTE = 16,       // counts the lines that find it inside
    MARK_ABSTENTION = 64, // and those that cannot tell
};

// The longest edge comes first.
KERNEL_FN Facet facet_in_cells(const FieldArgs *a, uint32_t triangle) {
    Facet given = solid_facet(&a->mesh, triangle);
    Point3 u = field_cells(&a->field, given.a), v = field_cells(&a->field, given.b),
           w = field_cells(&a->field, given.c);
    Point3 uv = point3_minus(v, u), vw = point3_minus(w, v), wu = point3_minus(u, w);
    double first = point3_dot(uv, uv), second = point3_dot(vw, vw), third = point3_dot(wu, wu);
    Facet as_given = {u, v, w}, once_turned = {v, w, u}, twice_turned = {w, u, v};
    return first >= second && first >= third ? as_given : second >= third ? once_turned : twice_turned;
}

// Seeds stand in columns along the longest edge.
typedef struct {
    uint32_t columns, rows;
} SeedGrid;

KERNEL_FN SeedGrid seed_grid(Facet facet, double spacing) {
    double length = point3_length(point3_minus(facet.b, facet.a));
    double height = length > 0 ? point3_length(point3_normal(facet.a, facet.b, facet.c)) / length : 0;
    SeedGrid grid = {1 + (uint32_t)(length / spacing), 1 + (uint32_t)(height / spacing)};
    return grid;
}

KERNEL(field_count_seeds, FieldArgs) {
    SeedGrid grid = seed_grid(facet_in_cells(a, i), a->spacing);
    a->seed_starts[i] = grid.columns * grid.rows;
    if (a->seed_starts[i] > FEW_SEEDS)
        atomic_add_u64(&a->tally->large_seeds, a->seed_starts[i]);
}

// How far along a segment it comes nearest to a point.
KERNEL_FN double share_along(Point3 from, Point3 to, Point3 point) {
    Point3 span = point3_minus(to, from);
    double share = point3_dot(point3_minus(point, from), span) / point3_dot(span, span);
    return CLAMP(share, 0.0, 1.0);
}

KERNEL_FN Point3 way_to_segment(Point3 from, Point3 to, Point3 point) {
    return point3_minus(point3_mix(from, to, share_along(from, to, point)), point);
}

KERNEL_FN Point3 shorter(Point3 one, Point3 other) {
    return point3_dot(one, one) <= point3_dot(other, other) ? one : other;
}

KERNEL_FN Point3 way_to_facet(Facet facet, Point3 point) {
    Point3 normal = point3_normal(facet.a, facet.b, facet.c);
    if (point3_dot(normal, point3_normal(facet.a, facet.b, point)) > 0 &&
        point3_dot(normal, point3_normal(facet.b, facet.c, point)) > 0 &&
        point3_dot(normal, point3_normal(facet.c, facet.a, point)) > 0)
        return point3_times(normal,
                            point3_dot(normal, point3_minus(facet.a, point)) / point3_dot(normal, normal));
    return shorter(way_to_segment(facet.a, facet.b, point),
                   shorter(way_to_segment(facet.b, facet.c, point), way_to_segment(facet.c, facet.a, point)));
}

// A way to the surface, in steps.
typedef struct {
    int32_t x, y, z;
} Way;

KERNEL_FN int32_t way_square(Way way) {
    return way.x * way.x + way.y * way.y + way.z * way.z;
}

KERNEL_FN uint64_t way_packed(Way way) {
    return (uint64_t)(uint16_t)way.x << 32 | (uint64_t)(uint16_t)way.y << 16 | (uint16_t)way.z;
}

KERNEL_FN Way way_unpacked(uint64_t packed) {
    Way way = {(int16_t)(packed >> 32), (int16_t)(packed >> 16), (int16_t)packed};
    return way;
}

KERNEL_FN int32_t steps_of(double cells) {
    return math_round(FIELD_STEPS * CLAMP(cells, -2.0, 2.0));
}

// A seed offers its triangle to the corners of its cell. The square of the way comes first in the word, so
// the least word is of the nearest triangle.
KERNEL_WITH_GRAIN(field_seed, FieldArgs, KERNEL_GRAIN / 8) {
    uint32_t triangle = stretch_of(a->seed_starts, a->mesh.triangle_count, i),
             seed = i - a->seed_starts[triangle];
    Facet facet = facet_in_cells(a, triangle);
    SeedGrid grid = seed_grid(facet, a->spacing);
    uint32_t column = seed % grid.columns, row = seed / grid.columns;
    double along = (column + 0.5) / grid.columns, foot = share_along(facet.a, facet.b, facet.c);
    Point3 top = along < foot ? point3_mix(facet.a, facet.c, along / foot)
                              : point3_mix(facet.b, facet.c, (1 - along) / (1 - foot));
    Point3 at = point3_mix(point3_mix(facet.a, facet.b, along), top, (row + 0.5) / grid.rows);
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t x = field_cell_along(&a->field, at.x, 0) + corner % 2,
                 y = field_cell_along(&a->field, at.y, 1) + corner / 2 % 2;
        uint32_t z = field_cell_along(&a->field, at.z, 2) + corner / 4;
        Point3 exact = way_to_facet(facet, point3(x, y, z));
        Way way = {steps_of(exact.x), steps_of(exact.y), steps_of(exact.z)};
        lower_u64(&a->nearest[field_node(&a->field, x, y, z)],
                  (uint64_t)way_square(way) << 48 | way_packed(way));
    }
}

typedef struct {
    size_t first, stride;
    uint32_t length;
} GridLine;

// Lines are numbered so that neighbours lie side by side in memory.
KERNEL_FN GridLine grid_line(const FieldArgs *a, uint32_t line) {
    const uint32_t *size = a->field.size;
    size_t stride = a->axis == 0 ? 1 : a->axis == 1 ? size[0] : (size_t)size[0] * size[1];
    GridLine found = {line % stride + line / stride * stride * size[a->axis], stride, size[a->axis]};
    return found;
}

// The nodes forward and then back.
KERNEL_FN size_t node_of_sweep(GridLine line, uint32_t step) {
    return line.first + line.stride * (step < line.length ? step : 2 * line.length - 1 - step);
}

// Each node takes its neighbour's nearest point if that is nearer than its own (Danielsson 1980).
KERNEL_HEAVY(field_spread, FieldArgs) {
    GridLine line = grid_line(a, i);
    Way carried = {0, 0, 0};
    bool is_carrying = false;
    for (uint32_t step = 0; step < 2 * line.length; step++) {
        int32_t moved = step < line.length ? -FIELD_STEPS : step > line.length ? FIELD_STEPS : 0;
        carried.x += a->axis == 0 ? moved : 0;
        carried.y += a->axis == 1 ? moved : 0;
        carried.z += a->axis == 2 ? moved : 0;
        uint64_t *node = &a->nearest[node_of_sweep(line, step)], own = *node;
        if (own != UNSEEDED && (!is_carrying || way_square(way_unpacked(own)) <= way_square(carried))) {
            carried = way_unpacked(own);
            is_carrying = true;
        } else if (is_carrying) {
            *node = way_packed(carried);
        }
    }
}

// x and y across the lines, and z along them.
KERNEL_FN Point3 seen_along_axis(const FieldArgs *a, Point3 point) {
    Point3 cells = field_cells(&a->field, point);
    Point2 across = point3_shadow(cells, a->axis);
    return point3(across.x, across.y, point3_on_axis(cells, a->axis));
}

KERNEL_FN uint32_t whole_from(double value) {
    return (uint32_t)-math_floor(-value);
}

// Both triangles on an edge work it out from its lower end, so no line slips between them or meets both.
KERNEL_FN Point3 edge_at_row(Point3 from, Point3 to, double row) {
    Point3 low = from.y < to.y ? from : to, high = from.y < to.y ? to : from;
    return point3_mix(low, high, (row - low.y) / (high.y - low.y));
}

KERNEL_FN void cross_row(const FieldArgs *a, uint32_t row, Point3 rising, Point3 falling) {
    Point3 left = rising.x < falling.x ? rising : falling, right = rising.x < falling.x ? falling : rising;
    for (uint32_t column = whole_from(left.x); column < right.x; column++) {
        double depth = math_mix(left.z, right.z, (column - left.x) / (right.x - left.x));
        uint32_t after = field_cell_along(&a->field, depth, a->axis) + 1;
        size_t node = a->axis == 0   ? field_node(&a->field, after, column, row)
                      : a->axis == 1 ? field_node(&a->field, row, after, column)
                                     : field_node(&a->field, column, row, after);
        atomic_add_u32(&a->crossings[node], rising.x < falling.x ? 1 : LEAVING);
    }
}

KERNEL_WITH_GRAIN(field_cross, FieldArgs, KERNEL_GRAIN / 8) {
    Facet facet = solid_facet(&a->mesh, i);
    Point3 at[] = {seen_along_axis(a, facet.a), seen_along_axis(a, facet.b), seen_along_axis(a, facet.c)};
    double bottom = MIN(at[0].y, MIN(at[1].y, at[2].y)), top = MAX(at[0].y, MAX(at[1].y, at[2].y));
    for (uint32_t row = whole_from(bottom); row < top; row++) {
        Point3 rising = at[0], falling = at[0];
        for (int side = 0; side < 3; side++) {
            Point3 from = at[side], to = at[(side + 1) % 3];
            if (from.y <= row && row < to.y)
                rising = edge_at_row(from, to, row);
            if (to.y <= row && row < from.y)
                falling = edge_at_row(from, to, row);
        }
        cross_row(a, row, rising, falling);
    }
}

KERNEL_FN int32_t winding_of(uint32_t crossings) {
    return (int32_t)(crossings % LEAVING) - (int32_t)(crossings / LEAVING);
}

// A line votes for the nodes at which it has entered more often than it has left, or the other way round. One
// that has come through a hole does not vote.
KERNEL_HEAVY(field_vote, FieldArgs) {
    GridLine line = grid_line(a, i);
    int32_t total = 0, winding = 0;
    uint32_t any = 0;
    for (uint32_t step = 0; step < line.length; step++) {
        any |= a->crossings[node_of_sweep(line, step)];
        total += winding_of(a->crossings[node_of_sweep(line, step)]);
    }
    if (!any)
        return;
    atomic_add_u32(&a->tally->lines, 1);
    if (total != 0)
        atomic_add_u32(&a->tally->odd_lines, 1);
    for (uint32_t step = 0; step < line.length; step++) {
        size_t node = node_of_sweep(line, step);
        winding += winding_of(a->crossings[node]);
        int vote = total != 0 ? MARK_ABSTENTION : winding != 0 ? MARK_VOTE : 0;
        a->marks[node] += (uint8_t)((a->crossings[node] ? 1 << a->axis : 0) + vote);
    }
}

// The grid has a margin, so both ends of a line are outside.
KERNEL_HEAVY(field_flood, FieldArgs) {
    GridLine line = grid_line(a, i);
    bool is_outside = true, has_spread = false;
    for (uint32_t step = 0; step < 2 * line.length; step++) {
        uint8_t *node = &a->marks[node_of_sweep(line, step)], marks = *node;
        bool is_crossed = marks >> a->axis & 1, is_forward = step < line.length;
        is_outside = step == line.length || (is_outside && !(is_forward && is_crossed));
        if (is_outside && !(marks & MARK_OUTSIDE)) {
            *node = marks | MARK_OUTSIDE;
            has_spread = true;
        }
        is_outside = (is_outside || marks & MARK_OUTSIDE) && (is_forward || !is_crossed);
    }
    if (has_spread)
        raise_u32(&a->tally->has_spread, 1);
}

KERNEL(field_finish, FieldArgs) {
    int32_t distance = math_round(sqrt((double)way_square(way_unpacked(a->nearest[i]))));
    int votes = a->marks[i] % MARK_ABSTENTION / MARK_VOTE, voters = 3 - a->marks[i] / MARK_ABSTENTION;
    bool is_inside =
        !(a->marks[i] & MARK_OUTSIDE) || (a->is_sheet ? votes == 3 : 2 * votes > voters || voters == 0);
    a->field.values[i] = (int16_t)(is_inside ? -distance : distance);
}
