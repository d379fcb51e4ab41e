// What `sprawl check` does once it has a GPU.
#pragma once

#include "api/request/request.h"

#include <stdio.h>

// Runs every type's trials, and unless `is_quick` its examples, on the hardware's GPU and on the CPU. Writes
// a line to `report` for each job and each view. Returns whether the two agreed on all of them.
bool check_gpu(const Hardware *hardware, bool is_quick, FILE *report);
