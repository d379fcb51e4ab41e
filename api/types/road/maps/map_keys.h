// The keys that stand beside a map's reference, and say how to read it.
#pragma once

#include "api/types/road/request.h"

typedef enum {
    ENCODING_NONE,
    ENCODING_TERRAIN_RGB,
    ENCODING_TERRARIUM,
} HeightEncoding;

// Those that concern a raster. A key that is absent or unsound leaves zeros.
typedef struct {
    bool inverts;
    int band;         // from 1
    bool reads_alpha; // in place of a band
    size_t level;     // of a segment job
    bool has_range;
    double black, white;
    HeightEncoding encoding;
} MapKeys;

MapKeys map_keys_of(const Input *input);

typedef enum {
    MAP_FORM_RASTER = 1,
    MAP_FORM_SHAPES = 2,
    MAP_FORM_SEGMENTS = 4,
} MapForm;

// Checks each key's value, and that it suits the map and the other keys. Returns whether all are sound.
bool map_keys_check(const RoadRequest *request, MapKind kind, MapForm form, Faults *faults);

// Adds a fault to one of a map's keys.
void map_keys_refuse(Faults *faults, MapKind kind, const char *key, const char *why);
