// The formats that an image's regions are written in.
#pragma once

#include "api/types/job_type.h"

extern const Format segment_formats[];
