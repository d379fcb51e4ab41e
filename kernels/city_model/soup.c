#include "kernels/city_model/soup.h"

KERNEL(soup_add_mesh, SoupMeshArgs) {
    SoupVertex corners[3];
    for (size_t at = 0; at < 3; at++) {
        uint32_t vertex = a->mesh.triangles[3 * (size_t)i + at];
        corners[at] = soup_vertex(a->mesh.positions[vertex], vec3(0, 0, 0), 0, 0,
                                  a->mesh.colors ? a->mesh.colors[vertex] : 0);
    }
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (a->is_whole)
        soup_store(&cursor, a->sheet, &corners[0], &corners[1], &corners[2]);
    else
        soup_triangle(&cursor, a->sheet, &corners[0], &corners[1], &corners[2]);
    soup_end(&cursor, i);
}
