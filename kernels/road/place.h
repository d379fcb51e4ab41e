// A place is a city, town, village or hamlet. Its centre is a spawn point.
#pragma once

#include "kernels/road/geometry.h"

// The fewest people of each kind of place.
enum {
    VILLAGE_PEOPLE = 200,
    TOWN_PEOPLE = 4000,
    CITY_PEOPLE = 50000,
};

typedef struct {
    Spot at; // on open ground
    uint32_t population;
} Place;
