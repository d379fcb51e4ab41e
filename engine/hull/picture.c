#include "engine/hull/picture.h"

#include "kernels/runtime/primitives.h"

#define FILL_ALPHA 0x14
#define RECTANGLE_COLOR 0x8a8f98ffU
#define RECTANGLE_CORNERS 4
#define MAX_MARKED_VERTICES 200

static void draw_rectangle(Context *context, const Plot *plot, const Points *rectangle, Drawing *drawing) {
    Point2 places[RECTANGLE_CORNERS];
    size_t count = 0;
    for (uint32_t i = 0; i < rectangle->count; i++) {
        places[count] = camera_place(&plot->camera, point_at(rectangle, i));
        count += isfinite(places[count].x + places[count].y) != 0;
    }
    LayerStyle style = {"rectangle", .stroke = RECTANGLE_COLOR, .width = 1.2 * plot->pen};
    if (count > 0)
        drawing_copy_points(context, drawing, style, SHAPE_AREA, &places->x, count);
}

// A hull in space is plotted only if it is a point or a segment.
static Points place_segment(Context *context, const Plot *plot, const Points *vertices) {
    Point2 ends[2];
    if (!camera_place_segment(&plot->camera, point_at(vertices, 0), point_at(vertices, vertices->count - 1),
                              ends))
        return (Points){0};
    return (Points){drawing_copy(context, ends, sizeof ends), vertices->count, 2};
}

// The places of the vertices. Those that follow each other within a fraction of a pixel are merged.
static Points place_outline(Context *context, const Plot *plot, const Points *vertices) {
    uint32_t *chosen = CONTEXT_NEW(context, uint32_t, vertices->count);
    PlotPlaceArgs args = {points_fetch(context, &(PointSource){*vertices}), plot->camera, chosen,
                          .is_apart = CONTEXT_NEW(context, uint8_t, vertices->count)};
    plot_thin(context, vertices->count, &args);
    uint32_t count = primitive_compact(context, args.is_apart, vertices->count, chosen);
    args.places = CONTEXT_NEW(context, Point2, count);
    plot_place(context, count, &args);
    context_free(context, args.is_apart);
    context_free(context, chosen);
    return (Points){(const double *)args.places, count, 2};
}

Drawing hull_draw(Context *context, const Plot *plot, const Points *vertices, const Points *rectangle) {
    LayerStyle inside = {"inside", .fill = (PLOT_ACCENT & ~0xffU) | FILL_ALPHA};
    LayerStyle rim = {"hull", .stroke = PLOT_ACCENT, .width = 2.2 * plot->pen};
    LayerStyle corners = {"vertices", PLOT_ACCENT, 0xffffffffU, 1.5 * plot->pen, 5.2 * plot->pen};
    Drawing drawing = {plot->viewport};
    Points outline = (plot->camera.has_perspective ? place_segment : place_outline)(context, plot, vertices);
    if (outline.count == 0)
        return drawing;
    draw_rectangle(context, plot, rectangle, &drawing);
    drawing_add_points(&drawing, inside, SHAPE_AREA, outline.coordinates, outline.count);
    plot_add_points(context, plot, &drawing);
    drawing_add_points(&drawing, rim, SHAPE_AREA, outline.coordinates, outline.count);
    if (vertices->count <= MAX_MARKED_VERTICES)
        drawing_add_points(&drawing, corners, SHAPE_DOT, outline.coordinates, outline.count);
    return drawing;
}

size_t hull_draw_memory(size_t vertices) {
    return vertices * (sizeof(uint32_t) + 1 + sizeof(Point2)) + RECTANGLE_CORNERS * sizeof(Point2);
}
