// Reads back the place on Earth that a result has from its image.
#pragma once

#include "engine/image/georeference.h"

// Returns false, and gives no place, if the result's arrays are not what any release has stored.
bool stored_place_read(const Result *result, Georeference *place);
