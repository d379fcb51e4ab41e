// Checks a road request as a whole, and works out the defaults that depend on its maps.
#include "api/road/request.h"

#include "api/faults.h"
#include "api/road/maps.h"

#include <stdio.h>

#define USUAL_WORLD 5000.0
#define MAX_HEIGHT 100000.0

double road_number_at(const json_t *array, size_t index) {
    const json_t *value = json_array_get(array, index);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

// The metres in a degree of longitude and of latitude, on the WGS 84 ellipsoid.
static void degree_lengths(double latitude, double metres[2]) {
    const double radius = 6378137, eccentricity_squared = 0.00669437999014;
    double sine, cosine;
    math_sincos(latitude * MATH_DEGREE, &sine, &cosine);
    double flattening = 1 - eccentricity_squared * sine * sine, across = radius / sqrt(flattening);
    metres[0] = across * cosine * MATH_DEGREE;
    metres[1] = across * (1 - eccentricity_squared) / flattening * MATH_DEGREE;
}

bool road_bounds(const RoadRequest *request, Bounds *bounds) {
    const json_t *given = request->bounds;
    if (given) {
        *bounds = (Bounds){road_number_at(given, 0), road_number_at(given, 1), road_number_at(given, 2),
                           road_number_at(given, 3)};
        return true;
    }
    double metres[2];
    degree_lengths(0, metres);
    *bounds = (Bounds){0, 0, request->road.world_width / metres[0], request->road.world_height / metres[1]};
    return false;
}

// Returns whether the world has sound bounds.
static bool settle_bounds(RoadRequest *request, const MapHeader *first_placed, Bounds *bounds,
                          Faults *faults) {
    if (!request->bounds && first_placed) {
        const Bounds *own = &first_placed->bounds;
        request->bounds = json_pack("[ffff]", own->west, own->south, own->east, own->north);
    }
    if (!road_bounds(request, bounds))
        return false;
    bool is_sound = json_array_size(request->bounds) == 4 && bounds->west >= -180 &&
                    bounds->west < bounds->east && bounds->east <= 180 && bounds->south >= -90 &&
                    bounds->south < bounds->north && bounds->north <= 90;
    if (!is_sound)
        faults_add(faults, "bounds",
                   "must be [west, south, east, north] in degrees, with west less than east (within 180 of "
                   "zero) and south less than north (within 90)");
    return is_sound;
}

static void check_side(const char *name, double metres, Faults *faults) {
    if (!(metres >= ROAD_MIN_WORLD && metres <= ROAD_MAX_WORLD))
        faults_add(faults, name,
                   "would be %.6g m by the bounds or the maps' shape, but must be from %g to %g; give it, or "
                   "other bounds",
                   metres, ROAD_MIN_WORLD, ROAD_MAX_WORLD);
}

// `shape` is a width and a height; in metres if `is_true_size`.
static void settle_size(RoadParams *road, const double shape[2], bool is_true_size, Faults *faults) {
    if (isnan(road->world_width)) {
        double scale = isnan(road->world_height) ? 1 : road->world_height / shape[1];
        road->world_width = is_true_size ? floor(shape[0] * scale * 100 + 0.5) / 100 : USUAL_WORLD;
        check_side("world_width", road->world_width, faults);
    }
    if (isnan(road->world_height)) {
        road->world_height = floor(road->world_width * shape[1] / shape[0] * 100 + 0.5) / 100;
        check_side("world_height", road->world_height, faults);
    }
}

static void settle_world(RoadRequest *request, const MapHeader *headers, Faults *faults) {
    const MapHeader *first_placed = NULL;
    double shape[2] = {1, 1};
    for (const MapHeader *header = headers + MAP_COUNT; header-- > headers;) {
        first_placed = header->is_placed ? header : first_placed;
        if (header->width > 0 && !header->is_placed) {
            shape[0] = header->width;
            shape[1] = header->height;
        }
    }
    Bounds bounds;
    bool is_on_earth = settle_bounds(request, first_placed, &bounds, faults);
    if (is_on_earth) {
        degree_lengths((bounds.south + bounds.north) / 2, shape);
        shape[0] *= bounds.east - bounds.west;
        shape[1] *= bounds.north - bounds.south;
    }
    settle_size(&request->road, shape, is_on_earth, faults);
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
        double x = road_number_at(point, 0), y = road_number_at(point, 1);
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
    if (!request->elevation_range && request->maps[MAP_ELEVATION].kind != INPUT_NONE && !header->is_tiff)
        request->elevation_range = json_pack("[ii]", 0, 100);
    const json_t *range = request->elevation_range;
    if (range && !(json_array_size(range) == 2 && fabs(road_number_at(range, 0)) <= MAX_HEIGHT &&
                   fabs(road_number_at(range, 1)) <= MAX_HEIGHT))
        faults_add(faults, "elevation_range",
                   "must be [black, white]: two heights in metres, within %g of zero", MAX_HEIGHT);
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

void road_settle(void *fields, Faults *faults) {
    RoadRequest *request = fields;
    MapHeader headers[MAP_COUNT];
    for (int kind = 0; kind < MAP_COUNT; kind++)
        headers[kind] = road_map_header(&request->maps[kind], road_map_name(kind), faults);
    settle_world(request, headers, faults);
    if (!faults_mention(faults, "world_width") && !faults_mention(faults, "world_height"))
        check_spawn_points(request, faults);
    settle_elevation_range(request, &headers[MAP_ELEVATION], faults);
    settle_lengths(&request->road, faults);
}
