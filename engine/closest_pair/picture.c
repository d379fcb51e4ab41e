#include "engine/closest_pair/picture.h"

#include "engine/closest_pair/closest_pair.h"
#include "kernels/closest_pair/inset.h"
#include "kernels/runtime/primitives.h"

#include <stdio.h>

#define INSET_SHARE 0.17   // its radius, of the picture's shorter side
#define INSET_SETBACK 1.08 // from the picture's edges to its centre, in radii
#define COVERING_HARM 1e9  // of an inset that crowds the pair, which outweighs any number of hidden points
#define MARK_RADIUS 14     // pens

// What the inset holds, as shares of its radius.
#define NEIGHBOUR_SIZE 0.028
#define END_SIZE 0.036
#define GAP_WIDTH 0.012
#define TEXT_SIZE 0.11
#define CAPTION_DROP 0.72 // below the centre

#define LABEL_OFFSET 1.3 // from an end to its label, in sizes of text
#define INK 0x30343bffU
#define SMALL_ARRAYS_MEMORY 65536

enum {
    CIRCLE_POINTS = 96,
    MAX_NEIGHBOURS = 256,
    HIDDEN_SAMPLES = 4096, // about as many points are looked at to choose the inset's place
    INSET_LABELS = 3,
};

typedef struct {
    Context *context;
    const Plot *plot;
    const Result *result;
    Drawing *drawing;
} PairPicture;

static void draw_points(const PairPicture *picture, LayerStyle style, ShapeKind kind, const Point2 *points,
                        size_t count) {
    drawing_copy_points(picture->context, picture->drawing, style, kind, &points->x, count);
}

static void trace_circle(Circle circle, Point2 rim[CIRCLE_POINTS]) {
    for (int i = 0; i < CIRCLE_POINTS; i++) {
        math_sincos(MATH_TAU * i / CIRCLE_POINTS, &rim[i].y, &rim[i].x);
        rim[i] =
            (Point2){circle.centre.x + circle.radius * rim[i].x, circle.centre.y + circle.radius * rim[i].y};
    }
}

static Point2 toward(Point2 from, Point2 to, double length) {
    double gap = plot_gap(from, to), share = gap > 0 ? length / gap : 0;
    return (Point2){math_mix(from.x, to.x, share), math_mix(from.y, to.y, share)};
}

// In the corner that hides fewest points, of those that leave the pair in sight.
static Circle place_inset(Context *context, const Plot *plot, Circle mark) {
    double width = plot->viewport.width, height = plot->viewport.height, least = INFINITY;
    double radius = INSET_SHARE * MIN(width, height), inset = radius * INSET_SETBACK;
    HiddenPointArgs args = {plot->points, plot->camera, plot->points.count / HIDDEN_SAMPLES + 1,
                            .hidden = CONTEXT_NEW_ZEROED(context, uint32_t, INSET_PLACES)};
    for (int corner = 0; corner < INSET_PLACES; corner++)
        args.places[corner] =
            (Circle){{corner & 1 ? inset : width - inset, corner & 2 ? height - inset : inset}, radius};
    inset_count_hidden(context, (plot->points.count + args.stride - 1) / args.stride, &args);
    uint32_t hidden[INSET_PLACES];
    context_download(context, hidden, args.hidden, sizeof hidden);
    Circle best = args.places[0];
    for (int corner = 0; corner < INSET_PLACES; corner++) {
        double clearance = plot_gap(args.places[corner].centre, mark.centre) - radius - mark.radius;
        double harm = (clearance < radius / 4 ? COVERING_HARM - clearance : 0) + hidden[corner];
        if (harm < least) {
            least = harm;
            best = args.places[corner];
        }
    }
    return best;
}

// A ring round the pair and a line from it to the inset, on a pale halo.
static void draw_mark(const PairPicture *picture, Circle mark, Circle inset) {
    const uint32_t starts[] = {0, CIRCLE_POINTS + 1, CIRCLE_POINTS + 3};
    Point2 points[CIRCLE_POINTS + 3];
    trace_circle(mark, points);
    points[CIRCLE_POINTS] = points[0];
    points[CIRCLE_POINTS + 1] = toward(mark.centre, inset.centre, mark.radius);
    points[CIRCLE_POINTS + 2] = toward(inset.centre, mark.centre, inset.radius);
    Shapes lines = {COUNT_OF(starts) - 1, drawing_copy(picture->context, points, sizeof points),
                    .ring_starts = drawing_copy(picture->context, starts, sizeof starts)};
    LayerStyle halo = {"mark_halo", .stroke = 0xffffffc0U, .width = 5 * picture->plot->pen};
    LayerStyle ink = {"mark", .stroke = PLOT_ACCENT, .width = 2 * picture->plot->pen};
    drawing_add(picture->drawing, (Layer){halo, SHAPE_LINE, .shapes = lines});
    drawing_add(picture->drawing, (Layer){ink, SHAPE_LINE, .shapes = lines});
}

