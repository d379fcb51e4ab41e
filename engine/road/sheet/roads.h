// Adds to a sheet the roads that its scale shows, simplified.
#pragma once

#include "engine/road/sheet/sheet.h"

void sheet_add_roads(Context *context, CitySheet *sheet, const TileFrame *frame);
