#include "engine/road/map.h"

#include "engine/contour.h"

#define MAX_FIELD_SIDE 2048

typedef struct {
    Context *context;
    const City *city;
    const Viewport *viewport;
    const DrawingSink *sink;
    double pixel; // metres
} Painter;

typedef struct {
    Field field;
    float *values;
    const Raster *map;
    bool is_float;
} Sampler;

static void sample_row(void *state, size_t row, int thread) {
    const Sampler *sampler = state;
    const Field *field = &sampler->field;
    for (int column = 0; column < field->columns; column++) {
        Vec point =
            vec((float)(field->x + column * field->step_x), (float)(field->y + (double)row * field->step_y));
        sampler->values[row * field->columns + column] =
            raster_smooth(sampler->map, point, sampler->is_float);
    }
}

// Samples the part of a map that is in view, as finely as the map or the picture allows.
static Field sample_map(const Painter *painter, MapKind kind, double finest_pixels) {
    const Viewport *view = painter->viewport;
    Sampler sampler = {.map = &painter->city->ground.maps[kind], .is_float = kind == MAP_ELEVATION};
    double west = MAX(view->left, 0),
           east = MIN(view->left + view->width * view->pixel, painter->city->width);
    double south = MAX(view->top - view->height * view->pixel, 0),
           north = MIN(view->top, painter->city->height);
    if (!sampler.map->pixels || west >= east || south >= north)
        return (Field){0};
    double finest = finest_pixels * view->pixel;
    double columns = (east - west) / MAX(finest, MIN(0.5 / sampler.map->columns_per_metre, 4 * finest));
    double rows = (north - south) / MAX(finest, MIN(0.5 / sampler.map->rows_per_metre, 4 * finest));
    Field *field = &sampler.field;
    *field = (Field){
        NULL, 2 + (int)MIN(columns, MAX_FIELD_SIDE), 2 + (int)MIN(rows, MAX_FIELD_SIDE), west, south, 0, 0};
    field->step_x = (east - west) / (field->columns - 1);
    field->step_y = (north - south) / (field->rows - 1);
    field->values = sampler.values =
        CONTEXT_NEW(painter->context, float, (size_t)field->columns * field->rows);
    context_parallel(painter->context, (size_t)field->rows, sample_row, &sampler);
    return context_ok(painter->context) ? *field : (Field){0};
}

static void draw_solid(const Painter *painter, MapKind kind, Layer layer) {
    Field field = sample_map(painter, kind, 1.5);
    drawing_layer(painter->sink, layer);
    contour_emit(painter->context, &field, GROUND_SOLID - 0.5F, painter->sink);
    context_free(painter->context, field.values);
}

static void draw_population(const Painter *painter) {
    Field field = sample_map(painter, MAP_POPULATION, 3);
    drawing_layer(painter->sink, (Layer){.name = "population", .fill = 0xd6452422});
    for (int level = 16; level < 256; level += 32)
        contour_emit(painter->context, &field, (float)level, painter->sink);
    context_free(painter->context, field.values);
}

// Contour lines at a round interval that gives about ten.
static void draw_terrain(const Painter *painter) {
    Field field = sample_map(painter, MAP_ELEVATION, 3);
    drawing_layer(painter->sink, (Layer){"terrain", .stroke = 0xa39b7840, .width = 0.8 * painter->pixel});
    float low = INFINITY, high = -INFINITY, interval = 5;
    for (size_t i = 0; i < (size_t)field.columns * field.rows; i++) {
        low = MIN(low, field.values[i]);
        high = MAX(high, field.values[i]);
    }
    while (high - low > 14 * interval)
        interval *= 2;
    for (int line = field.values ? math_floor(low / interval) + 1 : 0; (float)line * interval < high; line++)
        contour_emit(painter->context, &field, (float)line * interval, painter->sink);
    context_free(painter->context, field.values);
}

