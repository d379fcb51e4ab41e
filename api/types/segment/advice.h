// Warns where a segment job's image was read as the manual says, but probably not as its user meant.
#pragma once

#include "engine/segment/tones.h"

// For a job that gives no value_range.
void segment_advise_on_range(Context *context, const Tones *tones);

void segment_advise_on_place(Context *context, const Image *image);