static void draw_neighbours(const PairPicture *picture, const PlotCamera *lens, Circle inset) {
    Context *context = picture->context;
    Points points = picture->plot->points;
    Point2 *places = CONTEXT_NEW(context, Point2, MAX_NEIGHBOURS);
    uint64_t mark = context_mark(context);
    InsetPointArgs args = {points, *lens, inset, CONTEXT_NEW(context, uint8_t, points.count)};
    uint32_t *shown = CONTEXT_NEW(context, uint32_t, points.count);
    inset_find_shown(context, points.count, &args);
    uint32_t count = primitive_compact(context, args.is_shown, points.count, shown);
    count = MIN(count, MAX_NEIGHBOURS);
    plot_place(context, count, &(PlotPlaceArgs){points, *lens, shown, places});
    context_release(context, mark);
    drawing_add_points(picture->drawing,
                       (LayerStyle){"neighbours", PLOT_DOT, .size = inset.radius * NEIGHBOUR_SIZE}, SHAPE_DOT,
                       (const double *)places, count);
}

static Label level_label(double x, double y) {
    return (Label){"", {x, y}, {x + 1, y}};
}

static void draw_labels(const PairPicture *picture, Circle inset, const Point2 ends[2]) {
    const int32_t *indices = result_data(picture->result, "indices");
    double size = inset.radius * TEXT_SIZE;
    Label *labels = CONTEXT_NEW_HOST(picture->context, Label, INSET_LABELS);
    if (!labels)
        return;
    for (int end = 0; end < 2; end++) {
        bool is_upper = end == (ends[1].y < ends[0].y);
        labels[end] =
            level_label(ends[end].x, ends[end].y + (is_upper ? -LABEL_OFFSET : LABEL_OFFSET) * size);
        snprintf(labels[end].text, LABEL_TEXT_SIZE, "%d", indices[end]);
    }
    labels[2] = level_label(inset.centre.x, inset.centre.y + CAPTION_DROP * inset.radius);
    snprintf(labels[2].text, LABEL_TEXT_SIZE, picture->plot->is_of_earth ? "%.6g m apart" : "%.4g apart",
             closest_pair_least(picture->result).distance);
    drawing_add(
        picture->drawing,
        (Layer){{"labels", INK, 0xffffffffU, size / 4, size}, SHAPE_TEXT, .labels = {labels, INSET_LABELS}});
}

static void draw_inset(const PairPicture *picture, const Points *pair, Circle inset) {
    PlotCamera lens = picture->plot->camera;
    lens.has_perspective = false; // so small a part of the view has none to speak of
    camera_aim(&lens, point_at(pair, 0), point_at(pair, 1));
    double length = point3_length(camera_offset(&lens, point_at(pair, 1)));
    lens.zoom = inset.radius / INSET_REACH / MAX(length, 1);
    lens.centre = (Point2){0, 0};
    Point2 far = camera_place(&lens, point_at(pair, 1));
    lens.centre = (Point2){inset.centre.x - far.x / 2, inset.centre.y - far.y / 2};
    Point2 ends[] = {lens.centre, camera_place(&lens, point_at(pair, 1))}, rim[CIRCLE_POINTS];

    trace_circle(inset, rim);
    draw_points(picture, (LayerStyle){"inset", 0xffffffffU, PLOT_ACCENT, .width = 2 * picture->plot->pen},
                SHAPE_AREA, rim, CIRCLE_POINTS);
    if (length > 0)
        draw_neighbours(picture, &lens, inset);
    draw_points(picture, (LayerStyle){"gap", .stroke = PLOT_ACCENT, .width = inset.radius * GAP_WIDTH},
                SHAPE_LINE, ends, 2);
    draw_points(picture, (LayerStyle){"magnified_pair", PLOT_ACCENT, .size = inset.radius * END_SIZE},
                SHAPE_DOT, ends, 2);
    draw_labels(picture, inset, ends);
}

Drawing closest_pair_draw(Context *context, const Plot *plot, const Result *result) {
    Drawing drawing = {plot->viewport};
    const PairPicture picture = {context, plot, result, &drawing};
    Points pair = plot_adopt(context, plot, closest_pair_points(result));
    if (!context_ok(context))
        return drawing;
    plot_add_points(context, plot, &drawing);
    Point2 ends[2];
    if (!camera_place_segment(&plot->camera, point_at(&pair, 0), point_at(&pair, 1), ends))
        return drawing;
    draw_points(&picture, (LayerStyle){"link", .stroke = PLOT_ACCENT, .width = 2 * plot->pen}, SHAPE_LINE,
                ends, 2);
    draw_points(&picture, (LayerStyle){"pair", PLOT_ACCENT, .size = 5 * plot->pen}, SHAPE_DOT, ends, 2);

    Circle mark = {{(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2}, MARK_RADIUS * plot->pen};
    Circle inset = place_inset(context, plot, mark);
    double gap = plot_gap(ends[0], ends[1]);
    bool inset_magnifies = gap <= inset.radius / INSET_REACH;
    if (inset_magnifies && plot_holds(plot_size(plot), mark.centre)) {
        mark.radius += gap / 2;
        draw_mark(&picture, mark, inset);
        draw_inset(&picture, &pair, inset);
    }
    return drawing;
}

size_t closest_pair_draw_memory(size_t points) {
    return points * (1 + sizeof(uint32_t)) + SMALL_ARRAYS_MEMORY;
}
