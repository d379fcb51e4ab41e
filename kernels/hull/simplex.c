#include "kernels/hull/simplex.h"

KERNEL(simplex_extend, SimplexArgs) {
    uint32_t index = point_sample(i, a->stride);
    double gain = simplex_gain(&a->points, a->corners, a->known, point_at(&a->points, index));
    if (gain >= 0)
        raise_u64(a->best, point_key(index, gain));
}

KERNEL_FN uint32_t edge_between(const Face *faces, uint32_t from, uint32_t to) {
    uint32_t edge = 0;
    while (edge % 4 == 3 || edge_start(faces, edge) != from || edge_start(faces, edge_next(edge)) != to)
        edge++;
    return edge;
}

// Each corner comes first in one face, as surface_locate expects.
KERNEL_HEAVY(tetrahedra_make, TetrahedronArgs) {
    const int outward[4][3] = {{0, 2, 1}, {1, 2, 3}, {2, 0, 3}, {3, 0, 1}};
    const uint32_t *corners = a->corners + 4 * (size_t)i;
    const Point3 *at = a->surface.points;
    bool is_mirrored = height_above(at[corners[0]], at[corners[1]], at[corners[2]], at[corners[3]]) < 0;
    Face *faces = a->surface.faces + 4 * (size_t)i;
    for (int k = 0; k < 4; k++) {
        const int *order = outward[k];
        Face face = {
            {corners[order[0]], corners[order[is_mirrored ? 2 : 1]], corners[order[is_mirrored ? 1 : 2]]},
            {0, 0, 0},
            0,
            {0},
            0,
            POINT_NONE};
        faces[k] = face;
        a->surface.lowest[corners[k]] = corners[k];
    }
    for (int k = 0; k < 4; k++)
        for (int side = 0; side < 3; side++)
            faces[k].twins[side] =
                16 * i + edge_between(faces, faces[k].corners[(side + 1) % 3], faces[k].corners[side]);
}
