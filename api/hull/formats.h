#pragma once

#include "api/job_type.h"

extern const Format hull_formats[];