static void draw_blocks(const Painter *painter, BlockUse use, Layer layer) {
    const City *city = painter->city;
    size_t most = 0;
    for (size_t block = 0; block < city->block_count; block++)
        if (city->block_uses[block] == use)
            most = MAX(most, city->ring_starts[city->block_starts[block + 1]] -
                                 city->ring_starts[city->block_starts[block]]);
    double *points = CONTEXT_NEW(painter->context, double, 2 * most);
    uint32_t *sizes = CONTEXT_NEW(painter->context, uint32_t, most);
    drawing_layer(painter->sink, layer);
    for (size_t block = 0; block < city->block_count && painter->context->status == STATUS_OK; block++) {
        if (city->block_uses[block] != use)
            continue;
        Shape shape = {.kind = SHAPE_AREA, .points = points, .ring_sizes = sizes};
        for (uint32_t ring = city->block_starts[block]; ring < city->block_starts[block + 1]; ring++) {
            sizes[shape.ring_count++] = city->ring_starts[ring + 1] - city->ring_starts[ring];
            for (uint32_t i = city->ring_starts[ring]; i < city->ring_starts[ring + 1]; i++)
                memcpy(points + 2 * shape.count++, city->positions + 3 * (size_t)city->ring_nodes[i],
                       2 * sizeof(double));
        }
        if (viewport_shows(painter->viewport, points, shape.count, 0))
            painter->sink->take(painter->sink->state, &shape);
    }
    context_free(painter->context, points);
    context_free(painter->context, sizes);
}

static void draw_polygons(const Painter *painter, const Polygons *polygons, Layer layer) {
    drawing_layer(painter->sink, layer);
    for (size_t i = 0; i < polygons->count && painter->context->status == STATUS_OK; i++) {
        uint32_t count;
        const double *corners = polygon_corners(polygons, i, &count);
        if (viewport_shows(painter->viewport, corners, count, layer.width))
            drawing_shape(painter->sink, SHAPE_AREA, corners, count);
    }
}

// Draws the edges whose flags, under `mask`, are `flags`.
static void draw_roads(const Painter *painter, uint8_t mask, uint8_t flags, Layer layer) {
    const City *city = painter->city;
    drawing_layer(painter->sink, layer);
    for (uint32_t edge = 0; edge < city->edge_count && painter->context->status == STATUS_OK; edge++) {
        if ((city->flags[edge] & mask) != flags)
            continue;
        const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
        double points[] = {from[0], from[1], to[0], to[1]};
        if (viewport_shows(painter->viewport, points, 2, layer.width))
            drawing_shape(painter->sink, SHAPE_LINE, points, 2);
    }
}

// Roads are drawn to their true width, but not so thin that they vanish. From afar streets are grey lines.
static void draw_network(const Painter *painter, bool has_streets, bool has_highways) {
    float street_length = (float)painter->city->figures[FIGURE_STREET_LENGTH];
    double pixel = painter->pixel, block = street_length / pixel, casing = MIN(block / 22, 1.5) * pixel;
    bool is_near = block > 13;
    double street = MAX(2 * edge_half_width(0, street_length), MIN(block / (is_near ? 8 : 11), 2.6) * pixel);
    double highway = MAX(2 * edge_half_width(EDGE_HIGHWAY, street_length), MIN(0.7 + block / 5, 4.4) * pixel);

    if (has_streets && is_near)
        draw_roads(painter, EDGE_HIGHWAY, 0,
                   (Layer){"street-casings", .stroke = 0xaa9f8cff, .width = street + casing});
    if (has_streets && !is_near)
        draw_roads(painter, EDGE_HIGHWAY, 0, (Layer){"streets", .stroke = 0x948a7cff, .width = street});
    if (has_highways) {
        draw_roads(painter, EDGE_HIGHWAY, EDGE_HIGHWAY,
                   (Layer){"highway-casings", .stroke = 0xc4873aff, .width = highway + casing});
        draw_roads(painter, EDGE_BRIDGE, EDGE_BRIDGE,
                   (Layer){"bridges", .stroke = 0x5a5148ff, .width = highway + 1.8 * casing});
    }
    if (has_streets && is_near)
        draw_roads(painter, EDGE_HIGHWAY, 0, (Layer){"streets", .stroke = 0xffffffff, .width = street});
    if (has_highways)
        draw_roads(painter, EDGE_HIGHWAY, EDGE_HIGHWAY,
                   (Layer){"highways", .stroke = is_near ? 0xfcc863ff : 0xe8963aff, .width = highway});
}

