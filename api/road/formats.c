#include "api/road/formats.h"

#include "api/formats/glb.h"
#include "api/formats/obj.h"
#include "api/formats/png.h"
#include "api/formats/svg.h"
#include "api/picture_options.h"
#include "engine/paint.h"
#include "engine/render.h"
#include "engine/road/map.h"
#include "engine/road/model.h"

#define USUAL_SIDE 1600
#define MODEL_MEMORY ((size_t)16 << 20)

typedef struct {
    int64_t width, height, background, layers;
    double zoom, center_x, center_y;
    double azimuth, elevation; // only a PNG has these
} PictureOptions;

static const char *const layer_names[] = {
    [LAYER_TERRAIN] = "terrain",     [LAYER_BLOCKS] = "blocks",
    [LAYER_BLOCKADES] = "blockades", [LAYER_POPULATION] = "population",
    [LAYER_WATER] = "water",         [LAYER_LOTS] = "lots",
    [LAYER_BUILDINGS] = "buildings", [LAYER_CELLS] = "cells",
    [LAYER_STREETS] = "streets",     [LAYER_HIGHWAYS] = "highways",
    [LAYER_FILAMENTS] = "filaments", [LAYER_SPAWN_POINTS] = "spawn_points",
    [LAYER_LABELS] = "labels",       [LAYER_ROADS] = "roads",
    [LAYER_USUAL] = "default",       NULL,
};

// clang-format off
#define OPTION(name) offsetof(PictureOptions, name)
#define MAP_OPTIONS \
    PICTURE_SIDE(PictureOptions, width, \
                 "By default it follows from the height and the world's shape; the longer side is 1600."), \
    PICTURE_SIDE(PictureOptions, height, \
                 "By default it follows from the width."), \
    PICTURE_BACKGROUND(PictureOptions, "\"#f1f0e3\"", \
                       "The colour of open land, or behind a 3D view; it may be transparent."), \
    {"layers", PARAM_SET, OPTION(layers), "\"default\"", .choices = layer_names, \
     .description = "What a map shows. roads is streets and highways; default adds terrain, blocks, " \
                    "blockades, water and buildings."}, \
    {"zoom", PARAM_NUMBER, OPTION(zoom), "1", 1, 10000, \
     .description = "Shows only a part of the world, so many times larger."}, \
    {"center_x", PARAM_NUMBER, OPTION(center_x), NULL, 0, 1e6, "metres", \
     .description = "The middle of that part, from the west; by default the world's."}, \
    {"center_y", PARAM_NUMBER, OPTION(center_y), NULL, 0, 1e6, "metres", \
     .description = "The middle of that part, from the south."}
// clang-format on

static const Param svg_options[] = {MAP_OPTIONS, {0}};

static const Param png_options[] = {
    MAP_OPTIONS,
    PICTURE_AZIMUTH(PictureOptions, NULL,
                    "Gives a 3D view instead of a map: 0 looks from the south, and 90 from the east."),
    PICTURE_ELEVATION(PictureOptions, NULL, "The 3D camera's angle above the horizon; 35 by default."),
    {0},
};

static const char *const feature_names[] = {
    [FEATURES_ROADS] = "roads", [FEATURES_BLOCKS] = "blocks",       [FEATURES_CELLS] = "cells",
    [FEATURES_LOTS] = "lots",   [FEATURES_BUILDINGS] = "buildings", NULL};

static const Param geojson_options[] = {
    {"layers", PARAM_SET, offsetof(GeoJsonOptions, layers), "\"roads,blocks,buildings\"",
     .choices = feature_names, .description = "Which features to write; each has its layer as a property."},
    {0},
};

// The part of the world that the options ask for, moved inside it if need be.
static CityModel part_shown(const City *city, const PictureOptions *options, double zoom) {
    CityModel part = {.city = city};
    double sides[] = {city->width, city->height}, centre[] = {options->center_x, options->center_y};
    for (int axis = 0; axis < 2; axis++) {
        double size = sides[axis] / zoom;
        double low = (isnan(centre[axis]) ? sides[axis] / 2 : centre[axis]) - size / 2;
        part.low[axis] = CLAMP(low, 0.0, sides[axis] - size);
        part.high[axis] = part.low[axis] + size;
    }
    return part;
}

static Drawing drawing_of(const CityMap *map, const PictureOptions *options) {
    CityModel part = part_shown(map->city, options, options->zoom);
    Viewport viewport = viewport_fit(part.low, part.high, picture_side_or(options->width, 0),
                                     picture_side_or(options->height, 0), USUAL_SIDE);
    viewport.background = (Color)options->background;
    return (Drawing){city_map_emit, map, viewport};
}

