// Existing roads as an earlier road job, which brings its world along.
#pragma once

#include "api/types/road/request.h"

// Checks the job, and gives the request its size and its bounds. Returns whether all is sound.
bool earlier_job_settle(RoadRequest *request, Faults *faults);

// The city's arrays stay the input's own.
ExistingRoads earlier_job_load(Context *context, const Input *input);

// Notes where a result's world lies on Earth, if it has bounds, for jobs that take its roads or its nodes.
void earlier_job_store_place(const RoadRequest *request, Result *result, Context *context);
