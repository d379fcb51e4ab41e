// The street model, as a picture. The city that these functions take is in host memory.
#pragma once

#include "engine/road/model/picture.h"

Picture street_render(Context *context, const City *city, const CityView *view);

// What it takes from the arena at most, and roughly from one core.
size_t street_render_memory(const City *city, const CityView *view);
double street_render_cpu_ms(const City *city, const CityView *view);
