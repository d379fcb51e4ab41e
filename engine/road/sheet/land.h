// The layers of a sheet that are traced from the ground's maps.
#pragma once

#include "engine/road/sheet/sheet.h"

void sheet_trace_land(Context *context, CitySheet *sheet, const TileFrame *frame);
