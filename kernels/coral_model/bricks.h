// Finds the bricks that a skeleton's balls reach, and draws the links between the balls.
//
// Each ball lists a member for every brick that it reaches. A stable sort by brick then leaves each brick
// with a run of its balls, in their order.
#pragma once

#include "kernels/coral/neighbours.h"
#include "kernels/coral_model/skeleton.h"
#include "kernels/coral_model/volume.h"

typedef struct {
    Volume volume;
    const Ball *balls;
    float blend; // how far beyond their surfaces balls melt together, in voxels
    Site corner; // no brick lies before this on any axis

    uint32_t *first_of_ball; // first the number of its members, and after a scan where they start
    uint32_t member_count;
    uint64_t *keys;    // of each member's brick
    uint32_t *members; // each member's ball
    uint8_t *is_first; // whether a sorted member is its brick's first
    uint32_t *first_of_brick;

    SiteTable table;   // of the volume's places
    uint64_t *anchors; // the voxels on the links; zeros at first
} BrickArgs;

KERNEL_DECLARE(bricks_count_members, BrickArgs);   // for each ball
KERNEL_DECLARE(bricks_list_members, BrickArgs);    // for each ball
KERNEL_DECLARE(bricks_find_firsts, BrickArgs);     // for each member
KERNEL_DECLARE(bricks_find_places, BrickArgs);     // for each brick
KERNEL_DECLARE(bricks_find_neighbours, BrickArgs); // for each brick
KERNEL_DECLARE(bricks_draw_links, BrickArgs);      // for each ball
