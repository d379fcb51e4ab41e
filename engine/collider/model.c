#include "engine/collider/model.h"

#include "engine/draw/palette.h"
#include "engine/points/unit_box.h"
#include "engine/render/render.h"

#include <stdio.h>

#define NAME_SIZE 32
#define PALENESS 0.25 // of the parts in every other round of the palette

static Color color_of(size_t part) {
    return color_mix(palette_color(part), 0xffffffffU, part / PALETTE_SIZE % 2 ? 2 * PALENESS : PALENESS / 2);
}

Scene collider_scene(Context *context, const Result *result, ColliderNames names) {
    static const char *const affixes[][2] = {[NAMES_PLAIN] = {"part_", ""},
                                             [NAMES_GODOT] = {"part_", "-convcolonly"},
                                             [NAMES_UNREAL] = {"UCX_mesh_", ""}};
    size_t count = result_rows(result, "volumes");
    char *texts = context_alloc_host(context, count, NAME_SIZE);
    Scene scene = {.decimals = -1};
    for (size_t i = 0; texts && i < count; i++) {
        ColliderPart part = collider_part(result, i);
        snprintf(texts + i * NAME_SIZE, NAME_SIZE, "%s%02u%s", affixes[names][0], (unsigned)i,
                 affixes[names][1]);
        Mesh mesh = {.triangles = (uint32_t *)part.faces,
                     .vertex_count = part.vertices.count,
                     .triangle_count = part.face_count};
        scene_add(context, &scene,
                  &(ScenePart){texts + i * NAME_SIZE, mesh, material_plain(color_of(i)),
                               .exact_positions = part.vertices.coordinates});
    }
    return scene;
}

static UnitBox box_of(const Result *result) {
    const Point3 *vertices = result_data(result, "vertices");
    PointBox box = {vertices[0], vertices[0]};
    for (size_t i = 1, count = result_rows(result, "vertices"); i < count; i++)
        box = (PointBox){point3_least(box.low, vertices[i]), point3_greatest(box.high, vertices[i])};
    return unit_box_of(box);
}

// All parts are one mesh, so that they are drawn in one launch.
static Mesh join_parts(Context *context, const Result *result, const UnitBox *box) {
    size_t vertices = result_rows(result, "vertices"), corners = 3 * result_rows(result, "faces");
    Mesh mesh = {.positions = CONTEXT_NEW_HOST(context, Vec3, vertices),
                 .colors = CONTEXT_NEW_HOST(context, Color, vertices),
                 .triangles = CONTEXT_NEW_HOST(context, uint32_t, corners)};
    for (size_t i = 0; i < result_rows(result, "volumes") && context->status == STATUS_OK; i++) {
        ColliderPart part = collider_part(result, i);
        for (size_t corner = 0; corner < 3 * (size_t)part.face_count; corner++)
            mesh.triangles[3 * (size_t)mesh.triangle_count + corner] = mesh.vertex_count + part.faces[corner];
        mesh.triangle_count += part.face_count;
        for (uint32_t vertex = 0; vertex < part.vertices.count; vertex++) {
            mesh.positions[mesh.vertex_count] = unit_box_vertex(box, &part.vertices, vertex);
            mesh.colors[mesh.vertex_count++] = color_of(i);
        }
    }
    mesh.positions = (Vec3 *)context_import(context, mesh.positions, vertices * sizeof(Vec3));
    mesh.colors = (Color *)context_import(context, mesh.colors, vertices * sizeof(Color));
    mesh.triangles = (uint32_t *)context_import(context, mesh.triangles, corners * sizeof(uint32_t));
    return mesh;
}

Picture collider_picture(Context *context, const Result *result, RenderView view) {
    UnitBox box = box_of(result);
    Scene scene = {0};
    scene_add(context, &scene,
              &(ScenePart){"collider", join_parts(context, result, &box), material_plain(color_of(0)),
                           .is_closed = view.perspective.fov == 0}); // an eye may be inside
    unit_box_move_camera(&box, &view.perspective);
    return render_scene(context, &scene, &view);
}

size_t collider_model_memory(const Result *result) {
    const size_t per_vertex = 64, per_part = 4096;
    return result_rows(result, "vertices") * per_vertex + result_rows(result, "volumes") * per_part;
}
