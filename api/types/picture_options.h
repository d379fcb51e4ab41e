// The options that many pictures have, as rows for a table of options. `Options` is the struct that the table
// fills, and must have a field named after the option. `usual` is the default, as JSON text.
#pragma once

#include "api/request/params.h"
#include "engine/render/view.h"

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
// Three rows, which fill a Perspective called `camera`. `coordinates` is a sentence that says what x, y and z are.
#define PICTURE_CAMERA(Options, coordinates) \
    {"eye", PARAM_POINT, offsetof(Options, camera.eye), \
     .description = "Gives a view in perspective from this point, as x,y,z, in place of azimuth and elevation. " coordinates}, \
    {"look_at", PARAM_POINT, offsetof(Options, camera.look_at), \
     .description = "The point that the eye looks at, in the same coordinates; by default the middle."}, \
    {"fov", PARAM_NUMBER, offsetof(Options, camera.fov), NULL, 0.1, 170, "degrees", \
     .description = "The eye's field of view from top to bottom; 50 by default."}
// clang-format on

static inline int picture_side_or(int64_t side, int otherwise) {
    return side == PARAM_UNSET ? otherwise : (int)side;
}

// The perspective that a camera's options ask for, if any.
static inline Perspective picture_perspective(const Perspective *camera) {
    const double usual_fov = 50;
    Perspective perspective = *camera;
    perspective.fov = isnan(camera->eye[0]) ? 0 : isnan(camera->fov) ? usual_fov : camera->fov;
    return perspective;
}

// Fails the context if a camera's options make no sense together.
static inline void picture_check_camera(Context *context, const Perspective *camera) {
    if (isnan(camera->eye[0]) && !(isnan(camera->look_at[0]) && isnan(camera->fov)))
        context_fail(context, STATUS_INVALID, "%s needs eye", isnan(camera->fov) ? "look_at" : "fov");
}
