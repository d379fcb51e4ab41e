// Moves spawn points that lie in water or on a blockade to open ground.
#pragma once

#include "kernels/road/ground.h"

typedef struct {
    Ground ground;
    Spot *points; // each is moved to open ground nearby, or gets an x of -1 if there is none
} AshoreArgs;

KERNEL_DECLARE(land_move_ashore, AshoreArgs);
