#include "api/types/road/maps/shape_pen.h"

#define MAX_COORDINATE 1e9
#define POSITIONS_BETWEEN_CHECKS 1024 // of whether the job has been canceled
#define FULL_TURN 360.0
#define HALF_TURN 180.0
#define NEAR_MERIDIAN 10.0 // degrees, which is more than the widest world spans in most places
#define ON_MERIDIAN 1e-5   // degrees

ShapePen shape_pen_open(Context *context) {
    return (ShapePen){context, .seen = BOUNDS_OF_NOTHING, .turned_west = INFINITY, .turned_east = -INFINITY};
}

// An edge from 179 to -179 runs round the world in GeoJSON. But it means the short way if the world itself
// crosses the 180th meridian, or if the edge was projected and the world is near there.
static bool takes_short_way(const ShapePen *pen) {
    const Bounds *frame = &pen->frame;
    bool is_near = frame->east > HALF_TURN - NEAR_MERIDIAN || frame->west < NEAR_MERIDIAN - HALF_TURN;
    return pen->is_on_earth && (frame->east > HALF_TURN || (pen->projection && is_near));
}

// An edge from 180 to -180 is the side of a box round the world, and so is left as it is.
static double turn_between(double from, double to) {
    double gap = FULL_TURN - fabs(to - from);
    return gap > 2 * NEAR_MERIDIAN || gap < ON_MERIDIAN ? 0 : to < from ? FULL_TURN : -FULL_TURN;
}

static void to_pixels(const ShapePen *pen, const double point[2], double shift, double pixel[2]) {
    const Bounds *frame = &pen->frame;
    pixel[0] = (point[0] + shift - frame->west) * pen->map->width / (frame->east - frame->west);
    pixel[1] = (frame->north - point[1]) * pen->map->height / (frame->north - frame->south);
}

static void draw_shifted(ShapePen *pen, const double to[2], double shift) {
    double from_pixel[2], to_pixel[2];
    to_pixels(pen, pen->last, shift, from_pixel);
    to_pixels(pen, to, shift, to_pixel);
    if (pen->kind == GEOMETRY_POLYGON)
        polygon_map_edge(pen->map, from_pixel, to_pixel);
    else
        polygon_map_stroke(pen->map, from_pixel, to_pixel, pen->line_radius);
    if (pen->kind == GEOMETRY_POLYGON && pen->outlines)
        polygon_map_edge(pen->outlines, from_pixel, to_pixel);
}

// Near the meridian a shape is drawn a turn to the east and to the west as well, where the world may lie.
static void draw_to(ShapePen *pen, const double to[2]) {
    draw_shifted(pen, to, 0);
    if (takes_short_way(pen)) {
        draw_shifted(pen, to, FULL_TURN);
        draw_shifted(pen, to, -FULL_TURN);
    }
}

bool shape_pen_begin(ShapePen *pen, GeometryKind kind) {
    bool is_drawn = kind == GEOMETRY_POLYGON || (kind == GEOMETRY_LINE && pen->line_width > 0);
    pen->kind = kind;
    pen->others += !is_drawn && !pen->measures_all;
    return is_drawn || pen->measures_all;
}

static void measure(ShapePen *pen, const double point[2]) {
    double turned = point[0] < 0 ? point[0] + FULL_TURN : point[0];
    bounds_include(&pen->seen, point);
    pen->turned_west = MIN(pen->turned_west, turned);
    pen->turned_east = MAX(pen->turned_east, turned);
}

static void draw(ShapePen *pen, double point[2]) {
    if (pen->path_length > 0 && takes_short_way(pen))
        pen->turns += turn_between(pen->last[0], point[0] + pen->turns);
    point[0] += pen->turns;
    if (pen->path_length++ == 0)
        memcpy(pen->start, point, sizeof pen->start);
    else
        draw_to(pen, point);
}

bool shape_pen_add(ShapePen *pen, const double position[3]) {
    double point[] = {position[0], position[1]};
    if (!(fabs(point[0]) + fabs(point[1]) <= MAX_COORDINATE) ||
        (pen->projection && !projection_to_degrees(pen->projection, point)))
        return context_fail(pen->context, STATUS_INVALID,
                            "has the point [%.10g, %.10g], which does not lie on Earth", position[0],
                            position[1]);
    measure(pen, point);
    if (pen->map)
        draw(pen, point);
    memcpy(pen->last, point, sizeof pen->last);
    return ++pen->positions % POSITIONS_BETWEEN_CHECKS != 0 || context_ok(pen->context);
}

void shape_pen_end_path(ShapePen *pen) {
    if (pen->map && pen->kind == GEOMETRY_POLYGON)
        draw_to(pen, pen->start);
    pen->path_length = 0;
    pen->turns = 0;
}

void shape_pen_end(ShapePen *pen) {
    pen->polygons += pen->kind == GEOMETRY_POLYGON;
    pen->lines += pen->kind == GEOMETRY_LINE;
    if (pen->map && pen->kind == GEOMETRY_POLYGON)
        polygon_map_fill(pen->map);
}

static Bounds widened(Bounds box, double metres) {
    double degree[2];
    road_degree_lengths((box.south + box.north) / 2, degree);
    double across = MIN(metres / degree[0], NEAR_MERIDIAN), along = metres / degree[1];
    return (Bounds){box.west - across, MAX(box.south - along, -HALF_TURN / 2), box.east + across,
                    MIN(box.north + along, HALF_TURN / 2)};
}

Bounds shape_pen_bounds(const ShapePen *pen) {
    Bounds box = pen->seen;
    double turned_width = pen->turned_east - pen->turned_west;
    if (box.east - box.west > HALF_TURN && turned_width > ON_MERIDIAN && turned_width < 2 * NEAR_MERIDIAN) {
        box.west = pen->turned_west;
        box.east = pen->turned_east;
    }
    box = pen->lines > 0 ? widened(box, pen->line_width / 2) : box;
    double shift = box.west >= HALF_TURN ? -FULL_TURN : box.west < -HALF_TURN ? FULL_TURN : 0;
    return (Bounds){box.west + shift, box.south, box.east + shift, box.north};
}

// Shapes that cross the 180th meridian may count their longitudes on beyond it.
bool shape_pen_fits_degrees(const ShapePen *pen) {
    const Bounds *box = &pen->seen;
    double west_end = box->east >= -180 ? -180 - WIDEST_DEGREES : -180,
           east_end = box->west <= 180 ? 180 + WIDEST_DEGREES : 180;
    bool is_narrow = box->east - box->west <= WIDEST_DEGREES;
    return box->west >= (is_narrow ? west_end : -180) && box->east <= (is_narrow ? east_end : 180) &&
           box->south >= -90 && box->north <= 90;
}

bool shape_pen_misses_frame(const ShapePen *pen) {
    const Bounds *frame = &pen->frame;
    Bounds box = pen->is_on_earth ? shape_pen_bounds(pen) : pen->seen;
    for (int turns = pen->is_on_earth ? -1 : 0; turns <= pen->is_on_earth; turns++)
        if (box.east + turns * FULL_TURN > frame->west && box.west + turns * FULL_TURN < frame->east)
            return box.north <= frame->south || box.south >= frame->north;
    return true;
}
