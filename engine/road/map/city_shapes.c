#include "engine/road/map/city_shapes.h"

#include "kernels/road_map/map.h"

#define MARGIN_PIXELS 8 // with the width of a highway, more than any road is drawn beyond its line

static const uint32_t *import_indices(Context *context, const uint32_t *indices, size_t count) {
    return context_import(context, indices, count * sizeof *indices);
}

static Shapes import_roads(Context *context, const City *city, const double *positions) {
    RoadTagArgs args = {{.flags = context_import(context, city->flags, city->edge_count)},
                        CONTEXT_NEW(context, uint8_t, city->edge_count)};
    if (city->classes)
        args.city.classes = context_import(context, city->classes, city->edge_count);
    map_tag_roads(context, city->edge_count, &args);
    return (Shapes){.count = (uint32_t)city->edge_count,
                    .points = positions,
                    .has_heights = true,
                    .corner_points = import_indices(context, city->ends, 2 * city->edge_count),
                    .ring_size = 2,
                    .tags = args.tags};
}

static Shapes import_blocks(Context *context, const City *city, const double *positions) {
    if (city->block_count == 0)
        return (Shapes){0};
    uint32_t ring_count = city->block_starts[city->block_count];
    return (Shapes){.count = (uint32_t)city->block_count,
                    .points = positions,
                    .has_heights = true,
                    .corner_points = import_indices(context, city->ring_nodes, city->ring_starts[ring_count]),
                    .ring_starts = import_indices(context, city->ring_starts, ring_count + 1),
                    .shape_starts = import_indices(context, city->block_starts, city->block_count + 1),
                    .tags = context_import(context, city->block_uses, city->block_count)};
}

static MapBounds bounds_in_view(const City *city, const Viewport *view) {
    double margin = 2 * class_half_width(CLASS_TRUNK, (float)city->figures[FIGURE_STREET_LENGTH]) +
                    MARGIN_PIXELS * view->pixel;
    return (MapBounds){.west = view->left - margin,
                       .east = view->left + view->width * view->pixel + margin,
                       .south = view->top - view->height * view->pixel - margin,
                       .north = view->top + margin};
}

static bool holds_world(MapBounds bounds, const City *city) {
    return bounds.west <= 0 && bounds.south <= 0 && bounds.east >= city->width &&
           bounds.north >= city->height;
}

static void tag_hidden(Context *context, Shapes *shapes, MapBounds bounds, const uint8_t *node_sides) {
    HiddenShapeArgs args = {*shapes, bounds, node_sides, CONTEXT_NEW(context, uint8_t, shapes->count)};
    map_tag_hidden(context, shapes->count, &args);
    shapes->tags = args.tags;
    shapes->tag_mask = MAP_TAG_HIDDEN;
}

GraphShapes city_shapes_of_graph(Context *context, const City *city, const Viewport *viewport,
                                 bool with_roads, bool with_blocks) {
    GraphShapes graph = {0};
    if (!with_roads && !with_blocks)
        return graph;
    const double *positions = context_import(context, city->positions, 3 * city->node_count * sizeof(double));
    if (with_roads)
        graph.roads = import_roads(context, city, positions);
    if (with_blocks)
        graph.blocks = import_blocks(context, city, positions);
    MapBounds bounds = bounds_in_view(city, viewport);
    if (holds_world(bounds, city))
        return graph;
    NodeSideArgs args = {positions, bounds, CONTEXT_NEW(context, uint8_t, city->node_count)};
    map_find_node_sides(context, city->node_count, &args);
    tag_hidden(context, &graph.roads, bounds, args.sides);
    tag_hidden(context, &graph.blocks, bounds, args.sides);
    context_free(context, args.sides);
    return graph;
}

Shapes city_shapes_tagged(Shapes shapes, uint8_t mask, uint8_t tag) {
    shapes.tag_mask |= mask;
    shapes.tag |= tag;
    return shapes;
}

Shapes city_shapes_of_class(Shapes roads, RoadClass road_class, bool of_highways) {
    const uint8_t class_bits = MAP_TAG_HIDDEN - (1 << MAP_TAG_CLASS_SHIFT);
    return city_shapes_tagged(
        roads, class_bits | EDGE_HIGHWAY,
        (uint8_t)(road_class << MAP_TAG_CLASS_SHIFT | (of_highways ? EDGE_HIGHWAY : 0)));
}

Shapes city_shapes_of_tunnels(Shapes roads, bool of_tunnels) {
    return city_shapes_tagged(roads, MAP_TAG_TUNNEL, of_tunnels ? MAP_TAG_TUNNEL : 0);
}

bool city_may_have_class(const City *city, RoadClass road_class, bool of_highways) {
    return city->edge_roads ||
           (of_highways ? road_class != CLASS_MOTORWAY : road_class != CLASS_UNCLASSIFIED);
}

static Shapes import_polygons(Context *context, const City *city, const Viewport *viewport,
                              const Polygons *polygons, const uint8_t *tags) {
    if (polygons->count == 0)
        return (Shapes){0};
    size_t corners = polygons->starts[polygons->count];
    Shapes shapes = {.count = (uint32_t)polygons->count,
                     .points = context_import(context, polygons->corners, 2 * corners * sizeof(double)),
                     .ring_starts = import_indices(context, polygons->starts, polygons->count + 1),
                     .tags = tags ? context_import(context, tags, polygons->count) : NULL};
    MapBounds bounds = bounds_in_view(city, viewport);
    if (!holds_world(bounds, city))
        tag_hidden(context, &shapes, bounds, NULL);
    return shapes;
}

Shapes city_shapes_of_buildings(Context *context, const City *city, const Viewport *viewport) {
    return import_polygons(context, city, viewport, &city->buildings, city->building_uses);
}

Shapes city_shapes_of_polygons(Context *context, const City *city, const Viewport *viewport,
                               const Polygons *polygons) {
    return import_polygons(context, city, viewport, polygons, NULL);
}

size_t city_shapes_memory(const City *city) {
    return city->node_count + 2 * city->edge_count + city->block_count + city->lots.count +
           city->buildings.count + city->cell_outlines.count;
}
