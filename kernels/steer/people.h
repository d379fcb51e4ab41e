// Where people live, as told by existing roads and by a site, when the user gives no map of them.
#pragma once

#include "kernels/road/given.h"
#include "kernels/road/ground.h"

typedef struct {
    Raster grid;
    const GivenSegment *segments;
    bool are_drawn; // then every road draws people. In a real town only the residential streets tell of them
    float reach;    // metres from a road
    uint32_t *sums; // for each pixel

    Raster earlier; // the population so far, which may be absent
    Raster site;
    bool settles_site;  // all of it gets people enough for a suburb
    bool keeps_to_site; // nobody lives anywhere else
    uint8_t *pixels;
} PeopleArgs;

KERNEL_DECLARE(steer_gather_people, PeopleArgs); // for each segment
KERNEL_DECLARE(steer_shade_people, PeopleArgs);  // for each pixel; `sums` may be NULL
