// The layers refer to the city's own arrays, with no copies of its shapes.
#include "engine/road/map/map.h"

#include "engine/draw/paint.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/fields.h"
#include "engine/road/map/labels.h"
#include "engine/road/map/land.h"
#include "engine/road/map/roads.h"

#define SMALL_ARRAYS_MEMORY 4096
#define TRACING_BYTES_PER_SAMPLE 8
#define LEAST_TRACING_MEMORY ((size_t)8 << 20)

// Rough times on one core.
#define MS_PER_SAMPLE 2e-5
#define MS_PER_SHOWN_SHAPE 3e-4
#define MS_PER_HIDDEN_SHAPE 5e-6

static bool has_layer(unsigned layers, MapLayer layer) {
    return layers >> layer & 1;
}

// Adds the layers that others stand for.
static unsigned single_layers(unsigned layers) {
    const unsigned names = 1 << LAYER_PLACES | 1 << LAYER_ROAD_NAMES;
    if (has_layer(layers, LAYER_USUAL))
        layers |= 1 << LAYER_TERRAIN | 1 << LAYER_LAND | 1 << LAYER_BLOCKS | 1 << LAYER_BLOCKADES |
                  1 << LAYER_WATER | 1 << LAYER_BUILDINGS | 1 << LAYER_ROADS | names;
    if (has_layer(layers, LAYER_LABELS))
        layers |= names;
    return has_layer(layers, LAYER_ROADS) ? layers | 1 << LAYER_STREETS | 1 << LAYER_HIGHWAYS : layers;
}

static unsigned shown_layers(const CityMap *map) {
    unsigned layers = single_layers(map->layers);
    bool are_specks = has_layer(layers, LAYER_LAND) && map->viewport.pixel > MAP_LAST_BUILDING_PIXEL;
    return are_specks ? layers & ~(1U << LAYER_BUILDINGS) : layers;
}

static void draw_areas(Drawing *drawing, Shapes areas, LayerStyle style) {
    drawing_add(drawing, (Layer){style, SHAPE_AREA, .shapes = areas});
}

static void draw_land_use(Context *context, Drawing *drawing, const City *city, Shapes blocks,
                          unsigned layers) {
    bool has_land = has_layer(layers, LAYER_LAND);
    if (has_land && drawing->viewport.background == MAP_OPEN_LAND)
        city_draw_fields(context, city, drawing);
    if (has_land) {
        Layer built_up = city_built_up_layer(context, city, &drawing->viewport);
        built_up.style.fill = map_homes_color(city, drawing->viewport.pixel);
        drawing_add(drawing, built_up);
    }
    if (has_layer(layers, LAYER_BLOCKS))
        map_draw_blocks(drawing, city, blocks, has_land);
}

static void draw_ground(Context *context, Drawing *drawing, const City *city, unsigned layers) {
    const Viewport *viewport = &drawing->viewport;
    if (has_layer(layers, LAYER_BLOCKADES))
        drawing_add(drawing, city_land_layer(context, city, MAP_BLOCKADES, viewport));
    if (has_layer(layers, LAYER_TERRAIN)) {
        Layer terrain = city_land_layer(context, city, MAP_ELEVATION, viewport);
        drawing_add(drawing, city_relief_layer(context, city, &terrain, viewport->pixel));
        drawing_add(drawing, terrain);
    }
    if (has_layer(layers, LAYER_POPULATION))
        drawing_add(drawing, city_land_layer(context, city, MAP_POPULATION, viewport));
    if (has_layer(layers, LAYER_WATER))
        drawing_add(drawing, city_land_layer(context, city, MAP_WATER, viewport));
}

static void draw_network(Drawing *drawing, const City *city, Shapes roads, unsigned layers) {
    city_draw_roads(&(MapRoads){city, roads, has_layer(layers, LAYER_STREETS),
                                has_layer(layers, LAYER_HIGHWAYS), has_layer(layers, LAYER_LAND)},
                    drawing);
    if (has_layer(layers, LAYER_FILAMENTS))
        drawing_add(drawing,
                    (Layer){{"filaments", .stroke = 0xd81b60ff, .width = 2.2 * drawing->viewport.pixel},
                            SHAPE_LINE,
                            .shapes = city_shapes_tagged(roads, EDGE_FILAMENT, EDGE_FILAMENT)});
}

static void draw_polygons(Context *context, Drawing *drawing, const City *city, unsigned layers) {
    static const Color tints[] = {0x4e79a750, 0xf28e2b50, 0x59a14f50, 0xe1575950,
                                  0xb07aa150, 0xedc94850, 0x76b7b250};
    const Viewport *viewport = &drawing->viewport;
    double pixel = viewport->pixel;
    if (has_layer(layers, LAYER_LOTS))
        draw_areas(drawing, city_shapes_of_polygons(context, city, viewport, &city->lots),
                   (LayerStyle){"lots", .stroke = 0xb5a793ff, .width = MIN(pixel, 0.8)});
    if (has_layer(layers, LAYER_BUILDINGS))
        map_draw_buildings(drawing, city, city_shapes_of_buildings(context, city, viewport));
    if (has_layer(layers, LAYER_CELLS))
        drawing_add(drawing,
                    (Layer){{"cells", tints[0], 0x3b4a6bff, pixel},
                            SHAPE_AREA,
                            .shapes = city_shapes_of_polygons(context, city, viewport, &city->cell_outlines),
                            .palette = tints,
                            .palette_size = COUNT_OF(tints)});
}

