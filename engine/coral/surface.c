// Marching cubes (Lorensen and Cline 1987). The table of cases is derived rather than listed: the
// contour on each face of a cell depends on that face alone and parts diagonal corners, so neighbouring
// cells always agree, and the body holds together exactly where its voxels share faces.
//
// Corner c of a cell has x, y and z in bits 0, 1 and 2. An edge is 4 times its lower corner plus its axis.
#include "engine/coral/surface.h"

#include "kernels/primitives.h"

#include <assert.h>

enum {
    EDGE_CODES = 32,
    MOST_TRIANGLES = 5,
    PADDED = BLOCK_SIDE + 1,
    OUTSIDE = -60,
};

// Keeps vertices apart even as 32-bit floats, since readers of STL join those that coincide.
#define CORNER_MARGIN 0.04

typedef struct {
    uint8_t count, edges[3 * MOST_TRIANGLES];
} Case;

static int edge_between(int a, int b) {
    return 4 * (a & b) + ((a ^ b) >> 1);
}

static bool edges_share_face(int a, int b) {
    for (int axis = 0; axis < 3; axis++)
        if (axis != a % 4 && axis != b % 4 && ((a / 4 ^ b / 4) >> axis & 1) == 0)
            return true;
    return false;
}

// Splits a loop from `first` to `last` with no diagonal in a face of the cell, where the next cell
// might draw the same one.
static bool split_loop(Case *out, const uint8_t *loop, int first, int last) {
    if (last - first < 2)
        return true;
    for (int apex = first + 1; apex < last; apex++) {
        if ((apex - first > 1 && edges_share_face(loop[first], loop[apex])) ||
            (last - apex > 1 && edges_share_face(loop[apex], loop[last])))
            continue;
        uint8_t before = out->count++;
        memcpy(&out->edges[3 * before], (uint8_t[]){loop[first], loop[apex], loop[last]}, 3);
        if (split_loop(out, loop, first, apex) && split_loop(out, loop, apex, last))
            return true;
        out->count = before;
    }
    return false;
}

// Going round a face counter-clockwise, the contour joins each edge that enters the body to the one
// that next leaves it.
static void trace_face(int inside, int axis, int side, int8_t next[EDGE_CODES]) {
    int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3, base = side << axis;
    const int ring[4] = {base, base | u, base | u | v, base | v};
    for (int enter = 0; enter < 4; enter++) {
        if ((inside >> ring[enter] & 1) || !(inside >> ring[(enter + 1) % 4] & 1))
            continue;
        int leave = enter + 1;
        while (inside >> ring[(leave + 1) % 4] & 1)
            leave++;
        next[edge_between(ring[enter], ring[(enter + 1) % 4])] =
            (int8_t)edge_between(ring[leave % 4], ring[(leave + 1) % 4]);
    }
}

static Case make_case(int inside) {
    int8_t next[EDGE_CODES];
    memset(next, -1, sizeof next);
    for (int face = 0; face < 6; face++)
        trace_face(inside, face / 2, face % 2, next);
    Case out = {0};
    for (int start = 0; start < EDGE_CODES; start++) {
        uint8_t loop[12];
        int length = 0;
        for (int edge = start; next[edge] >= 0; next[loop[length++]] = -1) {
            loop[length] = (uint8_t)edge;
            edge = (uint8_t)next[edge];
        }
        bool is_split = split_loop(&out, loop, 0, length - 1);
        assert(is_split);
        (void)is_split;
    }
    return out;
}

// A voxel owns the edges that run from it towards plus. Its mark has a bit for each that the surface
// crosses, under the number of the first such vertex within the block.
typedef struct {
    const Volume *volume;
    const CoralShape *shape;
    Case cases[256];
    uint32_t *first_vertex, *first_triangle; // of each block
    Surface surface;
} Marcher;

// A block with the first layer of the blocks after it.
typedef struct {
    int8_t depth[PADDED][PADDED][PADDED];
    uint16_t inside[PADDED][PADDED]; // a bit for each x
} Window;

