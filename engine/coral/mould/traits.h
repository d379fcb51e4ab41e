// What sets each form's mould apart.
#pragma once

#include "engine/coral/mould/rules.h"

#define REEF_COLORS 3

typedef struct {
    const char *name;
    MouldRule *rule;
    bool is_dome;  // it is one solid, which cannot lean or give way
    float blend;   // how far beyond their surfaces its beads melt together, in grains
    float voxels;  // in a grain, for a whole mesh
    float cover;   // its area, over that of its beads
    float spacing; // between spread seeds, over the cube root of a colony's particles
    float beads;   // of a colony outside a reef, about, at a richness of 1
    Color colors[REEF_COLORS];
} MouldTraits;

const MouldTraits *mould_traits(CoralForm form);
