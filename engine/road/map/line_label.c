#include "engine/road/map/line_label.h"

// Pixels.
#define MOST_BEND 3.0 // by which a road may stray from its name
#define TRIAL_STEP 16.0
#define REPEAT_DISTANCE 650.0
#define CLEARANCE 8.0

typedef struct {
    const double *points;
    size_t sides;
} Polyline;

// A point on a line, which only moves forward.
typedef struct {
    size_t side;
    double begun; // the distance along the line at which that side begins
    double at[2];
} LineCursor;

static double side_length(Polyline line, size_t side) {
    const double *from = line.points + 2 * side;
    double x = from[2] - from[0], y = from[3] - from[1];
    return sqrt(x * x + y * y);
}

// Returns false if the line ends before that distance.
static bool move_to(Polyline line, double distance, LineCursor *cursor) {
    for (; cursor->side < line.sides; cursor->side++) {
        const double *from = line.points + 2 * cursor->side;
        double length = side_length(line, cursor->side), share = (distance - cursor->begun) / length;
        if (share <= 1) {
            for (int axis = 0; axis < 2; axis++)
                cursor->at[axis] = math_mix(from[axis], from[2 + axis], share);
            return true;
        }
        cursor->begun += length;
    }
    return false;
}

static Vec between(const double *from, const double *to) {
    return vec((float)(to[0] - from[0]), (float)(to[1] - from[1]));
}

static bool label_stretch(Labeller *labeller, Polyline line, const char *name, const LineCursor *from,
                          const LineCursor *to) {
    Vec direction = vec_unit(between(from->at, to->at), vec(1, 0));
    double left = 0, right = 0;
    for (size_t side = from->side + 1; side <= to->side; side++) {
        double aside = vec_cross(direction, between(from->at, line.points + 2 * side));
        left = MAX(left, aside);
        right = MIN(right, aside);
    }
    if (left - right > 2 * MOST_BEND * labeller->drawing->viewport.pixel)
        return false;
    double shift = (left + right) / 2;
    double centre[] = {(from->at[0] + to->at[0]) / 2 - shift * direction.y,
                       (from->at[1] + to->at[1]) / 2 + shift * direction.x};
    return labeller_place(labeller, name, centre, direction, CLEARANCE);
}

// How far a point on the line can move on before it could be in the picture.
static double distance_from_view(const Viewport *view, const double *point) {
    double across = MAX(view->left - point[0], point[0] - view->left - view->width * view->pixel);
    double up = MAX(point[1] - view->top, view->top - view->height * view->pixel - point[1]);
    return MAX(across, up);
}

void label_line(Labeller *labeller, const char *name, const double *points, size_t count) {
    if (!lettering_can_set(name))
        return;
    const Viewport *view = &labeller->drawing->viewport;
    Polyline line = {points, count - 1};
    double width = labeller_width(labeller, name), length = 0;
    for (size_t side = 0; side < line.sides; side++)
        length += side_length(line, side);
    LineCursor from = {0}, to = {0};
    double distance = CLAMP((length - width) / 2, 0.0, REPEAT_DISTANCE / 4 * view->pixel);
    while (move_to(line, distance, &from) && move_to(line, distance + width, &to)) {
        double outside = distance_from_view(view, from.at);
        bool is_placed = outside <= 0 && label_stretch(labeller, line, name, &from, &to);
        distance += MAX((is_placed ? REPEAT_DISTANCE : TRIAL_STEP) * view->pixel, outside);
    }
}
