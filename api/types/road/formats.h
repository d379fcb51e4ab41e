// The formats that a city is written in.
#pragma once

#include "api/types/job_type.h"

extern const Format road_formats[];
