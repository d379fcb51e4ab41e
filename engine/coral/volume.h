// A skeleton's body sampled on a sparse grid, in blocks of 8x8x8 voxels.
// Every voxel next to one inside the body lies in a block, diagonals included.
#pragma once

#include "engine/coral/skeleton.h"

enum {
    BLOCK_SIDE = 8,
    BLOCK_VOXELS = 512, // x runs fastest
    NO_BLOCK = -1,
};

typedef struct {
    int8_t depth[BLOCK_VOXELS]; // positive inside, and about linear across the surface
    uint8_t tint[BLOCK_VOXELS];
    uint16_t marks[BLOCK_VOXELS]; // scratch for whoever works on the volume
    Site place;                   // in blocks
    int32_t after[8];             // the block at this one's place plus the index's three bits
    int32_t before[3];            // the block one less along each axis
} VolumeBlock;

typedef struct {
    VolumeBlock *blocks;
    uint32_t block_count;
    float resolution; // voxels to a lattice unit
    double origin[3]; // of voxel (0, 0, 0) in lattice units
    bool has_floor;   // if so it lies halfway between voxels at y = -1 and y = 0
} Volume;

// Each ball is joined to its parent by voxels that share faces, however coarse the grid. Specks that
// are joined to no ball are left out.
Volume volume_make(Context *context, const Skeleton *skeleton, float resolution);
