// The faces of a mesh while its file is read, and then as triangles.
#pragma once

#include "kernels/points/points.h"
#include "kernels/runtime/context.h"

#define FACES_MAX_TRIANGLES 20000000

// It starts zeroed, and its arrays are in the arena.
typedef struct {
    uint32_t *corners; // of one face after another, each ended by POINT_NONE
    size_t size, room;
    size_t face_start;
    uint32_t *triangles; // once they are cut
    uint32_t triangle_count;
} MeshFaces;

// These return false on failure, whose message continues the sentence "The file ...".
bool faces_add_corner(Context *context, MeshFaces *faces, double vertex); // counted from 0
bool faces_end_face(Context *context, MeshFaces *faces);                  // drops one of under three corners

// Checks the corners against the vertices, and cuts the faces into triangles.
bool faces_finish(Context *context, MeshFaces *faces, const Points *vertices);
