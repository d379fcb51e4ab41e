// The mesh that a collider is made for, at about unit size.
#pragma once

#include "kernels/points/groups.h"

typedef struct {
    const Point3 *vertices;
    const uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} SolidMesh;

typedef struct {
    Point3 a, b, c;
} Facet;

KERNEL_FN Facet solid_facet(const SolidMesh *mesh, uint32_t triangle) {
    const uint32_t *corners = mesh->triangles + 3 * (size_t)triangle;
    Facet facet = {mesh->vertices[corners[0]], mesh->vertices[corners[1]], mesh->vertices[corners[2]]};
    return facet;
}

// `u` and `v` are from 0 to 1. If they are evenly spread, so are the points.
KERNEL_FN Point3 facet_point(Facet facet, double u, double v) {
    bool is_beyond = u + v > 1;
    return point3_step(point3_mix(facet.a, facet.b, is_beyond ? 1 - u : u), point3_minus(facet.c, facet.a),
                       is_beyond ? 1 - v : v);
}

typedef struct {
    Point3 normal; // of unit length
    double offset;
} Plane;

KERNEL_FN double plane_height(Plane plane, Point3 point) {
    return point3_dot(plane.normal, point) - plane.offset;
}

// The nodes of a tree of cuts, of which the first is the root.
typedef struct {
    Plane plane;
    uint32_t behind; // the child at or behind the plane; the other child is the next node. 0 for a leaf
    uint32_t parent;
} CutNode;

#define CUT_MAX_DEPTH 40

// The leaf under a node that a point is in.
KERNEL_FN uint32_t leaf_of(const CutNode *nodes, uint32_t node, Point3 point) {
    while (nodes[node].behind)
        node = nodes[node].behind + (plane_height(nodes[node].plane, point) > 0);
    return node;
}
