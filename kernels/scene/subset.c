#include "kernels/scene/subset.h"

KERNEL(subset_copy_vertices, SubsetArgs) {
    uint32_t vertex = a->kept[i];
    a->new_numbers[vertex] = i;
    a->subset.positions[i] = a->whole.positions[vertex];
    if (a->whole.colors)
        a->subset.colors[i] = a->whole.colors[vertex];
}

KERNEL(subset_mark_triangles, SubsetArgs) {
    a->keeps_triangle[i] = a->keeps_vertex[a->whole.triangles[3 * (size_t)i]];
}

KERNEL(subset_copy_triangles, SubsetArgs) {
    const uint32_t *corners = &a->whole.triangles[3 * (size_t)a->kept[i]];
    for (int corner = 0; corner < 3; corner++)
        a->subset.triangles[3 * (size_t)i + corner] = a->new_numbers[corners[corner]];
}
