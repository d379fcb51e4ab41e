// Lays a mesh flat, and bakes a skin into a normal map on it.
//
// A chart is the triangles that hang together, lie in one cell of a grid and face along one axis. It is laid
// flat by looking along that axis. A vertex gets a copy for each chart that it is in.
#pragma once

#include "kernels/scene/skin.h"
#include "kernels/scene/texture.h"

#define CHART_MARGIN 1 // texels round a chart, which its triangles are carried on into

// Texels.
typedef struct {
    int32_t low[2], high[2];
} ChartBox;

typedef struct {
    Mesh whole, cut; // before and after the vertices are copied
    float cell_side;
    uint32_t *kinds; // for each triangle: a hash of its cell, above its axis

    // For each corner of each triangle, sorted by vertex.
    uint64_t *vertices;
    uint32_t *corners;
    uint32_t *numbers; // 1 for the first of its vertex and kind; after a scan, the number of that copy

    uint32_t *sets;        // of triangles, as in disjoint_sets.h
    uint32_t *charts;      // for each triangle that is a set's root, its chart; 1 or 0 before a scan
    uint32_t *owners;      // for each of the cut mesh's vertices, a triangle that has it
    float density;         // texels in a unit
    ChartBox *boxes;       // for each chart
    const int32_t *shifts; // for each chart: across and down, from its box to its place in the texture

    uint32_t *painters; // for each texel: how far outside it is, above the triangle that it shows
    Texture texture;
    Skin skin;
} ChartArgs;

KERNEL_DECLARE(charts_sort_triangles, ChartArgs); // for each triangle
KERNEL_DECLARE(charts_join, ChartArgs);           // for each sorted corner
KERNEL_DECLARE(charts_find_roots, ChartArgs);     // for each triangle
KERNEL_DECLARE(charts_copy_vertices, ChartArgs);  // for each sorted corner
KERNEL_DECLARE(charts_clear_boxes, ChartArgs);    // for each chart
KERNEL_DECLARE(charts_measure, ChartArgs);        // for each of the cut mesh's vertices
KERNEL_DECLARE(charts_place, ChartArgs);          // the same
KERNEL_DECLARE(charts_claim_texels, ChartArgs);   // for each triangle
KERNEL_DECLARE(charts_bake, ChartArgs);           // for each texel
