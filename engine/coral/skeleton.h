// A coral's particles as balls: the tree of parents, eased off the lattice and thickened like limbs.
#pragma once

#include "engine/coral/shape.h"

typedef struct {
    float at[3], radius;
    float tint;     // from 0 at the base to 1 at the tips
    int32_t parent; // an earlier ball that this one must be joined to, or -1
} Ball;

typedef struct {
    Ball *balls; // the particles in order, then the foot's
    uint32_t count;
    float blend;          // how far beyond their surfaces balls melt together
    float finest;         // the most voxels to a unit that a wide foot or thick limbs are worth
    float groove_spacing; // of the maze on a brain coral, or 0
    float floor;          // the level at which the body is cut flat; -INFINITY for none
} Skeleton;

Skeleton skeleton_make(Context *context, const CoralShape *shape);

// About how far the body reaches beyond its outermost particles.
float skeleton_margin(CoralForm form);

// The colour at a place in lattice units: dark at the base, pale at the tips, and mottled.
void skeleton_color(const CoralShape *shape, const double at[3], float tint, uint8_t rgb[3]);
