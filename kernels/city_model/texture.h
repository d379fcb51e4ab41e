// What the ground's texture needs beside the 2D rasteriser.
#pragma once

#include "kernels/city_model/terrain.h"
#include "kernels/draw/canvas.h"
#include "kernels/draw/viewport.h"

typedef struct {
    City city;
    Viewport viewport;
    SquareGrid squares;
    Color *colors; // those of `squares`
} LandColorArgs;

// For each square.
KERNEL_DECLARE(texture_color_land, LandColorArgs);

typedef struct {
    Terrain terrain;
    Viewport viewport; // what the texture shows
    Mesh mesh;
} DrapeArgs;

// Gives each vertex of the ground its place on the texture, and a normal that hides the facets.
KERNEL_DECLARE(texture_drape, DrapeArgs);
