#include "engine/hull/group_picture.h"

#include "engine/draw/palette.h"
#include "engine/hull/earth_outline.h"
#include "engine/hull/polygon.h"

#include <stdio.h>

#define INK 0x30343bffU
#define FILL_ALPHA 0x22
#define DOT_ALPHA 0xa0
#define HIDDEN UINT8_MAX // the tag of a group that reaches behind the eye

enum {
    MAX_MARKED_CORNERS = 400,
    MAX_BOLD_GROUPS = 200,
};

// The outlines in pixels, in host memory.
typedef struct {
    uint32_t count, group_count;
    Point2 *places;
    uint32_t *starts, *owners; // each group's first place, and each place's group
    uint8_t *tags;             // for each group
} Outlines;

static Points corners_of(const GroupOutlines *given, uint32_t group) {
    uint32_t first = given->starts ? given->starts[group] : 2 * group;
    return (Points){given->corners.coordinates + (size_t)first * (size_t)given->corners.dimensions,
                    given->starts ? given->starts[group + 1] - first : 2, given->corners.dimensions};
}

// On the Earth, edges are traced with more points, since they are curves on the map.
static Outlines place_outlines(Context *context, const Plot *plot, const GroupOutlines *given, bool traces) {
    uint32_t groups = given->groups->count;
    size_t total = 0;
    for (uint32_t group = 0; group < groups; group++) {
        Points corners = corners_of(given, group);
        total += traces ? earth_trace(&corners, NULL) : corners.count;
    }
    Outlines outlines = {0,
                         groups,
                         CONTEXT_NEW_HOST(context, Point2, total),
                         CONTEXT_NEW_HOST(context, uint32_t, (size_t)groups + 1),
                         CONTEXT_NEW_HOST(context, uint32_t, total),
                         CONTEXT_NEW_HOST(context, uint8_t, groups)};
    for (uint32_t group = 0; group < groups && context->status == STATUS_OK; group++) {
        Points corners = corners_of(given, group);
        Point2 *places = outlines.places + outlines.count;
        if (traces)
            corners = (Points){&places->x, (uint32_t)earth_trace(&corners, places), 2};
        outlines.starts[group] = outlines.count;
        outlines.tags[group] = (uint8_t)(group % PALETTE_SIZE);
        for (uint32_t i = 0; i < corners.count; i++) {
            places[i] = plot_place_one(plot, point_at(&corners, i));
            outlines.owners[outlines.count++] = group;
            if (places[i].x == PLOT_NOWHERE)
                outlines.tags[group] = HIDDEN;
        }
        outlines.starts[group + 1] = outlines.count;
    }
    return outlines;
}

static Shapes shapes_of(Context *context, const Outlines *outlines, bool is_in_space) {
    Shapes shapes = {
        outlines->group_count, context_import(context, outlines->places, outlines->count * sizeof(Point2)),
        .ring_starts =
            context_import(context, outlines->starts, ((size_t)outlines->group_count + 1) * sizeof(uint32_t)),
        .tags = context_import(context, outlines->tags, outlines->group_count), .tag_mask = UINT8_MAX};
    if (!is_in_space)
        return shapes;
    PointGroups groups = {context_import(context, outlines->owners, outlines->count * sizeof(uint32_t)),
                          shapes.ring_starts, outlines->group_count};
    for (uint32_t group = 0; group < groups.count; group++)
        groups.largest = MAX(groups.largest, outlines->starts[group + 1] - outlines->starts[group]);
    HullRings rims = hull_polygons(context, &(Points){shapes.points, outlines->count, 2}, &groups, HULL_WIDE);
    shapes.corner_points = rims.points;
    shapes.ring_starts = rims.starts;
    return shapes;
}

// A layer for each colour. The style's fill and stroke give only their alpha.
static void add_in_colors(Drawing *drawing, LayerStyle style, ShapeKind kind, Shapes shapes,
                          uint32_t groups) {
    for (shapes.tag = 0; shapes.tag < MIN(groups, PALETTE_SIZE); shapes.tag++) {
        Color color = palette_color(shapes.tag) & ~0xffU;
        LayerStyle own = {style.name, color | style.fill, color | style.stroke, style.width, style.size};
        drawing_add(drawing, (Layer){own, kind, .shapes = shapes});
    }
}

