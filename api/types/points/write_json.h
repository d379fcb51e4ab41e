// Points, indices and measures as JSON, for the hull, the closest pair and the collider.
#pragma once

#include "api/io/json.h"
#include "engine/points/points.h"

// Writes a JSON list, or a list of lists if `columns` is not 0.
void points_write_indices(Sink *sink, const uint32_t *indices, size_t rows, size_t columns);

// Writes a JSON list of [x, y] or of [x, y, z].
void points_write_json(Sink *sink, const Points *points);

// A length, area or volume as JSON: null if it was too large for a double.
json_t *points_measure(double value);
