// The text formats that only an image's regions have.
#pragma once

#include "api/types/format.h"
#include "engine/segment/regions.h"

#define SEGMENT_MAX_TEXT_REGIONS 10000000

typedef struct {
    bool pixels;
} PolygonOptions;

// Fails the context if there are too many regions for a format that is text.
bool segment_fits_text(Context *context, const Regions *regions);

// Writes a region's id, area, means and deviations as the members of a JSON object, without the braces.
void segment_write_statistics(Sink *sink, const Regions *regions, size_t id);

void segment_write_json(const WriteCall *call);
void segment_write_geojson(const WriteCall *call); // takes PolygonOptions
