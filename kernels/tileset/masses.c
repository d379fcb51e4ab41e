#include "kernels/tileset/masses.h"

#include "kernels/city_model/buildings.h"

#define MASS_FOOTING 1.0 // metres below the lowest corner

// The side of a square that is as large as a building's mean wall.
KERNEL_FN double building_bulk(const double *corners, uint32_t count, double height) {
    double outline = 0;
    for (size_t at = 0, before = count - 1; at < count; before = at++) {
        double east = corners[2 * at] - corners[2 * before],
               north = corners[2 * at + 1] - corners[2 * before + 1];
        outline += sqrt(east * east + north * north);
    }
    return sqrt(height * outline / 4);
}

KERNEL_FN bool is_built(const MassArgs *a, uint32_t building) {
    uint32_t count;
    const double *corners = polygon_corners(&a->city.buildings, building, &count);
    return count >= 3 && extent_holds(a->window, corners[0], corners[1]) &&
           building_bulk(corners, count, a->city.building_heights[building]) >= a->least_bulk;
}

// Each corner has four vertices for a wall, and one for the roof.
KERNEL(tile_count_masses, MassArgs) {
    uint32_t count;
    polygon_corners(&a->city.buildings, i, &count);
    MeshSize whole = {5 * count, 3 * count - 2}, nothing = {0, 0};
    runs_set_size(&a->runs, i, is_built(a, i) ? whole : nothing);
}

typedef struct {
    MeshCursor cursor;
    uint32_t id;
    Color color;
    Vec3 normal;
} MassPen;

KERNEL_FN uint32_t mass_vertex(MassPen *pen, const double *corner, double height) {
    uint32_t vertex = cursor_vertex(&pen->cursor, model_point(corner[0], corner[1], height), pen->color);
    pen->cursor.mesh->normals[vertex] = pen->normal;
    pen->cursor.mesh->ids[vertex] = pen->id;
    return vertex;
}

KERNEL_FN void mass_wall(MassPen *pen, const double *from, const double *to, double low, double high) {
    pen->normal = vec3_unit(model_point(to[1] - from[1], from[0] - to[0], 0), vec3(0, 1, 0));
    uint32_t first = mass_vertex(pen, from, high);
    mass_vertex(pen, from, low);
    mass_vertex(pen, to, low);
    mass_vertex(pen, to, high);
    cursor_quad(&pen->cursor, first, first + 1, first + 2, first + 3);
}

KERNEL_WITH_GRAIN(tile_build_masses, MassArgs, 256) {
    if (!is_built(a, i))
        return;
    uint32_t count;
    const double *corners = polygon_corners(&a->city.buildings, i, &count);
    double low = INFINITY, high = -INFINITY, height = a->city.building_heights[i];
    for (size_t at = 0; at < count; at++) {
        double ground = terrain_height(&a->terrain, corners[2 * at], corners[2 * at + 1]);
        low = MIN(low, ground - MASS_FOOTING);
        high = MAX(high, ground + height);
    }
    Color wall, roof;
    building_colors(city_building_use(&a->city, i), corners, height, &wall, &roof);
    MassPen pen = {cursor_at_run(&a->mesh, &a->runs, i),
                   a->building_ids[i],
                   building_shaded(wall, MASS_SHADE),
                   {0, 0, 0}};
    for (size_t at = 0; at < count; at++)
        mass_wall(&pen, corners + 2 * at, corners + 2 * ((at + 1) % count), low, high);
    pen.color = building_shaded(roof, MASS_SHADE);
    pen.normal = vec3(0, 1, 0);
    for (uint32_t at = 0; at < count; at++) {
        uint32_t own = mass_vertex(&pen, corners + 2 * (size_t)at, high);
        if (at >= 2)
            cursor_triangle(&pen.cursor, own - at, own - 1, own);
    }
}
