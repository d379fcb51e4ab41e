// A level's regions as a table with one number in each column, and a polygon for each row.
#pragma once

#include "api/formats/vector/features.h"
#include "api/types/segment/writers.h"
#include "engine/image/georeference.h"
#include "engine/segment/outline.h"

typedef struct RegionTable RegionTable;
typedef double ColumnValue(const RegionTable *table, size_t id, size_t part);

typedef struct {
    char name[SEGMENT_INDEX_NAME_SIZE];
    ColumnValue *value;
    size_t part; // a band, an axis or an index
} RegionColumn;

struct RegionTable {
    Regions regions;
    Georeference georeference;  // without a transform for pixel coordinates
    const double *ground_areas; // NULL if the image has no place on Earth
    OutlineTracer *tracer;      // NULL without polygons
    size_t column_count;
    RegionColumn columns[FEATURE_MAX_FIELDS];
    FeatureField fields[FEATURE_MAX_FIELDS + 1]; // the same columns, as the writers of features take them
};

// Makes it in the arena, by the call's PolygonOptions. Returns NULL if that fails.
RegionTable *region_table_open(const WriteCall *call, bool has_polygons);

// These are the hooks of a FeatureTable, and take a RegionTable.
void region_table_describe(void *state, uint32_t id, FeatureValue *values);
FeaturePolygon region_table_trace(void *state, uint32_t id);

size_t region_table_most_columns(const Regions *regions);

// The polygons take more: see segment_polygon_memory.
size_t region_table_memory(const Regions *regions);
