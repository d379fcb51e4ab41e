#include "engine/hull/model.h"

#include "engine/draw/palette.h"

#define SOLID_COLOR 0x6fa3cfffU
#define BYTES_FOR_AN_OBJECT 4096 // its name, its part and what a writer notes of it

bool hull_is_solid(const Result *result) {
    return ((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION] == 3;
}

// The back is fanned from another vertex than the front, so that no edge has more than two triangles.
static void add_both_sides(const Hull *hull, uint32_t *triangles) {
    size_t count = hull->vertices.count - 2;
    uint32_t *front = triangles, *back = triangles + 3 * count;
    for (size_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            front[3 * i + corner] = hull->face_count ? hull->faces[3 * i + corner]
                                    : corner         ? (uint32_t)(i + corner)
                                                     : 0;
    for (size_t i = 0; i < count; i++) {
        back[3 * i] = front[1];
        back[3 * i + 1] = i + 1 < count ? front[3 * (i + 1) + 2] : 0;
        back[3 * i + 2] = front[3 * i + 2];
    }
}

static uint32_t triangles_of(const Hull *hull) {
    return hull->affine_dimension < 2 ? 0 : 2 * hull->vertices.count - 4;
}

static void append_surface(const Hull *hull, Point3 *positions, Mesh *mesh) {
    uint32_t *triangles = mesh->triangles + 3 * (size_t)mesh->triangle_count;
    size_t corners = 3 * (size_t)triangles_of(hull);
    if (hull->affine_dimension == 3)
        memcpy(triangles, hull->faces, corners * sizeof *triangles);
    else
        add_both_sides(hull, triangles);
    for (size_t i = 0; i < corners; i++)
        triangles[i] += mesh->vertex_count;
    for (uint32_t i = 0; i < hull->vertices.count; i++)
        positions[mesh->vertex_count++] = point_at(&hull->vertices, i);
    mesh->triangle_count += triangles_of(hull);
}

// The hulls of the groups from `first` up to `end`, as one mesh.
static ScenePart surface_of_groups(Context *context, const Result *result, size_t first, size_t end) {
    ScenePart part = {"hull", .material = material_plain(SOLID_COLOR)};
    size_t vertices = 0, triangles = 0;
    for (size_t group = first; group < end; group++) {
        Hull hull = hull_of_group(result, group);
        vertices += hull.vertices.count;
        triangles += triangles_of(&hull);
    }
    if (!scene_check_size(context, triangles))
        return part;
    Hull only = hull_of_group(result, first);
    if (end == first + 1 && only.affine_dimension == 3) {
        part.mesh = (Mesh){.triangles = (uint32_t *)only.faces,
                           .vertex_count = only.vertices.count,
                           .triangle_count = only.face_count};
        part.exact_positions = only.vertices.coordinates;
        return part;
    }
    Point3 *positions = CONTEXT_NEW_HOST(context, Point3, vertices);
    part.mesh.triangles = CONTEXT_NEW_HOST(context, uint32_t, 3 * triangles);
    part.exact_positions = (const double *)positions;
    for (size_t group = first; group < end && context->status == STATUS_OK; group++) {
        Hull hull = hull_of_group(result, group);
        if (triangles_of(&hull) > 0)
            append_surface(&hull, positions, &part.mesh);
    }
    return part;
}

ScenePart hull_surface(Context *context, const Result *result) {
    return surface_of_groups(context, result, 0, hull_count(result));
}

static void stand_map_up(Context *context, ScenePart *part) {
    Point3 *turned = CONTEXT_NEW_HOST(context, Point3, part->mesh.vertex_count);
    for (size_t i = 0; turned && i < part->mesh.vertex_count; i++) {
        const double *point = part->exact_positions + 3 * i;
        turned[i] = (Point3){point[0], point[2], 0 - point[1]}; // a plain minus would turn 0 into -0
    }
    part->exact_positions = (const double *)turned;
}

Scene hull_scene(Context *context, const Result *result, const char *const *names, HullAxes axes) {
    Scene scene = {.decimals = -1, .is_upright = axes == HULL_UPRIGHT};
    for (size_t group = 0; group < (names ? hull_count(result) : 1); group++) {
        ScenePart surface =
            names ? surface_of_groups(context, result, group, group + 1) : hull_surface(context, result);
        if (names) {
            surface.name = names[group];
            surface.material.color = palette_color(group);
        }
        if (axes == HULL_OF_MAP)
            stand_map_up(context, &surface);
        scene_add(context, &scene, &surface);
    }
    return scene;
}

// A writer may also need the positions as floats.
size_t hull_scene_memory(const Result *result) {
    size_t hulls = hull_count(result);
    size_t copy = hull_is_solid(result) && hulls == 1 ? 0 : sizeof(Point3) + 6 * sizeof(uint32_t);
    return (sizeof(Point3) + sizeof(Vec3) + copy) * result_rows(result, "vertices") +
           MIN(hulls, HULL_MAX_NAMED) * BYTES_FOR_AN_OBJECT;
}