static void draw_spawn_points(Context *context, Drawing *drawing, const City *city) {
    double pixel = drawing->viewport.pixel;
    size_t count = city->spawn_point_count;
    drawing_add_points(drawing, (LayerStyle){"spawn-points", 0xd7301fff, 0xffffffff, 2 * pixel, 7 * pixel},
                       SHAPE_DOT, context_import(context, city->spawn_points, 2 * count * sizeof(double)),
                       count);
}

static bool needs_roads(unsigned layers) {
    return layers & (1 << LAYER_STREETS | 1 << LAYER_HIGHWAYS | 1 << LAYER_FILAMENTS | 1 << LAYER_ROAD_NAMES);
}

static bool has_text(unsigned layers) {
    return layers & (1 << LAYER_PLACES | 1 << LAYER_ROAD_NAMES);
}

Drawing city_map_draw(Context *context, const CityMap *map) {
    const City *city = map->city;
    unsigned layers = shown_layers(map);
    GraphShapes graph = city_shapes_of_graph(context, city, &map->viewport, needs_roads(layers),
                                             has_layer(layers, LAYER_BLOCKS));
    Drawing drawing = {map->viewport};
    draw_land_use(context, &drawing, city, graph.blocks, layers);
    draw_ground(context, &drawing, city, layers);
    draw_polygons(context, &drawing, city, layers);
    draw_network(&drawing, city, graph.roads, layers);
    if (has_layer(layers, LAYER_SPAWN_POINTS))
        draw_spawn_points(context, &drawing, city);
    MapText text = {city,
                    graph.roads,
                    .has_scale_bar = has_layer(layers, LAYER_LABELS),
                    .numbers_cells = has_layer(layers, LAYER_LABELS) && has_layer(layers, LAYER_CELLS),
                    .names_places = has_layer(layers, LAYER_PLACES),
                    .names_roads = has_layer(layers, LAYER_ROAD_NAMES)};
    if (has_text(layers))
        city_draw_labels(context, &text, &drawing);
    return drawing;
}

// The terrain has its heights and its shades.
static size_t land_samples(const CityMap *map) {
    static const struct {
        MapLayer layer;
        MapKind kind;
    } fields[] = {{LAYER_TERRAIN, MAP_ELEVATION},     {LAYER_TERRAIN, MAP_ELEVATION},
                  {LAYER_LAND, MAP_POPULATION},       {LAYER_BLOCKADES, MAP_BLOCKADES},
                  {LAYER_POPULATION, MAP_POPULATION}, {LAYER_WATER, MAP_WATER}};
    size_t samples = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (has_layer(shown_layers(map), fields[i].layer))
            samples += city_land_samples(map->city, fields[i].kind, &map->viewport);
    return samples;
}

size_t city_map_memory(const CityMap *map) {
    unsigned layers = shown_layers(map);
    size_t labels = has_text(layers) ? city_labels_memory(map->city, &map->viewport) : 0;
    size_t fields = has_layer(layers, LAYER_LAND) ? city_fields_memory(map->city, &map->viewport) : 0;
    return land_samples(map) * sizeof(float) + city_shapes_memory(map->city) + labels + fields +
           SMALL_ARRAYS_MEMORY;
}

size_t city_map_tracing_memory(const CityMap *map) {
    return land_samples(map) * TRACING_BYTES_PER_SAMPLE + LEAST_TRACING_MEMORY;
}

double city_map_cpu_ms(const CityMap *map) {
    const City *city = map->city;
    const Viewport *view = &map->viewport;
    unsigned layers = shown_layers(map);
    double shapes = (double)(needs_roads(layers) * city->edge_count +
                             has_layer(layers, LAYER_BLOCKS) * city->block_count +
                             has_layer(layers, LAYER_LOTS) * city->lots.count +
                             has_layer(layers, LAYER_BUILDINGS) * city->buildings.count);
    double share_shown =
        view->width * view->pixel * view->height * view->pixel / (city->width * city->height);
    // A map's wide roads and large areas cost more than the plain drawing that paint_cpu_ms stands for.
    return 3 * paint_cpu_ms(view->width, view->height) + MS_PER_SAMPLE * (double)land_samples(map) +
           shapes * (MS_PER_HIDDEN_SHAPE + MS_PER_SHOWN_SHAPE * MIN(share_shown, 1));
}
