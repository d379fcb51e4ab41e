#include "api/types/road/settle.h"

#include "api/io/json.h"
#include "api/request/faults.h"
#include "api/types/road/maps/maps.h"
#include "api/types/road/steering/edits.h"
#include "api/types/road/steering/existing.h"

#include <stdio.h>

#define USUAL_WORLD 5000.0

// What the world's shape follows from.
typedef struct {
    double width, height;
    bool is_true_size; // they are metres; otherwise only their ratio counts
    const char *cause; // the parameter that gave them
} WorldShape;

static bool check_bounds(const RoadRequest *request, const Bounds *bounds, Faults *faults) {
    bool is_sound = json_array_size(request->bounds) == 4 && bounds_are_on_earth(bounds);
    if (!is_sound)
        faults_add(faults, "bounds",
                   "must be [west, south, east, north] in degrees, with west less than east and south less "
                   "than north; across the 180th meridian, let east run on past 180");
    return is_sound;
}

static bool take_bounds(RoadRequest *request, const MapHeader *header) {
    const Bounds *own = &header->bounds;
    if (header->is_placed && own->south < own->north)
        request->bounds = json_pack("[ffff]", own->west, own->south, own->east, own->north);
    return request->bounds != NULL;
}

// Returns the name of the input that gives the bounds, or NULL if none has a place. Existing roads come after
// rasters and before shapes, and the site comes last.
static const char *take_bounds_from_inputs(RoadRequest *request, const MapHeader *headers,
                                           const MapHeader *roads, Faults *faults) {
    for (int kind = 0; kind < MAP_SITE; kind++)
        if ((headers[kind].is_georeferenced || !roads->is_placed) && take_bounds(request, &headers[kind]))
            return road_map_name(kind);
    if (take_bounds(request, roads))
        return "existing_roads";
    if (take_bounds(request, &headers[MAP_SITE]))
        return road_map_name(MAP_SITE);
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (headers[kind].is_georeferenced)
            faults_add(
                faults, road_map_name(kind),
                "reaches past the edge of the Earth, as a map of all of it may; give the bounds of the "
                "part that is wanted");
    return NULL;
}

static WorldShape settle_shape(RoadRequest *request, const MapHeader *headers, const MapHeader *roads,
                               Faults *faults) {
    // A job's world is not moved to where a map lies.
    bool is_fixed = request->bounds || request->existing_roads.kind == INPUT_JOB;
    const char *cause = is_fixed ? "bounds" : take_bounds_from_inputs(request, headers, roads, faults);
    Bounds bounds;
    if (road_bounds(request, &bounds) && check_bounds(request, &bounds, faults)) {
        double metres[2];
        road_degree_lengths((bounds.south + bounds.north) / 2, metres);
        return (WorldShape){metres[0] * (bounds.east - bounds.west),
                            metres[1] * (bounds.north - bounds.south), true, cause};
    }
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (headers[kind].width > 0 && !headers[kind].is_georeferenced)
            return (WorldShape){headers[kind].width, headers[kind].height, false, road_map_name(kind)};
    return (WorldShape){1, 1};
}

static bool is_side(double metres) {
    return metres >= ROAD_MIN_WORLD && metres <= ROAD_MAX_WORLD;
}

// Fills in the sides of the world that the request leaves out. Returns whether both are sound.
static bool settle_size(RoadParams *road, const WorldShape *shape, Faults *faults) {
    if (isnan(road->world_width)) {
        double scale = isnan(road->world_height) ? 1 : road->world_height / shape->height;
        road->world_width = shape->is_true_size ? floor(shape->width * scale * 100 + 0.5) / 100 : USUAL_WORLD;
    }
    if (isnan(road->world_height))
        road->world_height = floor(road->world_width * shape->height / shape->width * 100 + 0.5) / 100;
    if (is_side(road->world_width) && is_side(road->world_height))
        return true;
    faults_add(faults, shape->cause,
               "would make a world of %.7g x %.7g m, but its sides must be from %g to %g; give %sworld_width "
               "and world_height",
               road->world_width, road->world_height, ROAD_MIN_WORLD, ROAD_MAX_WORLD,
               shape->is_true_size ? "other bounds, or " : "");
    return false;
}

