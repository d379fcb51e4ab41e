// Sorts a soup's triangles into sheets, and welds the equal corners of each into the vertices of a mesh.
#pragma once

#include "kernels/city_model/soup.h"

typedef struct {
    uint32_t triangle, vertex;
} SheetStart;

// A corner's number counts the triangles in their sorted order.
typedef struct {
    Soup soup;
    uint32_t triangle_count;
    uint32_t *order; // the triangles, by sheet
    // A hash table, with the lowest corner of each set of equal ones. That is the same in any order of
    // arrival.
    uint32_t *table, table_size;
    uint32_t *firsts; // for each corner: its slot in the table, and then that lowest corner
    // For each corner, and one more: 1 if it is such a lowest, and after a scan the number of its vertex.
    uint32_t *vertices;
    SheetStart *starts; // for each sheet, and one more
    // The sheet that is being copied out.
    SheetStart start;
    float uv_scale;
    Mesh mesh;
} SoupWeldArgs;

KERNEL_DECLARE(soup_number_triangles, SoupWeldArgs); // for each triangle
KERNEL_DECLARE(soup_hash_corners, SoupWeldArgs);     // for each corner, like the next
KERNEL_DECLARE(soup_find_firsts, SoupWeldArgs);
KERNEL_DECLARE(soup_find_sheets, SoupWeldArgs); // for each of `starts`
KERNEL_DECLARE(soup_copy_sheet, SoupWeldArgs);  // for each corner of the sheet
