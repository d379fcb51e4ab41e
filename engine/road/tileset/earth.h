// Stands the tiles of a world on the Earth. A tileset's own axes are those at the middle of its world.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/city_model/extent.h"
#include "kernels/tileset/globe.h"

#define BOX_SIZE 12 // a box is its centre, and then its three half axes

typedef struct {
    bool is_flat; // the tiles keep the world's own metres, and nothing else here is used
    Globe globe;
    EarthFrame middle;
} Earth;

// `degrees` is the box of longitude and latitude that the world is stretched over.
Earth earth_place(Extent world, Extent degrees);

// From the tileset's axes to the Earth's.
void earth_matrix(const Earth *earth, double matrix[SCENE_MATRIX_SIZE]);

// The most metres of the Earth in one of the world's.
double earth_stretch(const Earth *earth);

// A box, in the tileset's axes, round all that lies over an extent between two heights.
void earth_box(const Earth *earth, Extent extent, const double heights[2], double box[BOX_SIZE]);

// Bends the scene of a tile. Its points then count from the middle of that extent, so floats can hold them.
void earth_bend(Context *context, const Earth *earth, Extent extent, Scene *scene);
