// Places a city's points on Earth, for the geographic formats.
#pragma once

#include "api/types/road/request.h"
#include "engine/road/city.h"

// Converts a point, in place, from metres to longitude and latitude.
static inline void city_to_degrees(const City *city, const Bounds *bounds, double point[2]) {
    point[0] = math_mix(bounds->west, bounds->east, point[0] / city->width);
    point[1] = math_mix(bounds->south, bounds->north, point[1] / city->height);
}
