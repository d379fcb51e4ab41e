// A coral as another job finds it, with its result but without its parameters.
#pragma once

#include "engine/coral/model/shape.h"

// Adds "habit" I32 [2], the form and whether there is a substrate, unless both are as by default.
void coral_store_habit(Context *context, const CoralPlan *plan, Result *result);

// `sprawl run` takes a job from any file, so nothing in its arrays can be trusted until this has passed them.
bool coral_is_sound(const Result *result);

// The shape of its default mesh, in one part.
CoralShape coral_stored_shape(const Result *result);
