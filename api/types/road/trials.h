#pragma once

#include "api/types/trial.h"

extern const Trial road_trials[];
