#include "engine/closest_pair/picture.h"

#include "engine/closest_pair/closest_pair.h"

#include <stdio.h>

#define INSET_SHARE 0.17 // its radius, of the picture's shorter side
#define INSET_REACH 1.5  // its radius, in distances between the pair
#define INK 0x30343bffU

enum {
    CIRCLE_POINTS = 96,
    MAX_NEIGHBOURS = 256,
};

typedef struct {
    Point2 centre;
    double radius;
} Circle;

static void draw_circle(const DrawingSink *sink, Circle circle) {
    Point2 rim[CIRCLE_POINTS];
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        math_sincos(MATH_TAU * i / CIRCLE_POINTS, &rim[i].y, &rim[i].x);
        rim[i] =
            (Point2){circle.centre.x + circle.radius * rim[i].x, circle.centre.y + circle.radius * rim[i].y};
    }
    drawing_shape(sink, SHAPE_AREA, &rim->x, CIRCLE_POINTS);
}

static void draw_text(const DrawingSink *sink, double x, double y, const char *text) {
    sink->take(sink->state, &(Shape){SHAPE_TEXT, (double[]){x, y, x + 1, y}, 2, .text = text});
}

static double gap_between(Point2 a, Point2 b) {
    return point3_length((Point3){a.x - b.x, a.y - b.y, 0});
}

static Point2 toward(Point2 from, Point2 to, double length) {
    double share = length / gap_between(from, to);
    return (Point2){math_mix(from.x, to.x, share), math_mix(from.y, to.y, share)};
}

// In the corner that hides fewest points, of those that leave the pair in sight.
static Circle place_inset(const Plot *plot, Circle mark) {
    double width = plot->viewport.width, height = plot->viewport.height, least = INFINITY;
    double radius = INSET_SHARE * MIN(width, height), inset = radius * 1.08;
    uint32_t stride = plot->points.count / 4096 + 1;
    Circle best = {{inset, inset}, radius};
    for (int corner = 0; corner < 4; corner++) {
        Point2 centre = {corner & 1 ? inset : width - inset, corner & 2 ? height - inset : inset};
        double clearance = gap_between(centre, mark.centre) - radius - mark.radius;
        double hidden = clearance < radius / 4 ? 1e9 - clearance : 0;
        for (uint32_t i = 0; i < plot->points.count; i += stride)
            hidden += gap_between(centre, camera_place(&plot->camera, point_at(&plot->points, i))) < radius;
        if (hidden < least) {
            least = hidden;
            best.centre = centre;
        }
    }
    return best;
}

static void draw_neighbours(const Plot *plot, const Camera *lens, Circle inset, const DrawingSink *sink) {
    Point2 places[MAX_NEIGHBOURS];
    size_t count = 0;
    for (uint32_t i = 0; i < plot->points.count && count < MAX_NEIGHBOURS; i++) {
        Point3 point = point_at(&plot->points, i), offset = camera_offset(lens, point);
        if (!(fabs(offset.x) + fabs(offset.y) + fabs(offset.z) < 3 * INSET_REACH))
            continue;
        places[count] = camera_place(lens, point);
        count += gap_between(places[count], inset.centre) < inset.radius * 0.95;
    }
    drawing_layer(sink, (Layer){"neighbours", PLOT_DOT, .size = inset.radius * 0.028});
    drawing_shape(sink, SHAPE_DOTS, &places->x, count);
}

static void draw_labels(const PairPicture *picture, Circle inset, const Point2 ends[2],
                        const DrawingSink *sink) {
    const int32_t *indices = result_data(picture->result, "indices");
    double size = inset.radius * 0.11;
    drawing_layer(sink, (Layer){"labels", INK, 0xffffffffU, size / 4, size});
    for (int end = 0; end < 2; end++) {
        char label[16];
        snprintf(label, sizeof label, "%d", indices[end]);
        bool is_upper = end == (ends[1].y < ends[0].y);
        draw_text(sink, ends[end].x, ends[end].y + (is_upper ? -1.3 : 1.3) * size, label);
    }
    draw_text(sink, inset.centre.x, inset.centre.y + 0.72 * inset.radius, picture->caption);
}

static void draw_inset(const PairPicture *picture, const Points *pair, Circle inset,
                       const DrawingSink *sink) {
    const Plot *plot = &picture->plot;
    Camera lens = plot->camera;
    camera_aim(&lens, point_at(pair, 0), point_at(pair, 1));
    double length = point3_length(camera_offset(&lens, point_at(pair, 1)));
    lens.zoom = inset.radius / INSET_REACH / MAX(length, 1);
    lens.centre = (Point2){0, 0};
    Point2 far = camera_place(&lens, point_at(pair, 1));
    lens.centre = (Point2){inset.centre.x - far.x / 2, inset.centre.y - far.y / 2};
    Point2 ends[] = {lens.centre, camera_place(&lens, point_at(pair, 1))};

    drawing_layer(sink, (Layer){"inset", 0xffffffffU, PLOT_ACCENT, .width = 2 * plot->pen});
    draw_circle(sink, inset);
    if (length > 0)
        draw_neighbours(plot, &lens, inset, sink);
    drawing_layer(sink, (Layer){"gap", .stroke = PLOT_ACCENT, .width = inset.radius * 0.012});
    drawing_shape(sink, SHAPE_LINE, &ends->x, 2);
    drawing_layer(sink, (Layer){"magnified_pair", PLOT_ACCENT, .size = inset.radius * 0.036});
    drawing_shape(sink, SHAPE_DOTS, &ends->x, 2);
    draw_labels(picture, inset, ends, sink);
}

static void emit(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink) {
    const PairPicture *picture = model;
    const Plot *plot = &picture->plot;
    Points pair = closest_pair_points(picture->result);
    Point2 ends[] = {camera_place(&plot->camera, point_at(&pair, 0)),
                     camera_place(&plot->camera, point_at(&pair, 1))};
    Circle mark = {{(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2}, 14 * plot->pen};
    plot_points(context, plot, sink);
    drawing_layer(sink, (Layer){"link", .stroke = PLOT_ACCENT, .width = 2 * plot->pen});
    drawing_shape(sink, SHAPE_LINE, &ends->x, 2);
    drawing_layer(sink, (Layer){"pair", PLOT_ACCENT, .size = 5 * plot->pen});
    drawing_shape(sink, SHAPE_DOTS, &ends->x, 2);

    Circle inset = place_inset(plot, mark);
    double gap = gap_between(ends[0], ends[1]);
    if (gap > inset.radius / INSET_REACH) // the inset would magnify nothing
        return;
    mark.radius += gap / 2;
    Point2 leader[] = {toward(mark.centre, inset.centre, mark.radius),
                       toward(inset.centre, mark.centre, inset.radius)};
    for (int pass = 0; pass < 2; pass++) {
        drawing_layer(sink, (Layer){pass ? "mark" : "mark_halo", .stroke = pass ? PLOT_ACCENT : 0xffffffc0U,
                                    .width = (pass ? 2 : 5) * plot->pen});
        draw_circle(sink, mark);
        drawing_shape(sink, SHAPE_LINE, &leader->x, 2);
    }
    draw_inset(picture, &pair, inset, sink);
}

Drawing closest_pair_drawing(const PairPicture *picture) {
    return (Drawing){emit, picture, picture->plot.viewport};
}
