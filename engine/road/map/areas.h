// How a street map's areas look, in pictures and in the style of the vector tiles. A `pixel` is in metres.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/road/city.h"

#define MAP_OPEN_LAND 0xf1f0e3ffU // the usual background; one of the user's own has no fields on it
#define MAP_WATER_COLOR 0xa6d0e6ffU
#define MAP_CONTOUR_COLOR 0x94865a38U
#define MAP_HEDGE_COLOR 0xd9dcc0ffU
#define MAP_FINE_LINE 0.8 // pixels, of contour lines and hedges

// The largest pixels at which these are drawn.
#define MAP_LAST_BUILDING_PIXEL 8.0 // beyond it the built-up area stands for them
#define MAP_LAST_CONTOUR_PIXEL 16.0 // and the shading alone shows the hills
#define MAP_LAST_FIELD_PIXEL 20.0   // a strip is then 6 pixels wide
#define MAP_LAST_HEDGE_PIXEL 5.0

#define MAP_RELIEF_SHADES 6

Color map_homes_color(const City *city, double pixel); // of the built-up area too
Color map_block_color(LandUse use);                    // from near; 0 for a use that is not coloured
Color map_building_color(LandUse use);
Color map_building_outline_color(LandUse use);
Color map_crop_color(int crop);
Color map_wood_color(double pixel);
Color map_relief_color(double pixel); // of each shade; from near it has no alpha

// The steepness between two shades, of slopes that are taken over so many metres.
float map_relief_step(double base);

// Metres between contour lines: a round number that gives no more than `most_lines`.
double map_contour_interval(double height_span, int most_lines);

// Each takes shapes that are tagged with their crops or their uses.
void map_draw_fields(Drawing *drawing, Shapes fields);
void map_draw_blocks(Drawing *drawing, const City *city, Shapes blocks, bool is_on_built_up_area);
void map_draw_buildings(Drawing *drawing, const City *city, Shapes buildings);
