#include "engine/coral/model/picture.h"

#include "engine/coral/directions.h"
#include "engine/coral/model/body.h"
#include "engine/coral/model/boxes.h"
#include "engine/coral/model/detail.h"
#include "engine/coral/model/flesh.h"
#include "engine/coral/model/frame.h"
#include "engine/coral/model/look.h"
#include "engine/coral/model/moulded.h"
#include "engine/coral/model/parts.h"
#include "engine/coral/model/surface.h"
#include "engine/render/render.h"
#include "engine/scene/mesh_edit.h"

#define DIVER_FOV 42.0   // degrees
#define DIVER_FILL 1.04F // of the picture

// Sealed hollows cannot be seen, so they may stay.
static void draw_smooth(Renderer *renderer, const CoralShape *shape, const Skeleton *skeleton,
                        float resolution) {
    Context *context = renderer->context;
    Volume volume = volume_make(context, skeleton, resolution);
    context_free(context, skeleton->balls);
    ScenePart part =
        coral_scene_part(shape, NULL, surface_with_hollows(context, &volume, coral_shape_paint(shape)));
    mesh_add_normals(context, &part.mesh, 1 / resolution);
    render_draw(renderer, &part);
}

static void draw_boxes(Renderer *renderer, const CoralShape *shape, const Skeleton *skeleton) {
    Context *context = renderer->context;
    BoxArgs boxes = boxes_open(context, shape, skeleton, coral_sites(context, shape), 1);
    for (uint32_t first = 0; first < shape->count && context_ok(context); first += DETAIL_BATCH_CELLS) {
        ScenePart part = coral_scene_part(
            shape, NULL, boxes_make(context, &boxes, first, MIN(shape->count - first, DETAIL_BATCH_CELLS)));
        render_draw(renderer, &part);
        mesh_free(context, &part.mesh);
    }
}

// Looks at the middle of the mould, from as near as shows all of it.
static Perspective eye_of_diver(const CoralShape *shape, const RenderView *view) {
    KeptMould mould = coral_shape_mould(shape);
    Vec3 middle = box3_middle(moulded_bounds(shape));
    Vec3 back = direction_at(90 - (float)view->elevation, 90 - (float)view->azimuth);
    Vec3 right = direction_at(90, -(float)view->azimuth), up = vec3_cross(back, right);
    Vec3 half = direction_at(DIVER_FOV / 2, 0);
    // How far the picture reaches up and to the side, for each unit of distance.
    float rise = DIVER_FILL * half.x / half.y, run = rise * (float)view->width / (float)view->height;
    float distance = 0;
    for (const Bead *bead = mould.beads; bead < mould.beads + mould.bead_count; bead++) {
        Vec3 offset = vec3_sub(bead->at, middle);
        float aside = (fabsf(vec3_dot(offset, right)) + bead->radius) / run;
        float above = (fabsf(vec3_dot(offset, up)) + bead->radius) / rise;
        distance = MAX(distance, vec3_dot(offset, back) + MAX(aside, above));
    }
    Vec3 eye = vec3_step(middle, back, distance);
    return (Perspective){{eye.x, eye.y, eye.z}, {middle.x, middle.y, middle.z}, DIVER_FOV};
}

Picture coral_picture(Context *context, const CoralShape *shape, const RenderView *view) {
    RenderView seen = *view;
    if (view->is_under_water && view->perspective.fov == 0)
        seen.perspective = eye_of_diver(shape, view);
    RenderAim aim = aim_at_outline(context, &seen, frame_find(context, shape), FRAME_DIRECTIONS);
    Renderer renderer = render_open(context, &seen, &aim);
    for (uint32_t index = 0; index < coral_part_count(shape) && context_ok(context); index++) {
        uint64_t mark = context_mark(context);
        CoralShape part = coral_part(shape, index);
        Skeleton skeleton = coral_skeleton(context, &part);
        if (part.style != CORAL_SMOOTH)
            draw_boxes(&renderer, &part, &skeleton);
        else if (skeleton.count > 0)
            draw_smooth(&renderer, &part, &skeleton, detail_of_picture(&part, view));
        context_release(context, mark);
    }
    return render_finish(&renderer);
}
