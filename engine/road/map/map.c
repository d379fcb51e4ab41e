// The layers refer to the city's own arrays, with no copies of its shapes.
#include "engine/road/map/map.h"

#include "engine/draw/paint.h"
#include "engine/road/map/city_shapes.h"
#include "engine/road/map/labels.h"
#include "engine/road/map/land.h"

#define NEAR_BLOCK 13      // pixels: with blocks wider than this, streets are white and have casings
#define OUTLINED_PIXEL 1.5 // metres: with pixels smaller than this, buildings have outlines
#define SMALL_ARRAYS_MEMORY 4096
#define TRACING_BYTES_PER_SAMPLE 8
#define LEAST_TRACING_MEMORY ((size_t)8 << 20)

// Rough times on one core.
#define MS_PER_SAMPLE 2e-5
#define MS_PER_SHOWN_SHAPE 3e-4
#define MS_PER_HIDDEN_SHAPE 5e-6

// The layers up to the water come from maps of the ground, except for the blocks.
static const MapKind layer_maps[] = {[LAYER_TERRAIN] = MAP_ELEVATION,
                                     [LAYER_BLOCKADES] = MAP_BLOCKADES,
                                     [LAYER_POPULATION] = MAP_POPULATION,
                                     [LAYER_WATER] = MAP_WATER};

static bool has_layer(unsigned layers, MapLayer layer) {
    return layers >> layer & 1;
}

// Adds the layers that LAYER_USUAL and LAYER_ROADS stand for.
static unsigned single_layers(unsigned layers) {
    if (has_layer(layers, LAYER_USUAL))
        layers |= 1 << LAYER_TERRAIN | 1 << LAYER_BLOCKS | 1 << LAYER_BLOCKADES | 1 << LAYER_WATER |
                  1 << LAYER_BUILDINGS | 1 << LAYER_ROADS;
    return has_layer(layers, LAYER_ROADS) ? layers | 1 << LAYER_STREETS | 1 << LAYER_HIGHWAYS : layers;
}

static Shapes streets_of(Shapes roads) {
    return city_shapes_tagged(roads, EDGE_HIGHWAY, 0);
}

static Shapes flagged(Shapes roads, uint8_t flag) {
    return city_shapes_tagged(roads, flag, flag);
}

static void draw_areas(Drawing *drawing, Shapes areas, LayerStyle style) {
    drawing_add(drawing, (Layer){style, SHAPE_AREA, .shapes = areas});
}

static void draw_roads(Drawing *drawing, Shapes roads, const char *name, Color color, double width) {
    drawing_add(drawing, (Layer){{name, .stroke = color, .width = width}, SHAPE_LINE, .shapes = roads});
}

typedef struct {
    Color fill, casing, far;
    double least_pixels;
} RoadStyle;

static const RoadStyle road_styles[CLASS_COUNT] = {
    [CLASS_RESIDENTIAL] = {0xffffffff, 0xaa9f8cff, 0x948a7cff, 0.6},
    [CLASS_UNCLASSIFIED] = {0xffffffff, 0x8f8572ff, 0x7a7062ff, 1.0},
    [CLASS_TERTIARY] = {0xfffbd0ff, 0x8f8572ff, 0x7a7062ff, 1.4},
    [CLASS_SECONDARY] = {0xf7ee8aff, 0x9a8c3aff, 0xc2ae2aff, 1.8},
    [CLASS_PRIMARY] = {0xfcc863ff, 0xc4873aff, 0xe8963aff, 2.2},
    [CLASS_TRUNK] = {0xf59a7cff, 0xb8502fff, 0xd9583aff, 2.6},
};

