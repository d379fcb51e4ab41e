#pragma once

#include "api/types/trial.h"

extern const Trial coral_trials[];
