// The options that pictures share, as rows of a format's table. `Options` is the format's struct, which
// has a field of each name; `usual` is the default, as JSON text.
#pragma once

#include "api/params.h"
#include "engine/picture.h"

#define PICTURE_PAPER "\"#f5f2ed\"" // the usual background

// clang-format off
#define PICTURE_SIDE(Options, side, meaning) \
    {#side, PARAM_INTEGER, offsetof(Options, side), NULL, 1, PICTURE_MAX_SIDE, "pixels", .description = (meaning)}
#define PICTURE_BACKGROUND(Options, usual, meaning) \
    {"background", PARAM_COLOR, offsetof(Options, background), usual, .description = (meaning)}
#define PICTURE_AZIMUTH(Options, usual, meaning) \
    {"azimuth", PARAM_NUMBER, offsetof(Options, azimuth), usual, -3600, 3600, "degrees", .description = (meaning)}
#define PICTURE_ELEVATION(Options, usual, meaning) \
    {"elevation", PARAM_NUMBER, offsetof(Options, elevation), usual, -90, 90, "degrees", .description = (meaning)}
// clang-format on

static inline int picture_side_or(int64_t side, int otherwise) {
    return side == PARAM_UNSET ? otherwise : (int)side;
}
