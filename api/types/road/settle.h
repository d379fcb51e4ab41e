// Checks a road request as a whole, and works out the defaults that depend on its maps.
#pragma once

#include "api/types/road/request.h"

void road_settle(void *fields, Faults *faults);
