// The formats that only an image's regions have.
#pragma once

#include "api/types/format.h"
#include "engine/segment/regions.h"

#define SEGMENT_MAX_LISTED_REGIONS 10000000
#define SEGMENT_SPARE_MEMORY ((size_t)1 << 20)

// The options of every format begin with these.
typedef struct {
    int64_t level;
} LevelOptions;

typedef struct {
    LevelOptions chosen;
    double simplify;
    bool pixels;
    bool polygons; // only of a CSV file
} PolygonOptions;

// The level that the options choose. Fails the context if the result has no such level.
bool segment_open_level(const WriteCall *call, Regions *regions);

// The same for estimates, which cannot fail: a level that the result lacks counts as the coarsest.
Regions segment_level(const Result *result, const void *options);

bool segment_is_finest(const void *options);

// Fails the context if there are too many regions for a format that lists them one by one.
bool segment_fits_list(Context *context, const Regions *regions);

// Writes a region's id, features and indices as the members of a JSON object, without the braces.
void segment_write_statistics(Sink *sink, const Regions *regions, size_t id);

// These take LevelOptions.
void segment_write_json(const WriteCall *call);
void segment_write_npy(const WriteCall *call);
void segment_write_tiff(const WriteCall *call);
void segment_write_safetensors(const WriteCall *call);
size_t segment_labels_memory(const Result *result, const void *options);
size_t segment_tiff_memory(const Result *result, const void *options);

// These take PolygonOptions.
void segment_write_geojson(const WriteCall *call);
void segment_write_gpkg(const WriteCall *call);
void segment_write_fgb(const WriteCall *call);
void segment_write_csv(const WriteCall *call);
size_t segment_polygon_memory(const Result *result, const void *options);
size_t segment_gpkg_memory(const Result *result, const void *options);
size_t segment_fgb_memory(const Result *result, const void *options);
size_t segment_csv_memory(const Result *result, const void *options);
