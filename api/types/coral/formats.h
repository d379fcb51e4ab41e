// The formats that a coral is written in.
#pragma once

#include "api/types/job_type.h"

extern const Format coral_formats[];
