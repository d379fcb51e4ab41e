// A pinch is an edge at which two cells meet and nothing else does, so that four faces share it. One of the
// two cells gives way: it gets a vertex just inside the middle of that edge. Then every edge has two faces.
//
// For an edge along one axis, call the next two axes u and v. The cell that gives way is the one that has the
// edge on its positive u side. So a cell has six edges that may be pinches, and each is numbered as twice its
// axis, plus 1 if it is on the positive v side.
#pragma once

#include "kernels/coral/neighbours.h"

enum {
    CELL_PINCHES = 6,
    NO_PINCH = CELL_PINCHES,
};

// Corners have x, y and z in bits 0, 1 and 2.
KERNEL_FN int pinch_between(int corner, int other) {
    int axis = (corner ^ other) >> 1, u = (axis + 1) % 3, v = (axis + 2) % 3;
    return corner >> u & 1 ? 2 * axis + (corner >> v & 1) : NO_PINCH;
}

// From a cell to the one across the pinch.
KERNEL_FN Site pinch_step(int pinch) {
    int32_t along_v = pinch % 2 ? 1 : -1;
    Site about_x = {0, 1, along_v}, about_y = {along_v, 0, 1}, about_z = {1, along_v, 0};
    return pinch < 2 ? about_x : pinch < 4 ? about_y : about_z;
}

typedef struct {
    SiteTable table;
    const uint8_t *open_faces; // as in neighbours.h
    uint8_t *pinches;          // a bit for each at which the cell gives way
} PinchArgs;

KERNEL_DECLARE(pinches_find, PinchArgs); // for each cell
