// The formats that a closest pair is written in.
#pragma once

#include "api/types/job_type.h"

extern const Format closest_pair_formats[];
