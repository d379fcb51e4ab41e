// Writes labels as a TIFF, which is a GeoTIFF if they have a place.
#pragma once

#include "api/sink.h"
#include "engine/georeference.h"

// `labels` are ARRAY_I32, with a row for each row of pixels; -1 is marked as no data.
void tiff_write_labels(Sink *sink, const Array *labels, const Georeference *georeference);

// What that takes from the arena.
size_t tiff_write_memory(const Array *labels);
