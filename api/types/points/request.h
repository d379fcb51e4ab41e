// The parameters that jobs on points share, and the way from them to the points.
#pragma once

#include "api/formats/gdal/projection.h"
#include "api/formats/points/points_read.h"
#include "api/types/job_type.h"
#include "engine/points/groups.h"

typedef struct {
    Input points;
    json_t *columns, *group_by;
    bool geodesic;
    int64_t neighbors; // of the closest pair only
    bool is_mesh;      // the input is a collider's "mesh", whose faces are read too
} PointParams;

typedef struct {
    PointSource source;
    bool in_degrees;
    char crs[GEOJSON_CRS_SIZE]; // these two are as in a PointFile
    const char *system;
    PointGroups groups; // one of all the points, unless they are grouped
    PointKeys keys;
    MeshFaces faces;
} LoadedPoints;

// What is known of the points before they are loaded. For a file, the count is an upper bound.
typedef struct {
    size_t count;
    int dimensions;
    size_t memory; // that loading takes
    bool is_drawn;
    Distribution distribution;
} PointsSize;

// The inline forms of points, as JSON Schemas with commas between them.
#define POINT_SCHEMAS                                                                                        \
    "{\"type\": \"array\", \"minItems\": 1, \"items\": {\"type\": \"array\","                                \
    " \"minItems\": 2, \"maxItems\": 3, \"items\": {\"type\": \"number\"}}},"                                \
    " {\"type\": \"object\", \"required\": [\"distribution\"], \"additionalProperties\": false,"             \
    " \"properties\": {"                                                                                     \
    "\"distribution\": {\"enum\": [\"uniform\", \"normal\", \"ball\", \"sphere\", \"line\"]},"               \
    " \"count\": {\"type\": \"integer\", \"minimum\": 1, \"maximum\": 100000000, \"default\": 1000},"        \
    " \"dimensions\": {\"type\": \"integer\", \"minimum\": 2, \"maximum\": 3, \"default\": 2},"              \
    " \"seed\": {\"type\": \"integer\", \"minimum\": 0, \"maximum\": 9007199254740991,"                      \
    " \"default\": 0}}}"

extern const Param hull_params[], closest_pair_params[];

// `least` is how many points the job needs.
void points_settle(PointParams *params, size_t least, Faults *faults);
PointsSize points_size(const PointParams *params);

// In the arena; NULL on failure.
const LoadedPoints *points_load(Context *context, const PointParams *params, size_t least);

// The same for a writer, once the job has succeeded. It need not look at a file that can be used in place.
const LoadedPoints *points_reload(Context *context, const PointParams *params);

// Adds "keys" and "key_starts" to the result of points that are grouped.
void points_store_keys(Context *context, const LoadedPoints *loaded, Result *result);

// NULL unless the points' file names a coordinate system that can be used, other than WGS 84's degrees.
Projection *points_projection(const LoadedPoints *loaded);

// What a writer takes to load or draw a result's points again.
size_t points_reload_memory(const Result *result);