// Roads are drawn to their true width, but not so thin that they vanish. From afar they have no casings.
static void draw_network(Drawing *drawing, const City *city, Shapes roads, unsigned layers) {
    bool has_streets = has_layer(layers, LAYER_STREETS), has_highways = has_layer(layers, LAYER_HIGHWAYS);
    double pixel = drawing->viewport.pixel;
    bool is_near = city->street_length / pixel > NEAR_BLOCK;
    Shapes shown = has_streets && has_highways ? roads
                   : has_streets               ? streets_of(roads)
                                               : flagged(roads, EDGE_HIGHWAY);
    for (int is_fill = !is_near; is_fill < 2 && (has_streets || has_highways); is_fill++)
        for (RoadClass road_class = 0; road_class < CLASS_COUNT; road_class++) {
            const RoadStyle *style = &road_styles[road_class];
            double width = MAX(2 * class_half_width(road_class, (float)city->street_length),
                               (style->least_pixels + is_near) * pixel);
            draw_roads(
                drawing,
                city_shapes_tagged(shown, 7 << EDGE_CLASS_SHIFT, (uint8_t)(road_class << EDGE_CLASS_SHIFT)),
                road_class_name(road_class),
                !is_fill  ? style->casing
                : is_near ? style->fill
                          : style->far,
                width + !is_fill * 1.2 * pixel);
        }
    if (has_layer(layers, LAYER_FILAMENTS))
        draw_roads(drawing, flagged(roads, EDGE_FILAMENT), "filaments", 0xd81b60ff, 2.2 * pixel);
}

static void draw_ground(Context *context, Drawing *drawing, const City *city, Shapes blocks,
                        unsigned layers) {
    for (MapLayer layer = LAYER_TERRAIN; layer <= LAYER_WATER; layer++) {
        if (layer == LAYER_BLOCKS && has_layer(layers, layer)) {
            draw_areas(drawing, city_shapes_tagged(blocks, UINT8_MAX, BLOCK_BUILT),
                       (LayerStyle){"blocks", 0xddd3c1ff});
            draw_areas(drawing, city_shapes_tagged(blocks, UINT8_MAX, BLOCK_PARK),
                       (LayerStyle){"parks", 0xc8e3b0ff});
        } else if (has_layer(layers, layer)) {
            drawing_add(drawing, city_land_layer(context, city, layer_maps[layer], &drawing->viewport));
        }
    }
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
        draw_areas(
            drawing, city_shapes_of_polygons(context, city, viewport, &city->buildings),
            (LayerStyle){"buildings", 0xc0ae9aff, pixel < OUTLINED_PIXEL ? 0xa8957fff : 0, 0.7 * pixel});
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
    return layers & (1 << LAYER_STREETS | 1 << LAYER_HIGHWAYS | 1 << LAYER_FILAMENTS | 1 << LAYER_LABELS);
}

Drawing city_map_draw(Context *context, const CityMap *map) {
    const City *city = map->city;
    unsigned layers = single_layers(map->layers);
    GraphShapes graph = city_shapes_of_graph(context, city, &map->viewport, needs_roads(layers),
                                             has_layer(layers, LAYER_BLOCKS));
    Shapes roads = graph.roads;
    Drawing drawing = {map->viewport};
    draw_ground(context, &drawing, city, graph.blocks, layers);
    draw_polygons(context, &drawing, city, layers);
    draw_network(&drawing, city, roads, layers);
    if (has_layer(layers, LAYER_SPAWN_POINTS))
        draw_spawn_points(context, &drawing, city);
    MapNames names = {city, streets_of(roads), flagged(roads, EDGE_HIGHWAY), has_layer(layers, LAYER_CELLS)};
    if (has_layer(layers, LAYER_LABELS))
        city_draw_labels(context, &names, &drawing);
    return drawing;
}

static size_t land_samples(const CityMap *map) {
    size_t samples = 0;
    for (MapLayer layer = LAYER_TERRAIN; layer <= LAYER_WATER; layer++)
        if (layer != LAYER_BLOCKS && has_layer(single_layers(map->layers), layer))
            samples += city_land_samples(map->city, layer_maps[layer], &map->viewport);
    return samples;
}

size_t city_map_memory(const CityMap *map) {
    size_t labels = has_layer(map->layers, LAYER_LABELS) ? city_labels_memory(map->city, &map->viewport) : 0;
    return land_samples(map) * sizeof(float) + city_shapes_memory(map->city) + labels + SMALL_ARRAYS_MEMORY;
}

size_t city_map_tracing_memory(const CityMap *map) {
    return land_samples(map) * TRACING_BYTES_PER_SAMPLE + LEAST_TRACING_MEMORY;
}

double city_map_cpu_ms(const CityMap *map) {
    const City *city = map->city;
    const Viewport *view = &map->viewport;
    unsigned layers = single_layers(map->layers);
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
