// The segment job's formats.
#pragma once

#include "api/job_type.h"
#include "engine/segment/regions.h"

#define SEGMENT_MAX_TEXT_REGIONS 10000000

extern const Format segment_formats[];

typedef struct {
    bool pixels;
} PolygonOptions;

// Fails the context if there are too many regions for a format that is text.
bool segment_fits_text(Context *context, const Regions *regions);

void segment_write_json(const WriteCall *call);
void segment_write_geojson(const WriteCall *call); // takes PolygonOptions
