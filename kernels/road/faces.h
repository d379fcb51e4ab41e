// The faces of a sorted graph.
//
// Each half-edge is linked to the next one round the face on its left. That makes cycles, and pointer jumping
// names each cycle by its least half-edge. An edge with the same cycle on both sides is a filament.
//
// A second linking leaves out the filaments, and turns the other way wherever a cycle touches itself. That
// cuts the cycles into simple rings. A counter-clockwise ring is a face's outline, and a clockwise one is a
// hole.
//
// A cycle with no outline goes round the outside of a whole component. A ray cast westward finds the face
// that the component lies in.
#pragma once

#include "kernels/road/graph.h"

// Most cycles are short, and are simply walked; only the longer ones are left to pointer jumping.
#define FIRST_STRETCH 16

// What a half-edge knows of a stretch of its cycle, which begins with it. Each pass of pointer jumping
// doubles the stretch.
typedef struct {
    uint32_t beyond; // the half-edge after the stretch
    uint32_t least;  // the least half-edge in the stretch
    uint32_t steps;  // from the start of the stretch to `least`
} CycleStretch;

typedef struct {
    Graph graph;
    uint32_t *fan_starts, *fan_filled; // for each node; `fan_starts` has one more
    uint32_t *fans;                    // the half-edges that leave each node, in no fixed order

    // These have an entry for each half-edge. What belongs to a whole cycle or ring is kept at its least
    // half-edge.
    uint32_t *next, *cycle, *ring_next;
    const uint32_t *links; // `next` or `ring_next`, whichever is being followed
    CycleStretch *stretches, *doubled;
    uint64_t *ring_areas; // twice the signed area, in square centimetres
    uint32_t *cycle_faces;
    uint8_t *chosen;
    uint32_t *unfinished; // the half-edges whose cycles are longer than FIRST_STRETCH
    uint32_t stretch_length, *changed;

    uint32_t *ring_numbers; // for the least half-edge of each ring, its place in `rings`
    uint32_t *face_of;      // for each half-edge

    uint32_t *outlines;   // the ring of each face
    uint32_t *components; // the outer cycle of each, from south to north
    // For each component, what its ray met first: the distance in the high 32 bits, and the half-edge in the
    // low.
    uint64_t *sightings;
    uint32_t component_count;

    uint32_t *rings; // of all faces: each one's outline, then its holes
    uint64_t *ring_keys;
    uint32_t *ring_starts, *ring_nodes, *face_starts;
    uint64_t *face_areas; // as ring_areas, less the holes
} FaceArgs;

// The kernels, in the order in which they run. Each takes an index for each half-edge, unless it says
// otherwise.
KERNEL_DECLARE(road_count_fans, FaceArgs);
KERNEL_DECLARE(road_fill_fans, FaceArgs);
KERNEL_DECLARE(road_link_cycles, FaceArgs);
KERNEL_DECLARE(road_walk_links, FaceArgs);
KERNEL_DECLARE(road_double_stretches, FaceArgs); // for each that is unfinished
KERNEL_DECLARE(road_name_cycles, FaceArgs);
KERNEL_DECLARE(road_link_rings, FaceArgs);
KERNEL_DECLARE(road_measure_rings, FaceArgs);
KERNEL_DECLARE(road_choose_outlines, FaceArgs);

KERNEL_DECLARE(road_number_faces, FaceArgs);      // for each face
KERNEL_DECLARE(road_choose_components, FaceArgs); // for each half-edge
KERNEL_DECLARE(road_cast_rays, FaceArgs);         // for each edge
KERNEL_DECLARE(road_place_components, FaceArgs);  // for each component

KERNEL_DECLARE(road_choose_rings, FaceArgs); // for each half-edge
KERNEL_DECLARE(road_key_rings, FaceArgs);    // for each ring, like the next
KERNEL_DECLARE(road_size_rings, FaceArgs);
KERNEL_DECLARE(road_place_rings, FaceArgs);
KERNEL_DECLARE(road_list_rings, FaceArgs); // for each half-edge

// The faces of a graph, as faces.c leaves them.
typedef struct {
    uint32_t count, ring_count, ring_node_count, component_count;
    uint32_t *starts;      // the first ring of each face, and one more
    uint32_t *ring_starts; // the first node of each ring, and one more
    uint32_t *ring_nodes;  // counter-clockwise, holes too
    uint64_t *areas;       // twice the area, in square centimetres
    uint32_t *next;        // for each half-edge: the next round its face
    uint32_t *face_of;     // for each half-edge; ROAD_NONE outside all faces
} Faces;

#define FACE_AREA_UNIT 0.00005 // square metres

// The next half-edge that leaves the same node, clockwise.
KERNEL_FN uint32_t half_beside(const uint32_t *next, uint32_t half) {
    return next[half ^ 1];
}
