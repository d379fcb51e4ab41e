// The segment job's `indices`: an object that gives names to pairs of bands.
#pragma once

#include "api/request/faults.h"
#include "engine/segment/regions.h"

// `bands` is 0 if the image could not be read.
void segment_indices_check(json_t *indices, int bands, Faults *faults);

// Lists the indices by name, since the order of an object's keys means nothing, and returns how many there
// are. `indices` has been checked, or is NULL.
size_t segment_indices_read(json_t *indices, BandIndex list[SEGMENT_MAX_INDICES]);
