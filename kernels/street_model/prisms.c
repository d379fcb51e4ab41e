// Buildings as plain prisms, for collisions.
#include "kernels/street_model/sheets.h"

#define PRISM_FOOTING 1.0F // metres below the lowest ground

KERNEL_FN SoupVertex prism_vertex(const double *corner, float height) {
    return soup_vertex(model_point(corner[0], corner[1], height), vec3(0, 0, 0), 0, 0, 0);
}

KERNEL_FN void add_prism(const StreetWorld *world, SoupCursor *cursor, const double *corners, uint32_t count,
                         float height) {
    float low = INFINITY, high = -INFINITY;
    for (size_t at = 0; at < count; at++) {
        float ground = world_height(world, corners[2 * at], corners[2 * at + 1]);
        low = MIN(low, ground - PRISM_FOOTING);
        high = MAX(high, ground + height);
    }
    SoupVertex first = prism_vertex(corners, high);
    for (size_t at = 0; at < count; at++) {
        const double *own = corners + 2 * at, *next = corners + 2 * ((at + 1) % count);
        const SoupVertex wall[4] = {prism_vertex(own, low), prism_vertex(next, low), prism_vertex(next, high),
                                    prism_vertex(own, high)};
        soup_store(cursor, 0, &wall[0], &wall[1], &wall[2]);
        soup_store(cursor, 0, &wall[0], &wall[2], &wall[3]);
        if (at > 0 && at + 1 < count)
            soup_store(cursor, 0, &first, &wall[3], &wall[2]);
    }
}

KERNEL_HEAVY(street_mesh_prisms, SheetArgs) {
    uint32_t count;
    const double *corners = polygon_corners(&a->world.city.buildings, i, &count);
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (world_holds(&a->world, corners[0], corners[1]))
        add_prism(&a->world, &cursor, corners, count, (float)a->world.city.building_heights[i]);
    soup_end(&cursor, i);
}
