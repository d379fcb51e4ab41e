// A pond or a small blockade is a speck. Roads keep off it, but it is no shore to them, and it has no say in
// the hills, the places or the people. So adding one changes the city only nearby.
#pragma once

#include "kernels/road/ground.h"

#define SPECK_REACH 55.0F // metres; a speck is solid ground with a clear square ring so far round it

// Whether the map is solid at a point, and with more than a speck.
KERNEL_FN bool raster_has_mass_at(const Raster *map, Vec point) {
    if (raster_byte(map, point) < GROUND_SOLID)
        return false;
    if (raster_byte(map, vec(point.x + SPECK_REACH, point.y)) >= GROUND_SOLID)
        return true; // as it mostly is
    Spot centre = spot_from_metres(point);
    Vec corner = vec(SPECK_REACH, SPECK_REACH);
    for (int side = 0; side < 4; side++, corner = vec_left(corner))
        if (raster_touches(map, spot_move(centre, corner), spot_move(centre, vec_left(corner)), 0))
            return true;
    return false;
}

// Whether people could live here, if specks are overlooked.
KERNEL_FN bool land_is_open(const Ground *ground, Vec point) {
    return !raster_has_mass_at(&ground->maps[MAP_WATER], point) &&
           !raster_has_mass_at(&ground->maps[MAP_BLOCKADES], point);
}
