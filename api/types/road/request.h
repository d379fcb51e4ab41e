// A road job's parameters.
#pragma once

#include "api/types/job_type.h"
#include "engine/road/params.h"

#define ROAD_MIN_WORLD 1.0
#define ROAD_MAX_WORLD 500000.0
#define ROAD_MAX_HEIGHT 100000.0 // metres, up or down

// Estimates, in bytes.
typedef struct {
    size_t loading; // what maps take on the way
    size_t loaded;  // the maps that are made
} MapMemory;

typedef struct {
    ExistingKind kind;
    size_t edges, lots;
    size_t map_bytes;     // of the ground that a job brings
    size_t reading_bytes; // what a file takes on the way
} ExistingSize;

typedef struct {
    RoadParams road;
    Input maps[MAP_COUNT], existing_roads;
    json_t *spawn_points, *bounds, *elevation_range, *edits;

    // What settling has learnt of the existing roads and the maps.
    ExistingSize existing;
    MapMemory maps_memory;
    bool has_bounds_of[MAP_COUNT]; // whether the bounds are the box around that map's shapes
} RoadRequest;

extern const Param road_params[];

const char *road_map_name(MapKind kind);

// A box of longitude and latitude, in degrees. The world is stretched evenly over it. Across the 180th
// meridian, east runs on past 180.
typedef struct {
    double west, south, east, north;
} Bounds;

static inline void bounds_include(Bounds *bounds, const double point[2]) {
    *bounds = (Bounds){MIN(bounds->west, point[0]), MIN(bounds->south, point[1]), MAX(bounds->east, point[0]),
                       MAX(bounds->north, point[1])};
}

static inline bool bounds_are_on_earth(const Bounds *box) {
    return box->west < box->east && box->south < box->north && box->west >= -180 && box->west < 180 &&
           box->east <= box->west + 360 && box->south >= -90 && box->north <= 90;
}

#define BOUNDS_OF_NOTHING ((Bounds){INFINITY, INFINITY, -INFINITY, -INFINITY})

// The metres in a degree of longitude and in one of latitude, on the WGS 84 ellipsoid.
void road_degree_lengths(double latitude, double metres[2]);

// Returns whether the request has `bounds`. If not, it gives a box of the world's true size that starts at
// longitude and latitude 0.
bool road_bounds(const RoadRequest *request, Bounds *bounds);

// The value of a key, such as "invert", that stands beside a map's reference; NULL if it is absent or null.
const json_t *road_key_beside(const Input *input, const char *key);