static const uint8_t *tags_of(Context *context, const uint32_t *owners, uint32_t count) {
    uint8_t *tags = CONTEXT_NEW_HOST(context, uint8_t, count);
    for (uint32_t i = 0; tags && i < count; i++)
        tags[i] = (uint8_t)(owners ? owners[i] % PALETTE_SIZE : 0);
    return context_import(context, tags, count);
}

static void add_points(Context *context, const Plot *plot, const PointGroups *groups, Drawing *drawing) {
    Color pale[PALETTE_SIZE];
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        pale[i] = (palette_color(i) & ~0xffU) | DOT_ALPHA;
    const uint8_t *tags = tags_of(context, groups->ids, MIN(plot->points.count, PLOT_MAX_DOTS));
    plot_add_tagged_points(context, plot, tags, pale, (int)MIN(groups->count, PALETTE_SIZE), drawing);
}

static void mark_corners(Context *context, const Plot *plot, const GroupOutlines *given, Drawing *drawing) {
    Outlines corners = place_outlines(context, plot, given, false);
    Shapes dots = {corners.count, context_import(context, corners.places, corners.count * sizeof(Point2)),
                   .ring_size = 1, .tags = tags_of(context, corners.owners, corners.count),
                   .tag_mask = UINT8_MAX};
    add_in_colors(drawing, (LayerStyle){"vertices", 0xff, .size = 4.5 * plot->pen}, SHAPE_DOT, dots,
                  corners.group_count);
}

// Each stands over the highest corner of its group.
static void add_labels(Context *context, const Plot *plot, const Outlines *outlines, const char *const *names,
                       Drawing *drawing) {
    double size = 16 * plot->pen;
    Label *labels = CONTEXT_NEW_HOST(context, Label, outlines->group_count);
    size_t count = 0;
    for (uint32_t group = 0; labels && group < outlines->group_count; group++) {
        Point2 top = outlines->places[outlines->starts[group]];
        for (uint32_t i = outlines->starts[group]; i < outlines->starts[group + 1]; i++)
            top = outlines->places[i].y < top.y ? outlines->places[i] : top;
        if (outlines->tags[group] == HIDDEN || !lettering_can_set(names[group]) ||
            !plot_holds(plot_size(plot), top))
            continue;
        labels[count] = (Label){"", {top.x, top.y - size}, {top.x + 1, top.y - size}};
        snprintf(labels[count++].text, LABEL_TEXT_SIZE, "%s", names[group]);
    }
    drawing_add(drawing,
                (Layer){{"labels", INK, 0xffffffffU, size / 4, size}, SHAPE_TEXT, .labels = {labels, count}});
}

Drawing groups_draw(Context *context, const Plot *plot, const GroupOutlines *given) {
    Drawing drawing = {plot->viewport};
    uint32_t groups = given->groups->count;
    Outlines outlines = place_outlines(context, plot, given, plot->is_of_earth);
    if (!context_ok(context))
        return drawing;
    Shapes shapes = shapes_of(context, &outlines, given->corners.dimensions == 3);
    if (groups <= PALETTE_SIZE) // areas of one colour may not overlap
        add_in_colors(&drawing, (LayerStyle){"inside", FILL_ALPHA}, SHAPE_AREA, shapes, groups);
    add_points(context, plot, given->groups, &drawing);
    double width = (groups <= MAX_BOLD_GROUPS ? 2.2 : 1.2) * plot->pen;
    add_in_colors(&drawing, (LayerStyle){"groups", .stroke = 0xff, .width = width}, SHAPE_AREA, shapes,
                  groups);
    if (given->corners.count <= MAX_MARKED_CORNERS)
        mark_corners(context, plot, given, &drawing);
    if (given->names)
        add_labels(context, plot, &outlines, given->names, &drawing);
    return drawing;
}

size_t groups_draw_memory(size_t corners) {
    const size_t fixed = (size_t)2 << 20, per_corner = 128;
    return fixed + corners * per_corner;
}
