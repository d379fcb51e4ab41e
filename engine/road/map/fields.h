// The fields of a street map.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

// Adds nothing from so far away that they would be specks.
void city_draw_fields(Context *context, const City *city, Drawing *drawing);

size_t city_fields_memory(const City *city, const Viewport *viewport);
