#include "kernels/coral_model/marching.h"

// Keeps vertices apart even as 32-bit floats, since readers of STL join those that coincide.
#define CORNER_MARGIN 0.04F
#define LINK_DEPTH (DEPTH_SCALE / 4) // of a voxel that is inside only because a link passes there
#define CROSSING_ORIGIN (1 << 28)    // in voxels; makes every x positive
#define SLICE_GRAIN 256

// For each corner of a cell, the cells of a slice that have that corner inside the body.
typedef struct {
    uint64_t inside[8];
} SliceCorners;

KERNEL_FN uint64_t shift_along_x(uint64_t own, uint64_t next) {
    return (own & ~SLICE_FIRST_COLUMN) >> 1 | (next & SLICE_FIRST_COLUMN) << 7;
}

KERNEL_FN uint64_t shift_along_y(uint64_t own, uint64_t next) {
    return own >> 8 | next << 56;
}

// Fills in the four corners that lie in the plane `z`, which may be the first of the next brick.
KERNEL_FN void read_plane(const Volume *volume, uint32_t brick, int z, uint64_t *corners) {
    const uint32_t *after = &volume->neighbours[brick].after[z < BRICK_SIDE ? 0 : 4];
    uint64_t slices[4];
    for (int corner = 0; corner < 4; corner++)
        slices[corner] = volume_slice(volume->inside, after[corner], z % BRICK_SIDE);
    corners[0] = slices[0];
    corners[1] = shift_along_x(slices[0], slices[1]);
    corners[2] = shift_along_y(slices[0], slices[2]);
    corners[3] = shift_along_y(corners[1], shift_along_x(slices[2], slices[3]));
}

// Returns the cells that the surface passes through.
KERNEL_FN uint64_t read_corners(const Volume *volume, uint32_t slice, SliceCorners *corners) {
    read_plane(volume, slice / BRICK_SIDE, slice % BRICK_SIDE, &corners->inside[0]);
    read_plane(volume, slice / BRICK_SIDE, slice % BRICK_SIDE + 1, &corners->inside[4]);
    uint64_t crossed = 0;
    for (int corner = 1; corner < 8; corner++)
        crossed |= corners->inside[corner] ^ corners->inside[0];
    return crossed;
}

// `cells` is not empty.
KERNEL_FN int lowest_cell(uint64_t cells) {
    return (bits_needed(cells & (0 - cells)) - 1) & (SLICE_VOXELS - 1);
}

KERNEL_FN int case_of_cell(const SliceCorners *corners, int cell) {
    const uint64_t *in = corners->inside;
    return (int)((in[0] >> cell & 1) | (in[1] >> cell & 1) << 1 | (in[2] >> cell & 1) << 2 |
                 (in[3] >> cell & 1) << 3 | (in[4] >> cell & 1) << 4 | (in[5] >> cell & 1) << 5 |
                 (in[6] >> cell & 1) << 6 | (in[7] >> cell & 1) << 7);
}

// A bit for each axis along which the surface crosses the edge from corner 0.
KERNEL_FN int crossed_axes(int cube_case) {
    int unlike = cube_case & 1 ? ~cube_case : cube_case;
    return (unlike >> 1 & 3) | (unlike >> 2 & 4);
}

KERNEL_FN int lowest_axis(int axes) {
    return axes & 1 ? 0 : axes & 2 ? 1 : 2;
}

KERNEL_FN int count_axes(int axes) {
    return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1);
}

KERNEL_WITH_GRAIN(marching_count, MarchingArgs, SLICE_GRAIN) {
    SliceCorners corners;
    uint32_t vertices = 0, triangles = 0;
    for (uint64_t cells = read_corners(&a->volume, i, &corners); cells; cells &= cells - 1) {
        int cell = lowest_cell(cells), cube_case = case_of_cell(&corners, cell),
            axes = crossed_axes(cube_case);
        a->marks[i * SLICE_VOXELS + cell] = (uint16_t)(vertices << 3 | axes);
        vertices += count_axes(axes);
        triangles += a->cases[cube_case].count;
    }
    a->first_vertex[i] = vertices;
    a->first_triangle[i] = triangles;
}

