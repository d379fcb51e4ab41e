// A coral's particles as a tree of balls. For the smooth style they are eased off the lattice, and thickened
// toward the base as limbs are.
#pragma once

#include "engine/coral/model/shape.h"
#include "kernels/coral_model/skeleton.h"
#include "kernels/scene/box3.h"

typedef struct {
    Ball *balls; // in the back end's memory: the particles in order, then the foot's
    uint32_t count, particle_count;
    Box3 box;    // holds every ball, with room to spare
    float blend; // how far beyond their surfaces balls melt together
    // A limit on the voxels to a unit. A wide foot or thick limbs lower it, since they need less detail.
    float finest;
    // To meet a budget, twigs of fewer particles than this are cut off at one voxel to a unit, and larger
    // ones on a coarser grid. It is 0 for solid forms, whose twigs are their skin.
    float pruning;
    float groove_spacing; // of the maze on a brain coral, or 0
    float floor;          // the level at which the body is cut flat; -INFINITY for none
} Skeleton;

// `sites` are the result's positions in the back end's memory: those that are shown, at least.
Skeleton skeleton_make(Context *context, const CoralShape *shape, const Site *sites);

// Voxels to a lattice unit, for a whole mesh. A larger coral is sampled more coarsely, so that its mesh stays
// usable.
float skeleton_detail(const CoralShape *shape);

// About how far the body reaches beyond its outermost particles.
float skeleton_margin(CoralForm form);