static inline const VolumeBlock *block_holding(const Volume *volume, const VolumeBlock *block, int x, int y,
                                               int z) {
    int32_t index = block->after[x >> 3 | (y >> 3) << 1 | (z >> 3) << 2];
    return index == NO_BLOCK ? NULL : &volume->blocks[index];
}

static inline int voxel_at(int x, int y, int z) {
    return (z & 7) << 6 | (y & 7) << 3 | (x & 7);
}

static void open_window(const Volume *volume, const VolumeBlock *block, Window *window) {
    memset(window->depth, OUTSIDE, sizeof window->depth);
    for (int z = 0; z < PADDED; z++) {
        for (int y = 0; y < PADDED; y++) {
            const VolumeBlock *near = block_holding(volume, block, 0, y, z);
            const VolumeBlock *far = block_holding(volume, block, BLOCK_SIDE, y, z);
            int8_t *row = window->depth[z][y];
            if (near)
                memcpy(row, &near->depth[voxel_at(0, y, z)], BLOCK_SIDE);
            if (far)
                row[BLOCK_SIDE] = far->depth[voxel_at(0, y, z)];
            unsigned inside = 0;
#pragma GCC unroll 9
            for (int x = 0; x < PADDED; x++)
                inside |= (unsigned)(row[x] > 0) << x;
            window->inside[z][y] = (uint16_t)inside;
        }
    }
}

// A bit for each cell of a row that the surface passes through.
static unsigned crossed_cells(const Window *window, int y, int z) {
    const uint16_t *near = &window->inside[z][y], *far = &window->inside[z + 1][y];
    unsigned any = near[0] | near[1] | far[0] | far[1], all = near[0] & near[1] & far[0] & far[1];
    return (any | any >> 1) & ~(all & all >> 1) & 255;
}

static int corners_inside(const Window *window, int x, int y, int z) {
    const uint16_t *near = &window->inside[z][y], *far = &window->inside[z + 1][y];
    return (near[0] >> x & 3) | (near[1] >> x & 3) << 2 | (far[0] >> x & 3) << 4 | (far[1] >> x & 3) << 6;
}

static int count_axes(int axes) {
    return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1);
}

static void count_block(void *state, size_t i, int thread) {
    const Marcher *marcher = state;
    VolumeBlock *block = &marcher->volume->blocks[i];
    Window window;
    open_window(marcher->volume, block, &window);
    uint32_t vertices = 0, triangles = 0;
    for (int row = 0; row < BLOCK_SIDE * BLOCK_SIDE; row++) {
        int y = row % BLOCK_SIDE, z = row / BLOCK_SIDE;
        for (unsigned cells = crossed_cells(&window, y, z); cells; cells &= cells - 1) {
            int x = __builtin_ctz(cells), inside = corners_inside(&window, x, y, z);
            int unlike = inside & 1 ? ~inside : inside, axes = (unlike >> 1 & 3) | (unlike >> 2 & 4);
            block->marks[voxel_at(x, y, z)] = (uint16_t)(vertices << 3 | axes);
            vertices += count_axes(axes);
            triangles += marcher->cases[inside].count;
        }
    }
    marcher->first_vertex[i] = vertices;
    marcher->first_triangle[i] = triangles;
}

static uint32_t vertex_on_edge(const Marcher *marcher, const VolumeBlock *block, const int cell[3],
                               int edge) {
    int x = cell[0] + (edge >> 2 & 1), y = cell[1] + (edge >> 3 & 1), z = cell[2] + (edge >> 4);
    const VolumeBlock *owner = block_holding(marcher->volume, block, x, y, z);
    int mark = owner->marks[voxel_at(x, y, z)];
    return marcher->first_vertex[owner - marcher->volume->blocks] + (mark >> 3) +
           count_axes(mark & ((1 << edge % 4) - 1));
}

