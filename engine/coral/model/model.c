#include "engine/coral/model/model.h"

#include "engine/coral/model/body.h"
#include "engine/coral/model/box_budget.h"
#include "engine/coral/model/boxes.h"
#include "engine/coral/model/budget.h"
#include "engine/coral/model/detail.h"
#include "engine/coral/model/flesh.h"
#include "engine/coral/model/look.h"
#include "engine/coral/model/parts.h"
#include "engine/coral/model/printing.h"
#include "engine/coral/model/surface.h"
#include "engine/scene/bake.h"
#include "engine/scene/mesh_edit.h"

#define LEAST_PART_TRIANGLES 24
// A light mesh should be a light file, so its normal maps are held to these.
#define LEAST_TEXELS 2.5e6
#define TEXELS_FOR_A_TRIANGLE 5.0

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

static Mesh box_mesh(Context *context, const CoralShape *shape, const Skeleton *skeleton) {
    if (shape->max_triangles > 0)
        return box_budget_mesh(context, shape, skeleton);
    BoxArgs boxes = boxes_open(context, shape, skeleton, coral_sites(context, shape), 1);
    return boxes_make(context, &boxes, 0, boxes.cell_count);
}

static Mesh make_mesh(Context *context, const CoralShape *shape) {
    Skeleton skeleton = coral_skeleton(context, shape);
    Mesh mesh = skeleton.count == 0            ? (Mesh){0}
                : shape->style == CORAL_SMOOTH ? smooth_mesh(context, shape, &skeleton)
                                               : box_mesh(context, shape, &skeleton);
    context_free(context, skeleton.balls);
    return mesh;
}

// The triangles that each part would have without a budget.
static const uint32_t *count_full_triangles(Context *context, const CoralShape *shape) {
    uint32_t count = coral_part_count(shape), *triangles = CONTEXT_NEW_HOST(context, uint32_t, count);
    for (uint32_t index = 0; index < count && context_ok(context); index++) {
        uint64_t mark = context_mark(context);
        CoralShape part = coral_part(shape, index);
        part.max_triangles = 0;
        triangles[index] = make_mesh(context, &part).triangle_count;
        context_release(context, mark);
    }
    return triangles;
}

// A reef's budget, while its parts take their shares one after another.
typedef struct {
    const uint32_t *wholes; // each part's triangles without a budget; NULL if there is nothing to share
    double triangles;       // that are left
    double claims;          // the sum of `wholes` for the parts still to come
    double parts;           // how many of those have any triangles
} SharedBudget;

static SharedBudget open_budget(Context *context, const CoralShape *shape) {
    uint32_t count = coral_part_count(shape);
    if (count == 1 || shape->max_triangles == 0)
        return (SharedBudget){0};
    if (shape->max_triangles < count * LEAST_PART_TRIANGLES)
        context_fail(context, STATUS_INVALID,
                     "max_triangles must be %u or more for a reef of %u parts, unless base=true joins them",
                     count * LEAST_PART_TRIANGLES, count);
    SharedBudget budget = {count_full_triangles(context, shape), shape->max_triangles};
    for (uint32_t index = 0; index < count && context->status == STATUS_OK; index++) {
        budget.claims += budget.wholes[index];
        budget.parts += budget.wholes[index] > 0;
    }
    return budget;
}

// Each part has the least, and a share of the rest by its whole mesh. What it leaves goes to those after it.
static Mesh mesh_within(Context *context, CoralShape part, uint32_t whole, SharedBudget *budget) {
    if (whole == 0)
        return (Mesh){0};
    double spare = budget->triangles - LEAST_PART_TRIANGLES * budget->parts;
    part.max_triangles = budget->triangles >= budget->claims
                             ? 0
                             : (uint32_t)(LEAST_PART_TRIANGLES + spare * whole / budget->claims);
    Mesh mesh = make_mesh(context, &part);
    budget->triangles -= mesh.triangle_count;
    budget->claims -= whole;
    budget->parts--;
    return mesh;
}

static double wanted_texels(const CoralShape *shape) {
    double texels = 0;
    for (uint32_t index = 0; index < coral_part_count(shape); index++) {
        CoralShape part = coral_part(shape, index);
        texels += coral_shape_texels(&part);
    }
    return texels;
}

double coral_scene_texels(const CoralShape *shape) {
    double most =
        shape->max_triangles > 0 ? LEAST_TEXELS + TEXELS_FOR_A_TRIANGLE * shape->max_triangles : INFINITY;
    return shape->has_polyps ? MIN(MIN(wanted_texels(shape), most), BAKE_MOST_TEXELS) : 0;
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
    Scene scene = {.is_upright = true};
    SharedBudget budget = open_budget(context, shape);
    double texel_share = coral_scene_texels(shape) / wanted_texels(shape);
    for (uint32_t index = 0; index < coral_part_count(shape) && context_ok(context); index++) {
        CoralShape one = coral_part(shape, index);
        Mesh mesh = budget.wholes ? mesh_within(context, one, budget.wholes[index], &budget)
                                  : make_mesh(context, &one);
        ScenePart part = coral_scene_part(&one, coral_part_name(context, &one), mesh);
        part_bake_skin(context, &part, texel_share * coral_shape_texels(&one));
        scene_add(context, &scene, &part);
    }
    scene.decimals = decimals_for(shape->size > 0 ? scene_scale_to_size(context, &scene, shape->size) : 1);
    return scene;
}
