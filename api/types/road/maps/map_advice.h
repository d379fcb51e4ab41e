// Warns where a request or a map has been read as the manual says, but that is probably not what its user
// meant. Each warning names the key that would mend it.
#pragma once

#include "api/types/road/maps/map_raster.h"

void road_advise_on_request(Context *context, const RoadRequest *request);

// What a few of an image's pixels show. It is taken before the samples are freed.
typedef struct {
    bool has_colors;
    bool has_graded_alpha;
    double usual_top; // few of the values that are not black lie above it; NAN if all are black
} MapGlance;

MapGlance road_glance_at(const Tone *tone);

// `map` is as the job will use it.
void road_advise_on_raster(Context *context, const MapRaster *raster, const Tone *tone,
                           const MapGlance *glance, const Raster *map);
void road_advise_on_shapes(Context *context, const RoadRequest *request, MapKind kind, const Raster *map);
