// Rounded coordinates are small whole numbers, so the products of doubles here are exact.
#include "api/formats/tiles/mvt_path.h"

#include "kernels/math/math.h"

enum {
    MOVE_TO = 1,
    LINE_TO = 2,
    CLOSE_PATH = 7,
    COMMAND_BITS = 3,
    MOST_COMMANDS = 3, // of a path
};

void mvt_commands_clear(MvtCommands *commands) {
    commands->count = 0;
    commands->cursor[0] = commands->cursor[1] = 0;
}

static double turn(const double *a, const double *b, const double *c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool are_same(const double *a, const double *b) {
    return a[0] == b[0] && a[1] == b[1];
}

// Whether `point` is on the segment from `a` to `b`, its ends included.
static bool is_on_segment(const double *a, const double *point, const double *b) {
    return turn(a, point, b) == 0 &&
           (point[0] - a[0]) * (b[0] - point[0]) + (point[1] - a[1]) * (b[1] - point[1]) >= 0;
}

void tile_path_round(TilePath *path, GeometryKind kind) {
    double *points = path->points;
    size_t kept = 0;
    for (size_t at = 0; at < path->count; at++) {
        double point[] = {math_round(points[2 * at]), math_round(points[2 * at + 1])};
        if (kept > 0 && are_same(point, points + 2 * (kept - 1)))
            continue;
        if (kept > 1 && is_on_segment(points + 2 * (kept - 2), points + 2 * (kept - 1), point))
            kept--;
        memcpy(points + 2 * kept++, point, sizeof point);
    }
    if (kind == GEOMETRY_POLYGON && kept > 1 && are_same(points, points + 2 * (kept - 1)))
        kept--;
    path->count = kept;
}

static bool do_meet(const double *a, const double *b, const double *c, const double *d) {
    double c_side = turn(a, b, c), d_side = turn(a, b, d);
    if (c_side * d_side > 0)
        return false;
    if (c_side != 0 || d_side != 0)
        return turn(c, d, a) * turn(c, d, b) <= 0;
    return is_on_segment(a, c, b) || is_on_segment(a, d, b) || is_on_segment(c, a, d);
}

// A side that folds back on the one before it touches a third. A triangle has none, but then it has no area.
bool tile_ring_is_simple(TilePath ring) {
    const double *points = ring.points;
    for (size_t side = 0; side + 2 < ring.count; side++)
        for (size_t other = side + 2; other < ring.count - (side == 0); other++)
            if (do_meet(points + 2 * side, points + 2 * side + 2, points + 2 * other,
                        other + 1 < ring.count ? points + 2 * other + 2 : points))
                return false;
    return true;
}

static double twice_area(TilePath ring) {
    double area = 0;
    for (size_t at = 2; at < ring.count; at++)
        area += turn(ring.points, ring.points + 2 * at - 2, ring.points + 2 * at);
    return area;
}

static void add_command(MvtCommands *commands, uint32_t command, size_t repeats) {
    commands->words[commands->count++] = (uint32_t)repeats << COMMAND_BITS | command;
}

static void add_point(MvtCommands *commands, const double *point) {
    for (int axis = 0; axis < 2; axis++) {
        int32_t step = (int32_t)point[axis] - commands->cursor[axis];
        commands->words[commands->count++] = step < 0 ? 2 * (uint32_t)-step - 1 : 2 * (uint32_t)step;
        commands->cursor[axis] += step;
    }
}

static bool make_room(MvtCommands *commands, size_t words) {
    if (commands->count + words > commands->room) {
        commands->room = 2 * (commands->count + words);
        commands->words = context_resize(commands->context, commands->words, commands->count, commands->room,
                                         sizeof *commands->words);
    }
    return commands->context->status == STATUS_OK;
}

bool mvt_commands_add(MvtCommands *commands, TilePath path, GeometryKind kind, bool is_hole) {
    double area = kind == GEOMETRY_POLYGON ? twice_area(path) : 0;
    bool has_size = kind == GEOMETRY_POLYGON ? area != 0 : path.count > (kind == GEOMETRY_LINE);
    if (!has_size || !make_room(commands, 2 * path.count + MOST_COMMANDS))
        return false;
    bool is_backward = is_hole ? area > 0 : area < 0;
    add_command(commands, MOVE_TO, 1);
    add_point(commands, path.points);
    if (path.count > 1)
        add_command(commands, LINE_TO, path.count - 1);
    for (size_t at = 1; at < path.count; at++)
        add_point(commands, path.points + 2 * (is_backward ? path.count - at : at));
    if (kind == GEOMETRY_POLYGON)
        add_command(commands, CLOSE_PATH, 1);
    return true;
}
