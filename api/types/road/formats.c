#include "api/types/road/formats.h"

#include "api/types/road/features.h"
#include "api/types/road/map_view.h"
#include "api/types/road/osm_ways.h"
#include "api/types/road/picture_options.h"
#include "api/types/road/writers.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/model/model.h"
#include "engine/road/model/picture.h"

#define USUAL_ELEVATION 35 // degrees

typedef struct {
    int64_t max_triangles;
    MeshFileOptions file;
} CityMeshOptions;

// clang-format off
#define MESH_OPTIONS() \
    MAX_TRIANGLES_OPTION(CityMeshOptions, "The most triangles. The ground gets coarser, and outlying roads and small " \
                                          "buildings go. In glb they are painted on the ground instead."),
// clang-format on

static const Param geojson_options[] = {
    {"layers", PARAM_SET, offsetof(FeatureOptions, layers), "\"roads,blocks,buildings\"",
     .choices = city_feature_names,
     .description = "Which features to write; each has its layer as a property."},
    {0},
};

static const Param gpkg_options[] = {
    {"layers", PARAM_SET, offsetof(FeatureOptions, layers), "\"roads,blocks,buildings,water,land,places\"",
     .choices = city_feature_names, .description = "Which tables to write."},
    {0},
};

static size_t text_memory(const Result *result, const void *options) {
    City city = city_of(result);
    return city_ways_memory(&city) + osm_crossings_memory(&city);
}

static bool is_in_3d(const CityPictureOptions *options) {
    return !isnan(options->azimuth) || !isnan(options->elevation) || !isnan(options->camera.eye[0]);
}

static CityView view_of(const City *city, const CityPictureOptions *options) {
    Viewport size = viewport_fit((double[]){0, 0}, (double[]){8, 5}, picture_side_or(options->width, 0),
                                 picture_side_or(options->height, 0), CITY_USUAL_SIDE);
    CityView view = {{size.width, size.height, (Color)options->background,
                      .azimuth = isnan(options->azimuth) ? 0 : options->azimuth,
                      .elevation = isnan(options->elevation) ? USUAL_ELEVATION : options->elevation,
                      .perspective = picture_perspective(&options->camera)},
                     .is_close = options->zoom > 1};
    city_part_shown(city, options, view.low, view.high);
    return view;
}

static Picture make_picture(const WriteCall *call) {
    const CityPictureOptions *options = call->options;
    if (!picture_check_camera(call->context, &options->camera))
        return (Picture){0};
    if (!is_in_3d(options))
        return map_view_picture(call);
    City city = city_of(call->result);
    CityView view = view_of(&city, options);
    return city_render(call->context, &city, &view);
}

static size_t picture_memory(const Result *result, const void *options) {
    City city = city_of(result);
    CityView view = view_of(&city, options);
    return RASTER_WRITE_MEMORY +
           (is_in_3d(options) ? city_render_memory(&city, &view) : map_view_picture_memory(result, options));
}

static double picture_cpu_ms(const Result *result, const void *options) {
    City city = city_of(result);
    CityView view = view_of(&city, options);
    return is_in_3d(options) ? city_render_cpu_ms(&city, &view) : map_view_cpu_ms(result, options);
}

static CityBudget budget_of(const CityMeshOptions *options, bool may_paint) {
    return (CityBudget){options->max_triangles == PARAM_UNSET ? 0 : (uint32_t)options->max_triangles,
                        may_paint};
}

static Scene make_scene(const WriteCall *call) {
    City city = city_of(call->result);
    return city_scene(call->context, &city,
                      budget_of(call->options, mesh_writer_stores_textures(call->format->mesh_writer)));
}

// The estimates serve every mesh format, so they allow for a texture.
static size_t mesh_memory(const Result *result, const void *options) {
    City city = city_of(result);
    CityBudget budget = budget_of(options, true);
    return city_scene_memory(&city, budget) + RASTER_WRITE_MEMORY +
           mesh_write_memory(city_scene_triangles(&city, budget), &((const CityMeshOptions *)options)->file);
}

static double mesh_cpu_ms(const Result *result, const void *options) {
    City city = city_of(result);
    return city_scene_cpu_ms(&city, budget_of(options, true));
}

// clang-format off
const Format road_formats[] = {
    {"json", "application/json", "The graph as nodes and links, with cells, blocks, lots, buildings and places.",
     true, .write = road_write_json, .memory = text_memory},
    RASTER_FORMATS("A street map, or with azimuth or eye a 3D view.",
                   FORMAT_OPTIONS(city_picture_options, CityPictureOptions), .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    VECTOR_FORMATS("The street map, with a group for each layer.",
                   FORMAT_OPTIONS(city_map_options, CityPictureOptions), .write = map_view_write_drawing,
                   .memory = map_view_drawing_memory)
    MESH_FORMATS("Terrain, water, roads, bridges and buildings as a Y-up mesh.", CityMeshOptions, MESH_OPTIONS,
                 .scene = make_scene, .memory = mesh_memory, .cpu_ms = mesh_cpu_ms)
    {"geojson", "application/geo+json", "Roads as lines, places as points, and all else as polygons.", true,
     FORMAT_OPTIONS(geojson_options, FeatureOptions), .write = road_write_geojson, .memory = road_geojson_memory},
    {"gpkg", "application/geopackage+sqlite3", "The same as a GeoPackage, with an indexed table for each layer.",
     false, FORMAT_OPTIONS(gpkg_options, FeatureOptions), .write = road_write_gpkg, .memory = road_gpkg_memory},
    {"osm", "application/xml", "OpenStreetMap XML, for routers and traffic simulators.", true,
     .write = road_write_osm, .memory = text_memory},
    {0},
};
// clang-format on
