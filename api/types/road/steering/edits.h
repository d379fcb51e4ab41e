// The parameter `edits`: brush strokes over a road job's maps.
#pragma once

#include "api/types/road/request.h"

// Takes a request whose world is settled. An empty list becomes none.
void road_edits_settle(RoadRequest *request, Faults *faults);

size_t road_edits_dab_count(const RoadRequest *request);

// Sets the dabs of `inputs`, in the context's arena.
void road_edits_load(Context *context, const RoadRequest *request, RoadInputs *inputs);
