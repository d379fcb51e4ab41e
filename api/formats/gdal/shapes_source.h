// What the readers of the formats of shapes share.
#pragma once

#include "api/formats/gdal/guard.h"
#include "api/formats/gdal/shapes_read.h"

#define SOURCE_MAX_LENT 5 // a Shapefile's parts

typedef struct ShapeSource {
    Context *context;
    ShapeFormat format;
    GDALDatasetH dataset;
    OGRLayerH layer;  // for OpenStreetMap, only one of those that are read
    bool wants_lines; // as in the query
    bool has_read;
    bool has_loose_rings; // the format does not say which rings are holes
    // The work that one reading may take: SQLite's steps for a GeoPackage, and features for OpenStreetMap.
    int64_t most_steps, steps_left;
    GdalPath lent[SOURCE_MAX_LENT];
    const void *lent_bytes[SOURCE_MAX_LENT];
    int lent_count;
} ShapeSource;

// These three set the source's dataset and layer, and return whether they could.
bool geopackage_open(ShapeSource *source, const ShapeQuery *query);
bool shapefile_open(ShapeSource *source, const ShapeQuery *query);
bool osm_open(ShapeSource *source, const ShapeQuery *query);

ShapeSurvey shapefile_survey(const uint8_t *bytes, size_t size);
ShapeSurvey osm_survey(ShapeFormat format, size_t size);

// Returns the next feature of any of the layers that are read, or NULL at the end or on failure.
OGRFeatureH osm_next_feature(ShapeSource *source);

// Lends bytes to GDAL until the source is closed. Then they are freed, if they are the arena's.
const char *source_lend(ShapeSource *source, GdalPath path, const void *bytes, size_t size);

// Fails with GDAL's first error. Always returns false.
bool source_fail(ShapeSource *source);

// Returns the index of the name that `wanted` is, or of the only name if that is NULL. Otherwise it fails,
// with a list of the names. If they are paths, their last part is enough.
size_t source_choose(ShapeSource *source, const char *const *names, size_t count, const char *wanted);

// Chooses among the layers of the dataset that have shapes, or that have lines if those are wanted.
bool source_choose_layer(ShapeSource *source, const char *wanted);
