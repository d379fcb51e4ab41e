// A road job's parameters.
#pragma once

#include "api/job_type.h"
#include "engine/road/road.h"

#define ROAD_MIN_WORLD 1.0
#define ROAD_MAX_WORLD 500000.0

typedef struct {
    RoadParams road;
    Input maps[MAP_COUNT];
    json_t *spawn_points, *bounds, *elevation_range;
} RoadRequest;

extern const Param road_params[];

const char *road_map_name(MapKind kind);

void road_settle(void *fields, Faults *faults);

// A box of longitude and latitude, in degrees. The world is stretched evenly over it.
typedef struct {
    double west, south, east, north;
} Bounds;

// Without `bounds` it returns false, and gives the world's true size from 0, 0.
bool road_bounds(const RoadRequest *request, Bounds *bounds);

// The number at an index of a JSON array; NAN if there is none.
double road_number_at(const json_t *array, size_t index);
