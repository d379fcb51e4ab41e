// The kinds of coral.
#pragma once

#include "kernels/runtime/kernel.h"

// Results store these numbers, so add new ones at the end.
typedef enum {
    CORAL_CLASSIC,
    CORAL_BRANCHING,
    CORAL_TABLE,
    CORAL_FAN,
    CORAL_MASSIVE,
    CORAL_COLUMN,
    CORAL_STAGHORN,
    CORAL_BRAIN,
    CORAL_CAULIFLOWER,
    CORAL_PLATE,
    CORAL_REEF, // and, among a reef's parts, its rock
    CORAL_FORM_COUNT,
} CoralForm;

// The other forms grow by rules of their own, as a mould that the lattice is then fitted to.
KERNEL_FN bool form_has_walkers(CoralForm form) {
    return form <= CORAL_FAN;
}
