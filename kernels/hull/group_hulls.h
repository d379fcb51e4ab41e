// The hulls of many groups of points, and the kernels of engine/hull/solids.c.
#pragma once

#include "kernels/points/groups.h"

// Each is as it would be alone. Its triangles and its ring count its own vertices.
typedef struct {
    uint32_t count, vertex_count, triangle_count;
    uint32_t *indices;                         // of the vertices among the points
    uint32_t *vertex_starts, *triangle_starts; // for each hull and one more
    uint32_t *triangles;
    uint32_t *rings;   // by vertex: the order round a flat hull in space; NULL in the plane
    uint8_t *is_solid; // NULL in the plane
} GroupHulls;

typedef struct {
    uint64_t best; // as in SimplexArgs
    uint32_t corners[4];
    int known;
} GroupSimplex;

typedef struct {
    Points points; // group by group
    Points sorted; // the same, and along a curve within each; a simplex's corners count these
    PointGroups groups;
    GroupSimplex *simplices;
    int known;                  // in this pass, by the groups that are not flatter
    uint32_t *solid_numbers;    // for each group, 1 if it is solid; after a scan, its number among those
    uint32_t *corners, *solids; // as in Tetrahedra
    Point2 *shadows;            // of the flat groups' points
    const uint32_t *flat_points, *flat_starts; // their polygons
    uint32_t *numbers;                         // as in FacetArgs
    uint32_t *hubs;                            // for each flat group, where in its ring vertex 0 is
    uint32_t *solid_starts;                    // as `triangle_starts`, but without the flat groups
    const uint32_t *solid_triangles;
    GroupHulls hulls;
} GroupSolidArgs;

// Over points.
KERNEL_DECLARE(group_simplex_offer, GroupSolidArgs);
KERNEL_DECLARE(group_assign_solids, GroupSolidArgs);
KERNEL_DECLARE(group_cast_shadows, GroupSolidArgs);

// Over groups; the last over one more.
KERNEL_DECLARE(group_simplex_take, GroupSolidArgs);
KERNEL_DECLARE(group_list_corners, GroupSolidArgs);
KERNEL_DECLARE(group_count_triangles, GroupSolidArgs);

// Over `flat_points`.
KERNEL_DECLARE(group_mark_flat_vertices, GroupSolidArgs);
KERNEL_DECLARE(group_list_flat_vertices, GroupSolidArgs);

KERNEL_DECLARE(group_list_triangles, GroupSolidArgs); // over the triangles of all
