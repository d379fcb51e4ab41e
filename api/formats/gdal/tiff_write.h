// Writes labels as a TIFF, which is a GeoTIFF if they have a place on Earth.
#pragma once

#include "api/io/sink.h"
#include "engine/image/georeference.h"

// `labels` are ARRAY_I32, with a row for each row of pixels; -1 is marked as no data.
void tiff_write_labels(Sink *sink, const Array *labels, const Georeference *georeference);

// The memory that this takes, even for labels that do not compress at all.
static inline size_t tiff_write_memory(const Array *labels) {
    return array_bytes(labels) + array_bytes(labels) / 8 + ((size_t)1 << 20);
}
