// The parameters that jobs on points share, and the way from them to the points.
#pragma once

#include "api/formats/gdal/projection.h"
#include "api/formats/points/points_read.h"
#include "api/types/job_type.h"

typedef struct {
    Input points;
    json_t *columns;
} PointParams;

typedef struct {
    PointSource source;
    bool in_degrees;
    char crs[GEOJSON_CRS_SIZE]; // these two are as in a PointFile
    const char *system;
} LoadedPoints;

// What is known of the points before they are loaded. For a file, the count is an upper bound.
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

// The same for a writer, once the job has succeeded. It need not look at a file that can be used in place.
const LoadedPoints *points_reload(Context *context, const PointParams *params);

// NULL unless the points' file names a coordinate system that can be used, other than WGS 84's degrees.
Projection *points_projection(const LoadedPoints *loaded);

// What a writer takes to load or draw a result's points again.
size_t points_reload_memory(const Result *result);
