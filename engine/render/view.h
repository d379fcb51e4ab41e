// How a scene is to be seen.
#pragma once

#include "engine/image/picture.h"

// A camera that stands at a point. Each of its points is x, y and z, and is all NaN if it is not given.
typedef struct {
    double eye[3];
    double look_at[3]; // by default the middle of the scene
    double fov;        // degrees, from the top of the picture to its bottom; 0 for no perspective
} Perspective;

// Without a perspective, the view is orthographic and is fitted to the scene.
typedef struct {
    int width, height;
    Color background;
    double azimuth;     // degrees; at 0 the camera is on +z, and at 90 on +x
    double elevation;   // degrees above the horizon, from -90 to 90
    bool ground_shadow; // whether the scene casts a soft shadow on the level of its lowest point
    Perspective perspective;
    // The scene is in metres, with north along -z, and the sun stands in the south-west wherever the camera
    // is. A perspective has a sky in place of the background, and haze.
    bool is_outdoors;
    // The scene stands on sand in a sunlit sea, which is in place of the background. It needs a perspective.
    bool is_under_water;
} RenderView;
