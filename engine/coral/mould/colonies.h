// Grows colonies, and gathers their beads.
#pragma once

#include "engine/coral/coral.h"
#include "engine/coral/mould/traits.h"

typedef struct {
    // The colonies' roots first, then their other beads in the order of their growth, and last any rock. Each
    // is placed from its colony's origin.
    Beads beads;
    uint32_t living_count; // those before the rock
    MouldPart *parts;      // in a reef their origins are in the beads' units
    uint32_t part_count;
} Mould;

// What the colonies of a plan start from, but for their dice and any maze.
Recipe colony_recipe(const CoralPlan *plan);

// Grows one colony by its form's rule, into an empty list. Its ages end at 1.
void colony_grow(Beads *beads, CoralForm form, Recipe *recipe);

// Appends a colony, turned about the upright by so many degrees, and scaled.
void colony_append(Beads *all, const Beads *colony, uint32_t number, float turn, float scale);

// Puts the roots first and the rest in order of age. Those whose `is_kept` is 0 are left out; it may be NULL.
void colonies_put_in_order(Beads *beads, const uint8_t *is_kept);
