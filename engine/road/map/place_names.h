// The names of places on a street map.
#pragma once

#include "engine/road/city.h"
#include "engine/road/map/labeller.h"

void city_label_places(Context *context, const City *city, Labeller *labeller);

size_t city_place_labels_memory(const City *city);
