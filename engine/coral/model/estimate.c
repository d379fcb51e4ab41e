#include "engine/coral/model/estimate.h"

#include "engine/coral/model/budget.h"
#include "engine/coral/model/detail.h"
#include "engine/coral/model/model.h"
#include "engine/coral/model/moulded.h"
#include "engine/coral/model/parts.h"
#include "engine/render/render.h"
#include "engine/scene/bake.h"
#include "engine/scene/simplify.h"
#include "kernels/coral_model/boxes.h"

// A particle's triangles in the smooth style are a number, and more for each square of the resolution. The
// thinly branched forms have the most.
#define LEAST_PARTICLE_TRIANGLES 2
#define MOST_TRIANGLES_BY_AREA 8
#define USUAL_TRIANGLES_BY_AREA 7
#define MOULD_TRIANGLES_BY_AREA 3 // for each unit of its area, which is seldom too little
#define PRINTING_TRIANGLES 1e6    // allow for a foot, and for limbs that are thickened

#define FIXED_BYTES (4 << 20)
#define PARTICLE_BYTES 96
#define BEAD_BYTES 400            // with its places among the bricks
#define SEED_BYTES (16 << 10)     // a lone seed can have eight bricks to itself
#define PRINTING_BYTES (48 << 20) // a foot's bricks, which a search for a coarser grid may begin with
#define SMOOTH_TRIANGLE_BYTES 48  // with the volume that it comes from
#define FINISHED_TRIANGLE_BYTES 28
#define BOX_TRIANGLE_BYTES 24

#define PARTICLE_MS 2e-4
#define FACES_PARTICLE_MS 4e-4 // to find its open faces, in all the lattices that a budget tries
#define SMOOTH_TRIANGLE_MS 1.6e-4
#define COLLAPSED_TRIANGLE_MS 1.4e-3
#define BOX_TRIANGLE_MS 3e-5
#define HIDDEN_PIXEL_MS 2e-4 // limbs lie several deep behind each pixel, and cubes overlap as well
#define TEXEL_MS 1.5e-4
#define SKIN_PIXEL_MS 6e-4
#define FOOT_MS 15
#define WIDE_FOOT_MS 300 // of one that must reach several seeds

static double usual_smooth_triangles(const CoralShape *shape, double resolution) {
    double by_area = coral_shape_is_moulded(shape) ? MOULD_TRIANGLES_BY_AREA * coral_shape_area(shape)
                                                   : USUAL_TRIANGLES_BY_AREA * shape->count;
    return by_area * resolution * resolution;
}

static double most_smooth_triangles(const CoralShape *shape, double resolution) {
    double each = LEAST_PARTICLE_TRIANGLES + MOST_TRIANGLES_BY_AREA * resolution * resolution;
    double body =
        coral_shape_is_moulded(shape) ? usual_smooth_triangles(shape, resolution) : shape->count * each;
    return MIN(body + (coral_shape_is_for_printing(shape) ? PRINTING_TRIANGLES : 0), SCENE_MAX_TRIANGLES);
}

static double most_box_triangles(const CoralShape *shape, double cell_count) {
    return cell_count * BOX_TRIANGLES * (shape->style == CORAL_CUBES ? CUBES_IN_CELL : 1);
}

static double part_triangles(const CoralShape *shape) {
    double whole = shape->style == CORAL_SMOOTH ? most_smooth_triangles(shape, detail_of_mesh(shape))
                                                : most_box_triangles(shape, shape->count);
    return MIN(whole, shape->max_triangles > 0 ? MIN(shape->max_triangles, SCENE_MAX_TRIANGLES)
                                               : SCENE_MAX_TRIANGLES);
}

static size_t skeleton_memory(const CoralShape *shape) {
    return FIXED_BYTES + (coral_shape_is_moulded(shape)
                              ? (size_t)coral_shape_mould(shape).bead_count * BEAD_BYTES
                              : (size_t)shape->count * PARTICLE_BYTES);
}

static size_t surface_memory(const CoralShape *shape, double triangle_count) {
    return (size_t)triangle_count * SMOOTH_TRIANGLE_BYTES +
           (size_t)coral_shape_seeds(shape, shape->count) * SEED_BYTES +
           (coral_shape_is_for_printing(shape) ? PRINTING_BYTES : 0);
}

static size_t part_memory(const CoralShape *shape) {
    if (shape->style != CORAL_SMOOTH)
        return skeleton_memory(shape) + (size_t)part_triangles(shape) * BOX_TRIANGLE_BYTES;
    double whole = most_smooth_triangles(shape, detail_of_mesh(shape));
    if (shape->max_triangles == 0)
        return skeleton_memory(shape) + surface_memory(shape, whole);
    double sampled = MIN(whole, budget_most_sampled(shape));
    return skeleton_memory(shape) + surface_memory(shape, sampled) + mesh_simplify_memory((size_t)sampled);
}

