// What sets the map `site` apart from the others: nothing outside it may be touched.
#pragma once

#include "engine/road/grow/polygon_map.h"
#include "kernels/road/raster.h"

// Blackens the pixels of a map of shapes that `outlines` marks, so that those left lie wholly inside. With
// `joins_shapes`, an outline that has white all round it is a seam between two shapes, and stays white.
void site_trim(Raster *site, PolygonMap *outlines, bool joins_shapes);

// Fails unless some of it is white.
void site_check(Context *context, const Raster *site);
