// Convex parts that together hold a mesh.
//
// The result has "vertices" F64 [vertices, 3] and "faces" I32 [triangles, 3] of one part after another, whose
// faces count their own vertices; "vertex_starts" and "face_starts" I32 [parts + 1]; "volumes" F64 [parts];
// and "deviation" F64 [1], as a share of the longest side.
#pragma once

#include "engine/points/points.h"
#include "engine/result.h"

#define COLLIDER_MAX_PARTS 1024

typedef struct {
    uint32_t max_parts;
    uint32_t max_vertices; // from 8 to 255
    double tolerance;
} ColliderPlan;

// In host memory. Without triangles it stands for the hull of its vertices, and gets one part.
typedef struct {
    Points vertices;
    const uint32_t *triangles;
    uint32_t triangle_count;
} ColliderMesh;

void collider_make(Context *context, const ColliderMesh *mesh, const ColliderPlan *plan, Result *result);

// About what that takes from the arena.
size_t collider_memory(size_t vertices, size_t triangles, const ColliderPlan *plan);

// One of a result's parts, in its arrays.
typedef struct {
    Points vertices;
    const uint32_t *faces;
    uint32_t face_count;
    double volume;
} ColliderPart;

ColliderPart collider_part(const Result *result, size_t part);
