// The parameters that jobs on points share, and the way from them to the points.
#pragma once

#include "api/formats/points.h"
#include "api/job_type.h"

typedef struct {
    Input points;
    json_t *columns;
} PointParams;

typedef struct {
    PointSource source;
    bool in_degrees;
    char crs[GEOJSON_CRS_SIZE];
} LoadedPoints;

// Upper bounds, known before loading.
typedef struct {
    size_t count;
    int dimensions;
    size_t memory; // that loading takes
    bool is_drawn;
    Distribution distribution;
} PointsSize;

extern const Param point_params[];

// `least` is how many points the job needs.
void points_settle(PointParams *params, size_t least, Faults *faults);
PointsSize points_size(const PointParams *params);

// In the arena; NULL on failure.
const LoadedPoints *points_load(Context *context, const PointParams *params, size_t least);

// What a writer takes to load or draw a result's points again.
size_t points_reload_memory(const Result *result);
