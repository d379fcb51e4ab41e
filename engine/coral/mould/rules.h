// The rules that grow one colony's mould. Each adds to an empty list, first a root at the origin, in units in
// which its finest beads have a radius of about 1.
#pragma once

#include "engine/coral/mould/beads.h"
#include "engine/coral/mould/crests.h"
#include "engine/coral/mould/dice.h"

typedef struct {
    Dice dice;
    float richness;  // how intricate it is: 1 at CORAL_USUAL_PARTICLES
    float plumpness; // of its limbs: 1 as a rule
    Vec3 lean;       // level, and up to 0.6 long: toward the current
    bool is_afloat;  // it has no floor, so its underside shows
    Crests crests;   // for a brain coral
} Recipe;

typedef void MouldRule(Beads *beads, Recipe *recipe);

MouldRule grow_staghorn;                   // antlers.c
MouldRule grow_cauliflower;                // feeding.c
MouldRule grow_bush, grow_table, grow_fan; // feeding.c; in a reef they stand in for walkers
MouldRule grow_brain, grow_boulder;        // domes.c
MouldRule grow_pillar;                     // pillars.c
MouldRule grow_plates;                     // plates.c
