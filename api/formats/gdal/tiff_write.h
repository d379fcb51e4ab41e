// Writes samples as a TIFF, which is a GeoTIFF if they have a place on Earth.
#pragma once

#include "api/io/sink.h"
#include "engine/image/georeference.h"

// `samples` have a row for each row of pixels. They are ARRAY_F32, or ARRAY_I32 with -1 marked as no data.
void tiff_write_band(Sink *sink, const Array *samples, const Georeference *georeference);

// The memory that this takes, even for samples that do not compress at all.
static inline size_t tiff_write_memory(const Array *samples) {
    return array_bytes(samples) + array_bytes(samples) / 8 + ((size_t)1 << 20);
}