static bool is_in_3d(const PictureOptions *options) {
    return !isnan(options->azimuth) || !isnan(options->elevation);
}

static RenderView view_of(const PictureOptions *options) {
    Viewport size = viewport_fit((double[]){0, 0}, (double[]){8, 5}, picture_side_or(options->width, 0),
                                 picture_side_or(options->height, 0), USUAL_SIDE);
    return (RenderView){size.width, size.height, (Color)options->background,
                        isnan(options->azimuth) ? 0 : options->azimuth,
                        .elevation = isnan(options->elevation) ? 35 : options->elevation};
}

// A close view is framed on its part of the ground, with enough built around that to fill the picture.
static Picture render_city(Context *context, const City *city, const PictureOptions *options) {
    CityModel part = part_shown(city, options, options->zoom),
              model = part_shown(city, options, MAX(options->zoom / 3.5, 1));
    model.has_sides = true;
    Mesh mesh = city_mesh(&model);
    RenderView view = view_of(options);
    Vec middle = vec((float)(part.low[0] + part.high[0]) / 2, (float)(part.low[1] + part.high[1]) / 2);
    double height = raster_smooth(&city->ground.maps[MAP_ELEVATION], middle, true);
    double corners[] = {part.low[0], height, -part.low[1],  part.high[0], height, -part.low[1],
                        part.low[0], height, -part.high[1], part.high[0], height, -part.high[1]};
    if (options->zoom > 1) {
        view.frame = corners;
        view.frame_count = 4;
    }
    return render_mesh(context, &mesh, &view);
}

static void write_png(const WriteCall *call) {
    const PictureOptions *options = call->options;
    City city = city_of(call->result);
    Picture picture;
    if (is_in_3d(options)) {
        picture = render_city(call->context, &city, options);
    } else {
        CityMap map = {&city, (unsigned)options->layers};
        Drawing drawing = drawing_of(&map, options);
        picture = paint_drawing(call->context, &drawing);
    }
    png_write_picture(call->sink, &picture);
}

static size_t svg_memory(const Result *result, const void *options) {
    City city = city_of(result);
    Viewport viewport = drawing_of(&(CityMap){.city = &city}, options).viewport;
    return city_map_memory(&city, viewport.width, viewport.height);
}

static size_t png_memory(const Result *result, const void *options) {
    City city = city_of(result);
    Viewport viewport = drawing_of(&(CityMap){.city = &city}, options).viewport;
    RenderView view = view_of(options);
    return PNG_WRITE_MEMORY +
           (is_in_3d(options) ? render_memory(view.width, view.height, BUILDER_VERTICES) + MODEL_MEMORY
                              : paint_memory(viewport.width, viewport.height) + svg_memory(result, options));
}

static void write_svg(const WriteCall *call) {
    City city = city_of(call->result);
    CityMap map = {&city, (unsigned)((const PictureOptions *)call->options)->layers};
    Drawing drawing = drawing_of(&map, call->options);
    svg_write_drawing(call->sink, &drawing);
}

static void write_model(const WriteCall *call, void (*write_mesh)(Sink *, const Mesh *)) {
    City city = city_of(call->result);
    CityModel model = {&city, {0, 0}, {city.width, city.height}, false};
    Mesh mesh = city_mesh(&model);
    // Each edge has two triangles at the least, and each building seven.
    if (mesh_check_size(call->context, 2 * city.edge_count + 7 * city.buildings.count))
        write_mesh(call->sink, &mesh);
}

static void write_obj(const WriteCall *call) {
    write_model(call, obj_write_mesh);
}

static void write_glb(const WriteCall *call) {
    write_model(call, glb_write_mesh);
}

const Format road_formats[] = {
    {"json", "application/json", "The graph as nodes and links, with cells, blocks, lots and buildings.",
     true, .write = road_write_json},
    {"png", "image/png", "A street map, or with azimuth a 3D view.", false, png_options,
     sizeof(PictureOptions), write_png, png_memory},
    {"svg", "image/svg+xml", "The street map, with a group for each layer.", true, svg_options,
     sizeof(PictureOptions), write_svg, svg_memory},
    {"obj", "model/obj", "Terrain, water, roads, bridges and buildings as a Y-up mesh, in text.", true,
     .write = write_obj},
    {"glb", "model/gltf-binary", "The same mesh for the web and game engines.", false, .write = write_glb},
    {"geojson", "application/geo+json", "Roads as lines, and blocks and buildings as polygons.", true,
     geojson_options, sizeof(GeoJsonOptions), road_write_geojson, NULL},
    {"osm", "application/xml", "OpenStreetMap XML, for routers and traffic simulators.", true,
     .write = road_write_osm},
    {0},
};
