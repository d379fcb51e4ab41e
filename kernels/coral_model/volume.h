// A coral's body, sampled on a sparse grid in bricks of 8x8x8 voxels. Every voxel next to one inside the body
// lies in a brick, diagonals included.
//
// A voxel's address is its brick times 512 plus its place there, where x runs fastest. So the address over 64
// names a slice of a brick. Sets of voxels have a word for each slice, with a byte for each row.
#pragma once

#include "kernels/coral/site.h"

enum {
    BRICK_SIDE = 8,
    BRICK_SHIFT = 3,
    BRICK_ROWS = 64,
    SLICE_VOXELS = 64,
    BRICK_VOXELS = 512,
    DEPTH_SCALE = 60, // the depth of a voxel that no ball reaches is about minus this
};

#define NO_BRICK UINT32_MAX
#define SLICE_FIRST_COLUMN 0x0101010101010101ULL
#define SLICE_LAST_COLUMN (SLICE_FIRST_COLUMN << 7)

typedef struct {
    // The bricks that follow this one. Bits 0, 1 and 2 of the index each add one brick along x, y and z.
    uint32_t after[8];
    uint32_t before[3]; // the brick one less along each axis
} BrickNeighbours;

typedef struct {
    float resolution; // voxels to a lattice unit
    float level;      // of the voxels at y = 0, in lattice units
    bool has_floor;   // if so it lies halfway between the voxels at y = -1 and y = 0

    uint32_t brick_count;
    Site *places; // in bricks, and in Morton order
    BrickNeighbours *neighbours;
    uint64_t *inside; // the voxels of the body

    // For each voxel. A depth is positive where the balls' fields make a body, and about linear across its
    // surface. `inside` overrules it, since links are added and specks are dropped.
    int8_t *depths;
    uint8_t *tints;
} Volume;

// Each coordinate is taken within its brick.
KERNEL_FN uint32_t volume_address(uint32_t brick, int32_t x, int32_t y, int32_t z) {
    return brick * BRICK_VOXELS + ((z & 7) << 6 | (y & 7) << 3 | (x & 7));
}

KERNEL_FN uint64_t volume_slice(const uint64_t *voxels, uint32_t brick, int z) {
    return brick == NO_BRICK ? 0 : voxels[brick * BRICK_SIDE + z];
}

KERNEL_FN Vec3 volume_to_voxels(const Volume *volume, Vec3 at) {
    return vec3_scale(vec3(at.x, at.y - volume->level, at.z), volume->resolution);
}

KERNEL_FN Vec3 volume_to_lattice(const Volume *volume, Vec3 at) {
    return vec3(at.x / volume->resolution, at.y / volume->resolution + volume->level,
                at.z / volume->resolution);
}

// The exact level of the vertices on the floor, or -INFINITY without one.
KERNEL_FN float volume_floor(const Volume *volume) {
    return volume->has_floor ? volume_to_lattice(volume, vec3(0, -0.5F, 0)).y : -INFINITY;
}