static void place_vertex(const Marcher *marcher, const VolumeBlock *block, const Window *window,
                         const int cell[3], int axis) {
    const Volume *volume = marcher->volume;
    const int end[3] = {cell[0] + (axis == 0), cell[1] + (axis == 1), cell[2] + (axis == 2)};
    double from = window->depth[cell[2]][cell[1]][cell[0]] - 0.5,
           to = window->depth[end[2]][end[1]][end[0]] - 0.5;
    double at[3] = {block->place.x * BLOCK_SIDE + cell[0], block->place.y * BLOCK_SIDE + cell[1],
                    block->place.z * BLOCK_SIDE + cell[2]};
    double share = from / (from - to);
    at[axis] += volume->has_floor && at[1] < 0 ? 0.5 : CLAMP(share, CORNER_MARGIN, 1 - CORNER_MARGIN);

    size_t vertex = vertex_on_edge(marcher, block, cell, axis);
    double *position = &marcher->surface.positions[3 * vertex];
    for (int i = 0; i < 3; i++)
        position[i] = volume->origin[i] + at[i] / volume->resolution;
    const int *inner = from > 0 ? cell : end;
    uint8_t tint = block_holding(volume, block, inner[0], inner[1], inner[2])
                       ->tint[voxel_at(inner[0], inner[1], inner[2])];
    skeleton_color(marcher->shape, position, (float)tint / 255, &marcher->surface.colors[3 * vertex]);
}

static void march_block(void *state, size_t i, int thread) {
    const Marcher *marcher = state;
    const VolumeBlock *block = &marcher->volume->blocks[i];
    Window window;
    open_window(marcher->volume, block, &window);
    uint32_t *corners = &marcher->surface.triangles[3 * (size_t)marcher->first_triangle[i]];
    for (int row = 0; row < BLOCK_SIDE * BLOCK_SIDE; row++) {
        int y = row % BLOCK_SIDE, z = row / BLOCK_SIDE;
        for (unsigned cells = crossed_cells(&window, y, z); cells; cells &= cells - 1) {
            const int cell[3] = {__builtin_ctz(cells), y, z};
            for (unsigned axes = block->marks[voxel_at(cell[0], y, z)] & 7; axes; axes &= axes - 1)
                place_vertex(marcher, block, &window, cell, __builtin_ctz(axes));
            const Case *found = &marcher->cases[corners_inside(&window, cell[0], y, z)];
            for (int corner = 0; corner < 3 * found->count; corner++)
                *corners++ = vertex_on_edge(marcher, block, cell, found->edges[corner]);
        }
    }
}

Surface surface_make(Context *context, const Volume *volume, const CoralShape *shape) {
    Marcher marcher = {.volume = volume, .shape = shape};
    for (int inside = 0; inside < 256; inside++)
        marcher.cases[inside] = make_case(inside);
    marcher.first_vertex = CONTEXT_NEW_HOST(context, uint32_t, volume->block_count);
    marcher.first_triangle = CONTEXT_NEW_HOST(context, uint32_t, volume->block_count);
    context_parallel(context, volume->block_count, count_block, &marcher);
    Surface *surface = &marcher.surface;
    surface->vertex_count = primitive_scan(context, marcher.first_vertex, volume->block_count);
    surface->triangle_count = primitive_scan(context, marcher.first_triangle, volume->block_count);
    mesh_check_size(context, surface->triangle_count);
    surface->positions = CONTEXT_NEW_HOST(context, double, 3 * (size_t)surface->vertex_count);
    surface->colors = CONTEXT_NEW_HOST(context, uint8_t, 3 * (size_t)surface->vertex_count);
    surface->triangles = CONTEXT_NEW_HOST(context, uint32_t, 3 * (size_t)surface->triangle_count);
    context_parallel(context, volume->block_count, march_block, &marcher);
    return context_ok(context) ? *surface : (Surface){0};
}

// Twice the triangle's area, along its normal.
static void area_vector(const Surface *surface, const uint32_t *corners, double area[3]) {
    const double *a = &surface->positions[3 * (size_t)corners[0]],
                 *b = &surface->positions[3 * (size_t)corners[1]];
    const double *c = &surface->positions[3 * (size_t)corners[2]];
    area[0] = (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1]);
    area[1] = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
    area[2] = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static uint32_t find_shell(uint32_t *shells, uint32_t vertex) {
    while (shells[vertex] != vertex)
        vertex = shells[vertex] = shells[shells[vertex]];
    return vertex;
}

