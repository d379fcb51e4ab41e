#pragma once

#include "api/types/trial.h"

extern const Trial collider_trials[];
