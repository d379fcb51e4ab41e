#pragma once

#include "api/types/trial.h"

extern const Trial hull_trials[];
