#include "api/types/road/picture_options.h"

#include "engine/road/map/map.h"
#include "kernels/street_model/samples.h"

static const char *const layer_names[] = {
    [LAYER_TERRAIN] = "terrain",
    [LAYER_BLOCKS] = "blocks",
    [LAYER_BLOCKADES] = "blockades",
    [LAYER_POPULATION] = "population",
    [LAYER_WATER] = "water",
    [LAYER_LOTS] = "lots",
    [LAYER_BUILDINGS] = "buildings",
    [LAYER_CELLS] = "cells",
    [LAYER_STREETS] = "streets",
    [LAYER_HIGHWAYS] = "highways",
    [LAYER_FILAMENTS] = "filaments",
    [LAYER_SPAWN_POINTS] = "spawn_points",
    [LAYER_LABELS] = "labels",
    [LAYER_ROADS] = "roads",
    [LAYER_USUAL] = "default",
    [LAYER_LAND] = "land",
    [LAYER_PLACES] = "places",
    [LAYER_ROAD_NAMES] = "road_names",
    NULL,
};

const char *const city_detail_names[] = {[DETAIL_BLOCKS] = "blocks", [DETAIL_STREETS] = "streets", NULL};

static const char *const channel_names[] = {
    [CHANNEL_HEIGHT] = "height",       [CHANNEL_WATER] = "water", [CHANNEL_ROADS] = "roads",
    [CHANNEL_BUILDINGS] = "buildings", [CHANNEL_TREES] = "trees", NULL,
};

// clang-format off
#define OPTION(name) offsetof(CityPictureOptions, name)
#define MAP_OPTIONS \
    PICTURE_SIDE(CityPictureOptions, width, \
                 "By default it follows from the height and the world's shape; the longer side is 1600."), \
    PICTURE_SIDE(CityPictureOptions, height, \
                 "By default it follows from the width."), \
    PICTURE_BACKGROUND(CityPictureOptions, "\"#f1f0e3\"", \
                       "The colour of open land, or behind a 3D view; it may be transparent. " \
                       "Only the default has fields on it."), \
    {"layers", PARAM_SET, OPTION(layers), "\"default\"", .choices = layer_names, \
     .description = "What a map shows. roads is streets and highways; default adds terrain, land, blocks, " \
                    "blockades, water, buildings, places and road_names."}, \
    {"zoom", PARAM_NUMBER, OPTION(zoom), "1", 1, 10000, \
     .description = "Shows only a part of the world, so many times larger."}, \
    {"center_x", PARAM_NUMBER, OPTION(center_x), NULL, 0, 1e6, "metres", \
     .description = "The middle of that part, from the west; by default the world's."}, \
    {"center_y", PARAM_NUMBER, OPTION(center_y), NULL, 0, 1e6, "metres", \
     .description = "The middle of that part, from the south."}
// clang-format on

const Param city_map_options[] = {MAP_OPTIONS, {0}};

const Param city_picture_options[] = {
    MAP_OPTIONS,
    PICTURE_AZIMUTH(CityPictureOptions, NULL,
                    "Gives a 3D view instead of a map: 0 looks from the south, and 90 from the east."),
    PICTURE_ELEVATION(CityPictureOptions, NULL, "The 3D camera's angle above the horizon; 35 by default."),
    PICTURE_CAMERA(CityPictureOptions, "They are metres from the west, from the south and above the ground."),
    CITY_DETAIL_OPTION(CityPictureOptions),
    {"channel", PARAM_CHOICE, OPTION(channel), .choices = channel_names,
     .description =
         "Gives a grey raster of the whole world instead, 1025 samples long by default: the graded "
         "ground in 16 bits over height_range, or an 8-bit mask."},
    {0},
};

void city_part_shown(const City *city, const CityPictureOptions *options, double low[2], double high[2]) {
    double sides[] = {city->width, city->height}, centre[] = {options->center_x, options->center_y};
    for (int axis = 0; axis < 2; axis++) {
        double size = sides[axis] / options->zoom;
        double start = (isnan(centre[axis]) ? sides[axis] / 2 : centre[axis]) - size / 2;
        low[axis] = CLAMP(start, 0.0, sides[axis] - size);
        high[axis] = low[axis] + size;
    }
}
