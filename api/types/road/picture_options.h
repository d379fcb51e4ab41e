// The options of a city's pictures, which maps and 3D views share.
#pragma once

#include "api/types/picture_options.h"
#include "engine/road/city.h"

#define CITY_USUAL_SIDE 1600

typedef enum {
    DETAIL_BLOCKS,
    DETAIL_STREETS,
} CityDetail;

extern const char *const city_detail_names[];

// clang-format off
#define CITY_DETAIL_OPTION(Options) \
    {"detail", PARAM_CHOICE, offsetof(Options, detail), "\"blocks\"", .choices = city_detail_names, \
     .description = "The 3D model: plain volumes, or textured streets and buildings for eye level."}
// clang-format on

typedef struct {
    int64_t width, height, background, layers;
    double zoom, center_x, center_y;
    // Only raster formats have these.
    double azimuth, elevation;
    Perspective camera;
    int detail;  // a CityDetail
    int channel; // a Channel, or -1
} CityPictureOptions;

extern const Param city_map_options[], city_picture_options[];

// The part of the world that the options ask for. A part that would reach over the edge is moved inwards.
void city_part_shown(const City *city, const CityPictureOptions *options, double low[2], double high[2]);
