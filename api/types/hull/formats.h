// The formats that a hull is written in.
#pragma once

#include "api/types/job_type.h"

extern const Format hull_formats[];
