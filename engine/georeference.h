// Where an image lies on Earth, as a GeoTIFF says it. api/projection.h makes sense of the keys.
#pragma once

#include "engine/result.h"

enum {
    GEOREFERENCE_MAX_KEYS = 4 * 65,
    GEOREFERENCE_MAX_NUMBERS = 64,
    GEOREFERENCE_MAX_TEXT = 4096,
};

typedef struct {
    // From a pixel's corner to the coordinate system, in GDAL's order:
    // x = t[0] + column * t[1] + row * t[2], and y = t[3] + column * t[4] + row * t[5].
    double transform[6];
    bool has_transform;
    uint16_t keys[GEOREFERENCE_MAX_KEYS]; // the GeoKeyDirectory, with the raster type set to "area"
    size_t key_count;                     // in 16-bit words; 0 if the file names no coordinate system
    double numbers[GEOREFERENCE_MAX_NUMBERS];
    size_t number_count;
    char text[GEOREFERENCE_MAX_TEXT];
} Georeference;

// Whether it has both a transform and a coordinate system.
bool georeference_is_on_earth(const Georeference *georeference);

void georeference_from_pixel(const Georeference *georeference, double point[2]);
void georeference_to_pixel(const Georeference *georeference, double point[2]);

// As arrays whose names begin with "geo_". Nothing is stored without a transform.
void georeference_store(const Georeference *georeference, Result *result, Context *context);
void georeference_load(Georeference *georeference, const Result *result);
