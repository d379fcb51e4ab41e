// A mould: a coral as a tree of spheres, before it is fitted to the lattice. Moulds are small, and are grown
// in plain C.
#pragma once

#include "kernels/coral/bead.h"
#include "kernels/coral/form.h"
#include "kernels/math/color.h"
#include "kernels/runtime/context.h"

// What becomes one part of a mesh. Results store these as the rows of `mould_parts`. A reef has one for each
// colony and then its rock, and any other coral has one for all its colonies.
typedef struct {
    uint32_t form; // a CoralForm
    Color color;
    float grain; // the radius of its finest beads
    float area;  // of its surface: about, and seldom too little
    float floor; // the level at which it is cut flat, if it is in a reef
    Vec3 origin;
} MouldPart;

// In the arena's host memory. It starts zeroed but for the context.
typedef struct {
    Context *context;
    Bead *items;
    uint32_t count, room;
} Beads;

// Makes room for so many in all, which is no fewer than it has.
bool beads_reserve(Beads *beads, uint32_t room);

// Returns its index. Once the context has failed that is -1, and nothing is added.
int32_t beads_add(Beads *beads, Bead bead);

// Adds a bead whose age is its parent's plus the distance between them.
int32_t beads_grow(Beads *beads, int32_t parent, Vec3 at, float radius, float tint);