static void draw_cells(const Painter *painter) {
    const City *city = painter->city;
    static const Color tints[] = {0x4e79a750, 0xf28e2b50, 0x59a14f50, 0xe1575950,
                                  0xb07aa150, 0xedc94850, 0x76b7b250};
    drawing_layer(painter->sink,
                  (Layer){"cells", .fill = tints[0], .stroke = 0x3b4a6bff, .width = painter->pixel});
    for (size_t cell = 0; cell < city->cell_outlines.count && painter->context->status == STATUS_OK; cell++) {
        uint32_t count;
        const double *corners = polygon_corners(&city->cell_outlines, cell, &count);
        painter->sink->take(painter->sink->state,
                            &(Shape){SHAPE_AREA, corners, count, .fill = tints[cell % COUNT_OF(tints)]});
    }
}

static unsigned single_layers(unsigned layers) {
    if (layers & 1 << LAYER_USUAL)
        layers |= 1 << LAYER_TERRAIN | 1 << LAYER_BLOCKS | 1 << LAYER_BLOCKADES | 1 << LAYER_WATER |
                  1 << LAYER_BUILDINGS | 1 << LAYER_ROADS;
    return layers & 1 << LAYER_ROADS ? layers | 1 << LAYER_STREETS | 1 << LAYER_HIGHWAYS : layers;
}

void city_map_emit(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink) {
    const CityMap *map = model;
    const City *city = map->city;
    unsigned layers = single_layers(map->layers);
    double pixel = viewport->pixel;
    const Painter painter = {context, city, viewport, sink, pixel};
    if (layers & 1 << LAYER_TERRAIN)
        draw_terrain(&painter);
    if (layers & 1 << LAYER_BLOCKS) {
        draw_blocks(&painter, BLOCK_BUILT, (Layer){"blocks", .fill = 0xddd3c1ff});
        draw_blocks(&painter, BLOCK_PARK, (Layer){"parks", .fill = 0xc8e3b0ff});
    }
    if (layers & 1 << LAYER_BLOCKADES)
        draw_solid(&painter, MAP_BLOCKADES, (Layer){"blockades", .fill = 0xb7d6a0e0});
    if (layers & 1 << LAYER_POPULATION)
        draw_population(&painter);
    if (layers & 1 << LAYER_WATER)
        draw_solid(&painter, MAP_WATER, (Layer){"water", .fill = 0xa5cee4ff});
    if (layers & 1 << LAYER_LOTS)
        draw_polygons(&painter, &city->lots, (Layer){"lots", .stroke = 0xb5a793ff, .width = MIN(pixel, 0.8)});
    if (layers & 1 << LAYER_BUILDINGS)
        draw_polygons(&painter, &city->buildings,
                      (Layer){"buildings", 0xc0ae9aff, pixel < 1.5 ? 0xa8957fff : 0, .width = 0.7 * pixel});
    if (layers & 1 << LAYER_CELLS)
        draw_cells(&painter);
    draw_network(&painter, layers & 1 << LAYER_STREETS, layers & 1 << LAYER_HIGHWAYS);
    if (layers & 1 << LAYER_FILAMENTS)
        draw_roads(&painter, EDGE_FILAMENT, EDGE_FILAMENT,
                   (Layer){"filaments", .stroke = 0xd81b60ff, .width = 2.2 * pixel});
    if (layers & 1 << LAYER_SPAWN_POINTS) {
        drawing_layer(sink, (Layer){"spawn-points", 0xd7301fff, 0xffffffff, 2 * pixel, 7 * pixel});
        drawing_shape(sink, SHAPE_DOTS, city->spawn_points, city->spawn_point_count);
    }
    if (layers & 1 << LAYER_LABELS)
        city_emit_labels(context, city, viewport, layers & 1 << LAYER_CELLS, sink);
}

size_t city_map_memory(const City *city, int width, int height) {
    size_t samples = (size_t)MIN(width + 2, MAX_FIELD_SIDE + 2) * MIN(height + 2, MAX_FIELD_SIDE + 2);
    return 16 * samples + 2 * city->edge_count + ((size_t)8 << 20);
}
