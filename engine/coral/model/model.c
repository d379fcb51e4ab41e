#include "engine/coral/model/model.h"

#include "engine/coral/model/body.h"
#include "engine/coral/model/box_budget.h"
#include "engine/coral/model/boxes.h"
#include "engine/coral/model/budget.h"
#include "engine/coral/model/detail.h"
#include "engine/coral/model/frame.h"
#include "engine/coral/model/printing.h"
#include "engine/coral/model/surface.h"
#include "engine/scene/mesh_edit.h"

static const Site *import_sites(Context *context, const CoralShape *shape, size_t count) {
    return context_import(context, result_data(shape->result, "positions"), count * sizeof(Site));
}

static ScenePart part_of(const CoralShape *shape, Mesh mesh) {
    return (ScenePart){"coral", mesh, material_plain(shape->color), .is_closed = true};
}

static Mesh smooth_mesh(Context *context, const CoralShape *shape, Skeleton *skeleton) {
    printing_prepare(context, skeleton, shape);
    float resolution = MIN(detail_of_mesh(shape), skeleton->finest);
    if (shape->max_triangles > 0)
        return budget_smooth(context, shape, skeleton, resolution);
    Volume volume = volume_make(context, skeleton, resolution);
    context_free(context, skeleton->balls);
    skeleton->balls = NULL;
    Mesh mesh = surface_of_solid(context, &volume, coral_shape_paint(shape)).mesh;
    mesh_add_normals(context, &mesh, 1 / resolution);
    return mesh;
}

static Mesh box_mesh(Context *context, const CoralShape *shape, const Skeleton *skeleton, const Site *sites) {
    if (shape->max_triangles > 0)
        return box_budget_mesh(context, shape, skeleton);
    BoxArgs boxes = boxes_open(context, shape, skeleton, sites, 1);
    return boxes_make(context, &boxes, 0, boxes.cell_count);
}

// Enough decimal places to show a thousandth of a lattice unit.
static int decimals_for(double scale) {
    int decimals = 3;
    while (scale < 0.99 && decimals < 9) {
        scale *= 10;
        decimals++;
    }
    return decimals;
}

Scene coral_scene(Context *context, const CoralShape *shape) {
    const Site *sites = import_sites(context, shape, shape->count);
    Skeleton skeleton = skeleton_make(context, shape, sites);
    Mesh mesh = shape->style == CORAL_SMOOTH ? smooth_mesh(context, shape, &skeleton)
                                             : box_mesh(context, shape, &skeleton, sites);
    context_free(context, skeleton.balls);
    double scale = shape->size > 0 ? mesh_scale_to_size(context, &mesh, shape->size) : 1;
    Scene scene = {.decimals = decimals_for(scale), .is_upright = true};
    ScenePart part = part_of(shape, mesh);
    scene_add(context, &scene, &part);
    return scene;
}

// Sealed hollows cannot be seen, so they may stay.
static Picture draw_smooth(Context *context, const CoralShape *shape, const Skeleton *skeleton,
                           const RenderView *view, const RenderAim *aim) {
    float resolution = detail_of_picture(shape, view);
    Volume volume = volume_make(context, skeleton, resolution);
    context_free(context, skeleton->balls);
    ScenePart part = part_of(shape, surface_with_hollows(context, &volume, coral_shape_paint(shape)));
    mesh_add_normals(context, &part.mesh, 1 / resolution);
    Renderer renderer = render_open(context, view, aim);
    render_draw(&renderer, &part);
    return render_finish(&renderer);
}

static Picture draw_boxes(Context *context, const CoralShape *shape, const BoxArgs *boxes,
                          const RenderView *view, const RenderAim *aim) {
    Renderer renderer = render_open(context, view, aim);
    for (uint32_t first = 0; first < shape->count && context_ok(context); first += DETAIL_BATCH_CELLS) {
        ScenePart part =
            part_of(shape, boxes_make(context, boxes, first, MIN(shape->count - first, DETAIL_BATCH_CELLS)));
        render_draw(&renderer, &part);
        mesh_free(context, &part.mesh);
    }
    return render_finish(&renderer);
}

Picture coral_picture(Context *context, const CoralShape *shape, const RenderView *view) {
    const Site *sites = import_sites(context, shape, result_rows(shape->result, "positions"));
    RenderAim aim = aim_at_outline(context, view, frame_find(context, shape, sites), FRAME_DIRECTIONS);
    Skeleton skeleton = skeleton_make(context, shape, sites);
    if (shape->style == CORAL_SMOOTH)
        return draw_smooth(context, shape, &skeleton, view, &aim);
    BoxArgs boxes = boxes_open(context, shape, &skeleton, sites, 1);
    return draw_boxes(context, shape, &boxes, view, &aim);
}