static void check_spawn_points(const RoadRequest *request, Faults *faults) {
    const json_t *points = request->spawn_points;
    if (points && (!json_is_array(points) || json_array_size(points) > ROAD_MAX_SPAWN_POINTS)) {
        faults_add(faults, "spawn_points", "must be a list of [x, y], and the limit is %d",
                   ROAD_MAX_SPAWN_POINTS);
        return;
    }
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        double x = json_number_at(point, 0), y = json_number_at(point, 1);
        char name[40];
        snprintf(name, sizeof name, "spawn_points/%zu", i);
        if (json_array_size(point) != 2 || isnan(x) || isnan(y))
            faults_add(faults, name, "must be [x, y] in metres");
        else if (x < 0 || y < 0 || x > request->road.world_width || y > request->road.world_height)
            faults_add(faults, name, "lies outside the world, which runs from [0, 0] to [%.10g, %.10g]",
                       request->road.world_width, request->road.world_height);
    }
}

static void settle_elevation_range(RoadRequest *request, const MapHeader *header, Faults *faults) {
    if (!request->elevation_range && request->maps[MAP_ELEVATION].kind != INPUT_NONE && !header->is_data)
        request->elevation_range = json_pack("[ii]", 0, 100);
    const json_t *range = request->elevation_range;
    if (range && !(json_array_size(range) == 2 && fabs(json_number_at(range, 0)) <= ROAD_MAX_HEIGHT &&
                   fabs(json_number_at(range, 1)) <= ROAD_MAX_HEIGHT))
        faults_add(faults, "elevation_range",
                   "must be [black, white]: two heights in metres, within %g of zero", ROAD_MAX_HEIGHT);
}

static void settle_lengths(RoadParams *road, Faults *faults) {
    if (isnan(road->min_road_length))
        road->min_road_length = MIN(12, MIN(road->street_length, road->highway_length) / 5);
    if (isnan(road->max_sampling_ray_length))
        road->max_sampling_ray_length =
            road->min_sampling_ray_length > 700 ? road->min_sampling_ray_length : 700;
    if (isnan(road->min_sampling_ray_length))
        road->min_sampling_ray_length = MIN(100, road->max_sampling_ray_length);
    if (road->min_sampling_ray_length > road->max_sampling_ray_length)
        faults_add(faults, "min_sampling_ray_length",
                   "must not be more than max_sampling_ray_length, which is %g",
                   road->max_sampling_ray_length);
}

// Only now that the bounds are known can it be told which part of each map is needed.
static void settle_maps(RoadRequest *request, const MapHeader *headers, Faults *faults) {
    Bounds bounds;
    road_bounds(request, &bounds);
    request->maps_memory = (MapMemory){0};
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        if (faults_mention(faults, road_map_name(kind)))
            continue;
        MapMemory own = road_map_memory(request, kind, faults);
        request->maps_memory.loading += own.loading;
        request->maps_memory.loaded += own.loaded;
        const Bounds *box = &headers[kind].bounds;
        request->has_bounds_of[kind] = headers[kind].is_placed && !headers[kind].is_georeferenced &&
                                       box->west == bounds.west && box->south == bounds.south &&
                                       box->east == bounds.east && box->north == bounds.north;
    }
}

void road_settle(void *fields, Faults *faults) {
    RoadRequest *request = fields;
    MapHeader headers[MAP_COUNT];
    for (int kind = 0; kind < MAP_COUNT; kind++)
        headers[kind] = road_map_header(request, kind, faults);
    MapHeader roads = road_existing_header(request, faults);
    WorldShape shape = settle_shape(request, headers, &roads, faults);
    bool has_size = settle_size(&request->road, &shape, faults) && !faults_mention(faults, "bounds");
    settle_elevation_range(request, &headers[MAP_ELEVATION], faults);
    settle_lengths(&request->road, faults);
    // A job that was refused has given no world to hold the rest against.
    bool lacks_job = request->existing_roads.kind == INPUT_JOB && request->existing.kind != EXISTING_JOB;
    if (has_size && !lacks_job) {
        check_spawn_points(request, faults);
        settle_maps(request, headers, faults);
        road_existing_settle(request, faults);
        road_edits_settle(request, faults);
    }
    request->road.has_population = request->maps[MAP_POPULATION].kind != INPUT_NONE;
}
