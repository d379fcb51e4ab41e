// Diffusion-limited aggregation in rounds. See grow.c.
#pragma once

#include "kernels/coral/field.h"
#include "kernels/coral/habit.h"

enum {
    CORAL_REACH = 32767,     // no particle is farther from the origin along any axis
    CORAL_DIRECTIONS = 1024, // in one octant
    CORAL_ROUND_MOVES = 16,
    CORAL_MAX_WALKERS = 1 << 18,
    // With a front, one walker in so many still comes from afar, so that growth goes on wherever the colony
    // is.
    CORAL_FAR_WALKER = 8,
    CORAL_FRONT_MOVES = 24, // after which each of the others starts again
};

typedef struct {
    Site at;
    Site from;      // where it was a move ago; the same as `at` after a launch or a bounce
    uint32_t moves; // since its launch, counted from 1; 0 while it waits for one
    uint16_t group;
    uint16_t level; // of the field, where it will look next
} Walker;

// Colonies near enough to compete for walkers, and a sphere that holds them all.
typedef struct {
    Site centre;
    uint32_t radius;
    // The radius after this round, since `radius` itself must not change while walkers read it.
    uint32_t next_radius;
} Group;

// A cell of the field that becomes occupied if the walker wins its site.
typedef struct {
    Site site;
    uint32_t walker : 28, level : 4;
} Stamp;

typedef struct {
    float x, y, z, unused;
} Direction;

typedef struct {
    uint32_t particles, bricks, rounds;
    uint32_t overflowed; // the field lacks a brick, and must be built again before it is read
    uint32_t stamps[2];  // of even and odd rounds
    uint64_t moves;      // the most that all walkers could have made so far
} CoralTally;

// Whether the field is half full or has lost a brick. It must then be built again, larger.
KERNEL_FN bool field_is_crowded(const NearnessField *field, const CoralTally *tally) {
    return (tally->overflowed | tally->bricks >> (field->slot_bits - 1)) != 0;
}

typedef struct {
    NearnessField field;
    CoralTally *tally;
    Walker *walkers;
    Stamp *stamps;    // FIELD_LEVELS for each walker
    uint64_t *claims; // CORAL_CLAIMS of them, by a hash of the site
    Site *sites;      // room for the target and one more for each walker
    uint32_t *births; // the round of each particle
    Group *groups;
    const uint16_t *group_of_seed;
    const Site *seeds;
    const Direction *directions;
    uint32_t seed_count, group_count, target, last_round;

    uint64_t seed;
    float crowding;    // see coral_walkers
    bool has_front;    // whether most walkers start as in front.h
    uint32_t sticking; // out of 2^31
    uint32_t spawn_distance, spawn_radius, max_steps;
    Site low, high; // the sites that may be taken
    int32_t mirror; // the floor's y, if walkers bounce off it
    int32_t bed;    // the floor's y, if walkers that sink below it are lost
    float drift[3], drift_speed;
    Habit habit;
} GrowArgs;

// How many walkers a round has. Walkers that stick in the same round cannot shield each other, so too many
// would grow something denser than true DLA. A larger colony has relatively fewer tips to land on, which is
// why the power is 3/4. The number depends on the colony's size alone, so that a small colony is the start of
// a larger one.
//
// With a front, their number follows its length instead, which goes with the square root of the particles.
KERNEL_FN uint32_t coral_walkers(const GrowArgs *a, uint32_t particles) {
    float grown = (float)particles;
    float count = a->has_front ? CORAL_FAR_WALKER + a->crowding * sqrtf(grown)
                               : 1 + a->crowding * sqrtf(grown * sqrtf(grown));
    return (uint32_t)MIN(count, (float)CORAL_MAX_WALKERS);
}

#define CORAL_CLAIMS(walkers) (4 * (walkers))

typedef struct {
    uint64_t *stencils;
    Direction *directions;
} TableArgs;

KERNEL_DECLARE(coral_make_stencils, TableArgs);   // STENCIL_WORDS
KERNEL_DECLARE(coral_make_directions, TableArgs); // CORAL_DIRECTIONS

// Marks the first `count` of the sites in an empty field.
KERNEL_DECLARE(coral_mark_sites, GrowArgs);

// Runs rounds until `last_round`, or until the target is reached or the field is crowded.
KERNEL_DECLARE(coral_grow_rounds, GrowArgs);
