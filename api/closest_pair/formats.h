#pragma once

#include "api/job_type.h"

extern const Format closest_pair_formats[];
