// The formats that a coral is written in.
#pragma once

#include "api/job_type.h"

extern const Format coral_formats[];
