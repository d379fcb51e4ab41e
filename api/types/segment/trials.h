#pragma once

#include "api/types/trial.h"

extern const Trial segment_trials[];
