// The parts of a binary glTF 2.0 file that say where its vertices and triangles are. Its JSON is scanned in
// place, since a scene may have a node for each of a city's trees. No URI in it is ever opened.
#pragma once

#include "api/formats/points/scalar.h"
#include "api/io/slice.h"
#include "kernels/runtime/context.h"

#define GLB_NONE UINT32_MAX
#define GLB_MAX_ITEMS 2000000 // in each of the file's lists

typedef struct {
    uint32_t first, count;
} GlbRange; // of the document's `links`

typedef enum {
    GLB_TRANSLATION,
    GLB_ROTATION,
    GLB_SCALE,
    GLB_MOVES
} GlbMove;

typedef struct {
    double rows[3][4];
} GlbMatrix;

typedef struct {
    GlbMatrix matrix;
    uint32_t mesh;
    GlbRange children;
    uint32_t instances[GLB_MOVES]; // accessors, by EXT_mesh_gpu_instancing
    bool has_parent;
} GlbNode;

typedef enum {
    GLB_TRIANGLES = 4,
    GLB_TRIANGLE_STRIP,
    GLB_TRIANGLE_FAN
} GlbMode;

typedef struct {
    uint32_t indices; // an accessor, or GLB_NONE
    uint32_t mode;
    size_t first_vertex, vertex_count; // among its mesh's
} GlbPrimitive;

typedef struct {
    GlbRange positions;  // accessors, none of them twice or empty
    GlbRange primitives; // those with triangles, in the document's list of them
    size_t vertex_count;
} GlbMesh;

typedef struct {
    uint32_t view, offset, count;
    int width;
    Scalar type;
    bool is_normalized, is_sparse;
    uint32_t last_mesh;  // that was found to use it
    size_t first_vertex; // among that mesh's
} GlbAccessor;

typedef enum {
    GLB_UNFILTERED,
    GLB_OCTAHEDRAL,
    GLB_QUATERNION,
    GLB_EXPONENTIAL
} GlbFilter;

typedef enum {
    GLB_PACKED_ATTRIBUTES,
    GLB_PACKED_TRIANGLES,
    GLB_PACKED_INDICES
} GlbPacking;

typedef struct {
    Slice bytes; // `at` is NULL if they are not in this file
    uint32_t stride;
    uint32_t packed_count; // of items, while they are packed by EXT_meshopt_compression; otherwise 0
    GlbFilter filter;
    GlbPacking packing;
} GlbView;

typedef struct {
    Context *context;
    GlbNode *nodes;
    GlbMesh *meshes;
    GlbAccessor *accessors;
    GlbView *views;
    GlbPrimitive *primitives;
    uint32_t node_count, mesh_count, accessor_count, view_count, primitive_count, link_count;
    uint32_t *links;      // the lists of nodes and of accessors, one after another
    GlbRange roots;       // the scene's nodes, which form trees
    size_t unpacked_size; // of all the packed views
} GlbDocument;

// All is in the arena, and every index in it is valid or GLB_NONE. A failure's message continues the sentence
// "The file ...".
bool glb_document_read(GlbDocument *document, Context *context, Slice file);

#define glb_fail(document, fault) context_fail((document)->context, STATUS_INVALID, "is a GLB file %s", fault)

// Scales, then turns by a quaternion, then moves.
GlbMatrix glb_matrix_of(const double translation[3], const double rotation[4], const double scale[3]);
