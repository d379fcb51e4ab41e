// Which colony has each cell of the water over a reef, so that colonies can keep out of each other.
#pragma once

#include "engine/coral/mould/beads.h"
#include "kernels/scene/box3.h"

// Levels are in cells. Colonies count from 1, and 0 is none.
typedef struct {
    int16_t rock_level, roof_level;
    uint8_t roof; // the owner of its highest cell that a colony has
} RoomColumn;

// The cells of a sphere in one column.
typedef struct {
    uint32_t column;
    int16_t first, last;
} RoomStack;

typedef struct {
    Vec3 corner;
    int32_t sides[3];
    RoomColumn *columns;
    RoomStack *stacks; // room to list any sphere's
    uint8_t *owners;   // NULL if the context has failed
} Room;

Room room_open(Context *context, Box3 box);

void room_add_rock(Room *room, Vec3 at, float radius);
void room_take(Room *room, Vec3 at, float radius, uint8_t owner);

// Takes a sphere unless it meets another colony, and returns whether it has.
bool room_claim(Room *room, Vec3 at, float radius, uint8_t owner);

bool room_is_rock(const Room *room, Vec3 at);

// Whether another colony has grown over the point.
bool room_is_shaded(const Room *room, Vec3 at, uint8_t owner);