// The address of a corner of a brick's cell.
KERNEL_FN uint32_t address_of_corner(const Volume *volume, uint32_t brick, Site cell, int corner) {
    int x = cell.x + (corner & 1), y = cell.y + (corner >> 1 & 1), z = cell.z + (corner >> 2);
    return volume_address(volume->neighbours[brick].after[x >> 3 | (y >> 3) << 1 | (z >> 3) << 2], x, y, z);
}

KERNEL_FN uint32_t vertex_on_edge(const MarchingArgs *a, uint32_t brick, Site cell, int edge) {
    uint32_t owner = address_of_corner(&a->volume, brick, cell, edge >> 2);
    int mark = a->marks[owner];
    return a->first_vertex[owner / SLICE_VOXELS] + (mark >> 3) + count_axes(mark & ((1 << (edge & 3)) - 1));
}

// How far the surface is from the inner of two voxels, as a share of the way to the outer.
KERNEL_FN float share_to_surface(const Volume *volume, uint32_t inner, uint32_t outer) {
    int inner_depth = volume->depths[inner] > 0 ? volume->depths[inner] : LINK_DEPTH;
    int outer_depth = MIN(volume->depths[outer], 0);
    float share = ((float)inner_depth - 0.5F) / (float)(inner_depth - outer_depth);
    return CLAMP(share, CORNER_MARGIN, 1 - CORNER_MARGIN);
}

KERNEL_FN void place_vertex(const MarchingArgs *a, uint32_t vertex, uint32_t brick, Site cell, int axis,
                            bool starts_inside) {
    const Volume *volume = &a->volume;
    uint32_t start = volume_address(brick, cell.x, cell.y, cell.z);
    uint32_t end = address_of_corner(volume, brick, cell, 1 << axis);
    uint32_t inner = starts_inside ? start : end, outer = starts_inside ? end : start;
    Site place = volume->places[brick];
    Site voxel = {place.x * BRICK_SIDE + cell.x, place.y * BRICK_SIDE + cell.y,
                  place.z * BRICK_SIDE + cell.z};
    float share = volume->has_floor && voxel.y < 0 ? 0.5F : share_to_surface(volume, inner, outer);
    float along = starts_inside ? share : 1 - share;
    Vec3 at = vec3((float)voxel.x + (axis == 0 ? along : 0), (float)voxel.y + (axis == 1 ? along : 0),
                   (float)voxel.z + (axis == 2 ? along : 0));
    a->mesh.positions[vertex] = volume_to_lattice(volume, at);
    a->mesh.colors[vertex] = volume->tints[inner];
    if (a->crossings)
        a->crossings[vertex] =
            axis == 0 ? 2 * (uint32_t)(voxel.x + CROSSING_ORIGIN) + starts_inside : UINT32_MAX;
}

KERNEL_WITH_GRAIN(marching_emit, MarchingArgs, SLICE_GRAIN) {
    SliceCorners corners;
    uint32_t brick = i / BRICK_SIDE, vertex = a->first_vertex[i];
    uint32_t *triangles = &a->mesh.triangles[3 * (size_t)a->first_triangle[i]];
    for (uint64_t cells = read_corners(&a->volume, i, &corners); cells; cells &= cells - 1) {
        int number = lowest_cell(cells), cube_case = case_of_cell(&corners, number);
        Site cell = {number & 7, number >> 3, (int32_t)(i % BRICK_SIDE)};
        for (int axes = crossed_axes(cube_case); axes; axes &= axes - 1)
            place_vertex(a, vertex++, brick, cell, lowest_axis(axes), cube_case & 1);
        const CubeCase *found = &a->cases[cube_case];
        for (int corner = 0; corner < 3 * found->count; corner++)
            *triangles++ = vertex_on_edge(a, brick, cell, found->edges[corner]);
    }
}

KERNEL(marching_paint, MarchingArgs) {
    a->mesh.colors[i] = coral_paint_at(a->paint, a->mesh.positions[i], (float)a->mesh.colors[i] / 255);
}
