// The parts that a coral is shown in: one, or for a reef one for each colony and one for its rock.
#pragma once

#include "engine/coral/model/shape.h"

uint32_t coral_part_count(const CoralShape *shape);
CoralShape coral_part(const CoralShape *shape, uint32_t index);

// Such as "coral", "staghorn-3" or "rock". It is in the arena if it is not a constant.
const char *coral_part_name(Context *context, const CoralShape *part);
