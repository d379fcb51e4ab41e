#pragma once

#include "api/types/trial.h"

extern const Trial closest_pair_trials[];
