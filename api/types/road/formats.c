#include "api/types/road/formats.h"

#include "api/types/road/channels.h"
#include "api/types/road/features.h"
#include "api/types/road/map_view.h"
#include "api/types/road/meshes.h"
#include "api/types/road/osm_ways.h"
#include "api/types/road/picture_options.h"
#include "api/types/road/tiles/archive.h"
#include "api/types/road/writers.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/model/picture.h"
#include "engine/road/street_model/picture.h"

#define USUAL_ELEVATION 35 // degrees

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
                      .perspective = picture_perspective(&options->camera),
                      .is_outdoors = options->detail == DETAIL_STREETS},
                     .is_close = options->zoom > 1};
    city_part_shown(city, options, view.low, view.high);
    return view;
}

static bool has_channel(const CityPictureOptions *options) {
    return options->channel >= 0;
}

static void check_picture(Context *context, const void *fields) {
    const CityPictureOptions *options = fields;
    if (has_channel(options) && (is_in_3d(options) || options->zoom > 1))
        context_fail(context, STATUS_INVALID,
                     "a channel covers the whole world from above, so it takes no %s",
                     is_in_3d(options) ? "azimuth, elevation or eye" : "zoom");
    else if (options->detail == DETAIL_STREETS && !is_in_3d(options) && !has_channel(options))
        context_fail(context, STATUS_INVALID,
                     "detail=streets needs a 3D view: give azimuth, elevation or eye");
    picture_check_camera(context, &options->camera);
}

static Picture make_picture(const WriteCall *call) {
    const CityPictureOptions *options = call->options;
    if (!is_in_3d(options))
        return has_channel(options) ? city_channel_picture(call) : map_view_picture(call);
    City city = city_of(call->result);
    CityView view = view_of(&city, options);
    return (view.render.is_outdoors ? street_render : city_render)(call->context, &city, &view);
}

static size_t picture_memory(const Result *result, const void *options) {
    if (has_channel(options))
        return city_channel_memory(result, options);
    if (!is_in_3d(options))
        return RASTER_WRITE_MEMORY + map_view_picture_memory(result, options);
    City city = city_of(result);
    CityView view = view_of(&city, options);
    return RASTER_WRITE_MEMORY +
           (view.render.is_outdoors ? street_render_memory : city_render_memory)(&city, &view);
}

static double picture_cpu_ms(const Result *result, const void *options) {
    if (!is_in_3d(options))
        return (has_channel(options) ? city_channel_cpu_ms : map_view_cpu_ms)(result, options);
    City city = city_of(result);
    CityView view = view_of(&city, options);
    return (view.render.is_outdoors ? street_render_cpu_ms : city_render_cpu_ms)(&city, &view);
}

// clang-format off
const Format road_formats[] = {
    {"json", "application/json", "The graph as nodes and links, with cells, blocks, lots, buildings and places.",
     true, .write = road_write_json, .memory = text_memory},
    RASTER_FORMATS("A street map; with azimuth or eye a 3D view; with channel a height map or a mask.",
                   FORMAT_OPTIONS(city_picture_options, CityPictureOptions), .check = check_picture, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    VECTOR_FORMATS("The street map, with a group for each layer.",
                   FORMAT_OPTIONS(city_map_options, CityPictureOptions), .write = map_view_write_drawing,
                   .memory = map_view_drawing_memory)
    MESH_FORMATS("The city as a Y-up mesh, plain or textured.", CityMeshOptions, CITY_DETAILED_MESH_OPTIONS,
                 .check = city_mesh_check, .scene = city_mesh_scene,
                 .memory = city_mesh_memory, .cpu_ms = city_mesh_cpu_ms, .except = "stl ply")
    MESH_FORMATS("The city as a plain Y-up mesh.", CityMeshOptions, CITY_MESH_OPTIONS,
                 .check = city_mesh_check, .scene = city_mesh_scene,
                 .memory = city_mesh_memory, .cpu_ms = city_mesh_cpu_ms, .except = "obj glb")
    {"raw", "application/octet-stream", "The graded ground as 16-bit little-endian samples over height_range, the north row first.",
     false, FORMAT_OPTIONS(city_height_options, CityPictureOptions), .picture = city_channel_picture,
     .write = city_channel_write_raw, .memory = city_channel_memory, .cpu_ms = city_channel_cpu_ms},
    {"tiff", "image/tiff", "The graded ground as float metres, with its place on Earth.",
     false, FORMAT_OPTIONS(city_height_options, CityPictureOptions), .picture = city_channel_metres,
     .write = city_channel_write_tiff, .memory = city_channel_memory, .cpu_ms = city_channel_cpu_ms},
    {"geojson", "application/geo+json", "Roads as lines, places as points, and all else as polygons.", true,
     FORMAT_OPTIONS(geojson_options, FeatureOptions), .write = road_write_geojson, .memory = road_geojson_memory},
    {"gpkg", "application/geopackage+sqlite3", "The same as a GeoPackage, with an indexed table for each layer.",
     false, FORMAT_OPTIONS(gpkg_options, FeatureOptions), .write = road_write_gpkg, .memory = road_gpkg_memory},
    {"osm", "application/xml", "OpenStreetMap XML, for routers and traffic simulators.", true,
     .write = road_write_osm, .memory = text_memory},
    {"pmtiles", "application/vnd.pmtiles", "All the vector tiles in one file, for static hosting.", false,
     FORMAT_OPTIONS(city_archive_options, ArchiveOptions), .write = city_write_archive, .memory = city_archive_memory,
     .make_atlas = city_tiles_atlas},
    {0},
};
// clang-format on