// Names each vertex's shell by its lowest vertex.
static void label_shells(const Surface *surface, uint32_t *shells) {
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++)
        shells[vertex] = vertex;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        uint32_t a = find_shell(shells, surface->triangles[3 * i]),
                 b = find_shell(shells, surface->triangles[3 * i + 1]);
        uint32_t c = find_shell(shells, surface->triangles[3 * i + 2]);
        shells[a] = shells[b] = shells[c] = MIN(a, MIN(b, c));
    }
    for (uint32_t vertex = 0; vertex < surface->vertex_count; vertex++)
        shells[vertex] = shells[shells[vertex]];
}

// `places` holds each vertex's new index, or UINT32_MAX to drop it with its triangles.
static void drop_triangles(Surface *surface, const uint32_t *places) {
    size_t kept = 0;
    for (size_t corner = 0; corner < 3 * (size_t)surface->triangle_count; corner++)
        if (places[surface->triangles[corner]] != UINT32_MAX)
            surface->triangles[kept++] = places[surface->triangles[corner]];
    surface->triangle_count = (uint32_t)(kept / 3);
}

// The shell of a hollow faces inward, so the volume that it bounds is negative.
void surface_fill_hollows(Context *context, Surface *surface) {
    uint32_t *shells = CONTEXT_NEW_HOST(context, uint32_t, surface->vertex_count);
    double *volumes = CONTEXT_NEW_ZEROED(context, double, surface->vertex_count);
    if (!context_ok(context))
        return;
    label_shells(surface, shells);
    for (size_t i = 0; i < surface->triangle_count; i++) {
        size_t vertex = surface->triangles[3 * i], shell = shells[vertex];
        double area[3];
        area_vector(surface, &surface->triangles[3 * i], area);
        for (int axis = 0; axis < 3; axis++)
            volumes[shell] +=
                area[axis] * (surface->positions[3 * vertex + axis] - surface->positions[3 * shell + axis]);
    }
    size_t kept = 0;
    for (size_t vertex = 0; vertex < surface->vertex_count; vertex++) {
        bool stays = volumes[shells[vertex]] > 0;
        memmove(&surface->positions[3 * kept], &surface->positions[3 * vertex], 3 * sizeof(double));
        memmove(&surface->colors[3 * kept], &surface->colors[3 * vertex], 3);
        shells[vertex] = stays ? (uint32_t)kept++ : UINT32_MAX;
    }
    surface->vertex_count = (uint32_t)kept;
    drop_triangles(surface, shells);
    context_free(context, shells);
    context_free(context, volumes);
}

typedef struct {
    Surface *surface;
    uint32_t share; // of the vertices, for each thread
} Normals;

// Every thread reads all the triangles and sums for its own vertices, so that the order of each sum is
// the same for any number of threads.
static void find_share_of_normals(void *state, size_t index, int thread) {
    const Normals *job = state;
    const Surface *surface = job->surface;
    uint32_t first = MIN((uint32_t)index * job->share, surface->vertex_count);
    uint32_t count = MIN(job->share, surface->vertex_count - first);
    float *normals = &surface->normals[3 * (size_t)first];
    memset(normals, 0, 3 * sizeof(float) * count);
    for (size_t i = 0; i < surface->triangle_count; i++) {
        const uint32_t *corners = &surface->triangles[3 * i];
        if (MIN(corners[0] - first, MIN(corners[1] - first, corners[2] - first)) >= count)
            continue;
        double area[3];
        area_vector(surface, corners, area);
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3 && corners[corner] - first < count; axis++)
                surface->normals[3 * (size_t)corners[corner] + axis] += (float)area[axis];
    }
    for (float *normal = normals; normal < normals + 3 * (size_t)count; normal += 3) {
        float length = sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = length > 0 ? normal[axis] / length : (float)(axis == 1);
    }
}

void surface_find_normals(Context *context, Surface *surface) {
    surface->normals = CONTEXT_NEW_HOST(context, float, 3 * (size_t)surface->vertex_count);
    uint32_t threads = (uint32_t)context->threads;
    context_parallel(context, threads, find_share_of_normals,
                     &(Normals){surface, surface->vertex_count / threads + 1});
}
