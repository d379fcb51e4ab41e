#include "kernels/city_model/texture.h"

KERNEL(texture_color_land, LandColorArgs) {
    uint32_t row = i / (uint32_t)a->squares.columns, column = i % (uint32_t)a->squares.columns;
    double side = a->squares.side * a->viewport.pixel;
    a->colors[i] = terrain_land_color(
        &a->city,
        vec((float)(a->viewport.left + (column + 0.5) * side), (float)(a->viewport.top - (row + 0.5) * side)),
        side);
}

KERNEL(texture_drape, DrapeArgs) {
    const Terrain *terrain = &a->terrain;
    const double place[2] = {a->mesh.positions[i].x, -a->mesh.positions[i].z};
    PixelPoint texel = viewport_to_pixels(&a->viewport, place);
    a->mesh.uvs[i].u = (float)(texel.x / a->viewport.width);
    a->mesh.uvs[i].v = (float)(texel.y / a->viewport.height);

    double x = place[0], y = place[1], across = terrain->step_x, up = terrain->step_y;
    double east = terrain_height(terrain, x + across, y) - terrain_height(terrain, x - across, y);
    double north = terrain_height(terrain, x, y + up) - terrain_height(terrain, x, y - up);
    a->mesh.normals[i] = vec3_unit(model_point(-east / across, -north / up, 2), vec3(0, 1, 0));
}
