// The fields of a street map.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"
#include "kernels/city_model/extent.h"

// Those of the farms near a window, tagged with their crops or FIELD_HIDDEN. Some have no corners. There are
// none from so far away that they would be specks. For a tile's speed, a farm that is nearly all town is left
// out.
Shapes city_cut_fields(Context *context, const City *city, Extent window, double pixel);

void city_draw_fields(Context *context, const City *city, Drawing *drawing);

size_t city_fields_memory(const City *city, const Viewport *viewport);
