#include "engine/hull/model.h"

#define SOLID_COLOR 0x6fa3cfffU

bool hull_is_solid(const Result *result) {
    return ((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION] == 3;
}

// The back is fanned from another vertex than the front, so that no edge has more than two triangles.
static void add_both_sides(const Result *result, uint32_t *triangles) {
    const uint32_t *fan = result_data(result, "faces");
    size_t count = result_rows(result, "vertices") - 2;
    bool has_fan = result_rows(result, "faces") > 0;
    uint32_t *front = triangles, *back = triangles + 3 * count;
    for (size_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            front[3 * i + corner] = has_fan ? fan[3 * i + corner] : corner ? (uint32_t)(i + corner) : 0;
    for (size_t i = 0; i < count; i++) {
        back[3 * i] = front[1];
        back[3 * i + 1] = i + 1 < count ? front[3 * (i + 1) + 2] : 0;
        back[3 * i + 2] = front[3 * i + 2];
    }
}

ScenePart hull_surface(Context *context, const Result *result) {
    Points vertices = hull_vertices(result);
    Mesh mesh = {.triangles = (uint32_t *)result_data(result, "faces"),
                 .vertex_count = vertices.count,
                 .triangle_count = 2 * vertices.count - 4};
    ScenePart part = {"hull", mesh, material_plain(SOLID_COLOR), .exact_positions = vertices.coordinates};
    if (!scene_check_size(context, mesh.triangle_count) || hull_is_solid(result))
        return part;
    Point3 *positions = CONTEXT_NEW_HOST(context, Point3, vertices.count);
    part.mesh.triangles = CONTEXT_NEW_HOST(context, uint32_t, 3 * (size_t)mesh.triangle_count);
    if (!context_ok(context))
        return part;
    for (uint32_t i = 0; i < vertices.count; i++)
        positions[i] = point_at(&vertices, i);
    add_both_sides(result, part.mesh.triangles);
    part.exact_positions = &positions->x;
    return part;
}

static void stand_map_up(Context *context, ScenePart *part) {
    Point3 *turned = CONTEXT_NEW_HOST(context, Point3, part->mesh.vertex_count);
    for (size_t i = 0; turned && i < part->mesh.vertex_count; i++) {
        const double *point = part->exact_positions + 3 * i;
        turned[i] = (Point3){point[0], point[2], 0 - point[1]};
    }
    part->exact_positions = (const double *)turned;
}

Scene hull_scene(Context *context, const Result *result, bool is_of_map) {
    ScenePart surface = hull_surface(context, result);
    if (is_of_map)
        stand_map_up(context, &surface);
    Scene scene = {.decimals = -1};
    scene_add(context, &scene, &surface);
    return scene;
}

// A writer may also need the positions as floats.
size_t hull_scene_memory(const Result *result) {
    size_t both_sides = hull_is_solid(result) ? 0 : sizeof(Point3) + 6 * sizeof(uint32_t);
    return (sizeof(Point3) + sizeof(Vec3) + both_sides) * result_rows(result, "vertices");
}