static size_t part_picture_memory(const CoralShape *shape, const RenderView *view) {
    size_t mesh =
        shape->style == CORAL_SMOOTH
            ? surface_memory(shape, most_smooth_triangles(shape, detail_of_picture(shape, view)))
            : (size_t)most_box_triangles(shape, MIN(shape->count, DETAIL_BATCH_CELLS)) * BOX_TRIANGLE_BYTES;
    return skeleton_memory(shape) + mesh;
}

static double skeleton_cpu_ms(const CoralShape *shape) {
    double foot = coral_shape_seeds(shape, shape->count) > 1 ? WIDE_FOOT_MS : FOOT_MS;
    double balls = coral_shape_is_moulded(shape) ? coral_shape_mould(shape).bead_count : shape->count;
    return balls * (PARTICLE_MS + (shape->style == CORAL_VOXELS ? FACES_PARTICLE_MS : 0)) +
           (shape->base ? foot : 0);
}

static double part_cpu_ms(const CoralShape *shape) {
    double skeleton = skeleton_cpu_ms(shape);
    if (shape->style != CORAL_SMOOTH)
        return skeleton + BOX_TRIANGLE_MS * part_triangles(shape);
    double whole = usual_smooth_triangles(shape, detail_of_mesh(shape));
    if (shape->max_triangles == 0 || shape->max_triangles > whole)
        return skeleton + SMOOTH_TRIANGLE_MS * whole;
    return skeleton + (SMOOTH_TRIANGLE_MS + COLLAPSED_TRIANGLE_MS) * MIN(whole, budget_most_sampled(shape));
}

static double part_picture_cpu_ms(const CoralShape *shape, const RenderView *view) {
    bool is_smooth = shape->style == CORAL_SMOOTH;
    double triangles = is_smooth ? usual_smooth_triangles(shape, detail_of_picture(shape, view))
                                 : most_box_triangles(shape, shape->count);
    return skeleton_cpu_ms(shape) + (is_smooth ? SMOOTH_TRIANGLE_MS : BOX_TRIANGLE_MS) * triangles +
           render_cpu_ms(&(RenderView){0}, triangles);
}

// Of all the parts, which are made one after another.
typedef struct {
    double triangles, cpu_ms;
    size_t memory; // of the part that takes most
} PartsCost;

// Without a view it is that of a scene.
static PartsCost cost_of_parts(const CoralShape *shape, const RenderView *view) {
    PartsCost cost = {0};
    for (uint32_t index = 0; index < coral_part_count(shape); index++) {
        CoralShape part = coral_part(shape, index);
        size_t memory = view ? part_picture_memory(&part, view) : part_memory(&part);
        cost.triangles += part_triangles(&part);
        cost.cpu_ms += view ? part_picture_cpu_ms(&part, view) : part_cpu_ms(&part);
        cost.memory = MAX(cost.memory, memory);
    }
    return cost;
}

double coral_scene_triangles(const CoralShape *shape) {
    double triangles = cost_of_parts(shape, NULL).triangles;
    return MIN(triangles, shape->max_triangles > 0 ? shape->max_triangles : SCENE_MAX_TRIANGLES);
}

size_t coral_scene_memory(const CoralShape *shape) {
    double triangles = coral_scene_triangles(shape);
    size_t finished = coral_part_count(shape) > 1 ? (size_t)triangles * FINISHED_TRIANGLE_BYTES : 0;
    return cost_of_parts(shape, NULL).memory + finished +
           (shape->has_polyps ? bake_memory(triangles, coral_scene_texels(shape)) : 0);
}

size_t coral_picture_memory(const CoralShape *shape, const RenderView *view) {
    return cost_of_parts(shape, view).memory + render_memory(view);
}

double coral_scene_cpu_ms(const CoralShape *shape) {
    return cost_of_parts(shape, NULL).cpu_ms + TEXEL_MS * coral_scene_texels(shape);
}

double coral_picture_cpu_ms(const CoralShape *shape, const RenderView *view) {
    double each = HIDDEN_PIXEL_MS * (shape->style == CORAL_CUBES ? CUBES_IN_CELL : 1) +
                  (shape->has_polyps ? SKIN_PIXEL_MS : 0);
    return cost_of_parts(shape, view).cpu_ms + each * view->width * view->height + render_cpu_ms(view, 0);
}
