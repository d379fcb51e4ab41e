// With SPRAWL_PROFILE=1 in the environment, each context times its kernels, primitives and copies, and
// prints a table to standard error when it closes. It waits for each in turn, so the job runs slower.
#pragma once

#include "kernels/runtime/context.h"

typedef struct Profile Profile;

Profile *profile_open(void); // NULL unless asked for
void profile_close(Profile *profile);

double profile_begin(Context *context);
void profile_end(Context *context, const char *name, double began);
