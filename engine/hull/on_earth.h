#pragma once

#include "engine/hull/polygon.h"

// As hull_polygons, for longitudes and latitudes. Fails if a group does not fit a hemisphere.
HullRings hull_polygons_on_earth(Context *context, const GroupedPoints *grouped, HullMethod method);
