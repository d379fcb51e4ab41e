// The coordinate system of a result that release 0.1.0 stored, which is the three GeoTIFF tags of its image.
#pragma once

#include "engine/image/georeference.h"

typedef struct {
    const Array *keys;    // ARRAY_U16: the GeoKeyDirectory
    const Array *numbers; // ARRAY_F64
    const Array *text;    // ARRAY_U8, with no NUL at the end
} GeoKeys;

// Fills in `system`, or leaves it empty if the keys mean nothing.
void geokeys_read(const GeoKeys *stored, char system[GEOREFERENCE_MAX_SYSTEM]);
