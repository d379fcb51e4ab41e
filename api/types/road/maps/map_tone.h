// Turns the samples of a map's image into shares of white, which are bytes, or into heights, which are
// floats.
#pragma once

#include "api/types/road/maps/map_keys.h"
#include "engine/image/image.h"

typedef struct {
    const Image *image;
    MapKeys keys;
    bool gives_heights;
    bool holds_heights;   // its values are metres, and are not spread over elevation_range
    double scale, offset; // from a sample to a value
    double black, white;  // values
    double black_height, white_height;
    double least, greatest; // of the samples that are no marks for a gap; NAN where they were not needed
} Tone;

// Whether white is the greatest value in the whole of a raster with this header.
bool tone_needs_whole(const RoadRequest *request, MapKind kind, const Image *header, const MapKeys *keys);

// Surveys the image as far as it has to. The image may be cut to a window afterwards.
Tone tone_of(Context *context, const RoadRequest *request, MapKind kind, const Image *image,
             const MapKeys *keys);

// A pixel's value, or NAN if it has no data.
double tone_value(const Tone *tone, size_t pixel);

// Returns the map's pixels, in the arena. They may be the image's own samples. A gap in heights is NAN.
void *tone_apply(Context *context, const Tone *tone);
