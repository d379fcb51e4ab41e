// The smooth style is sampled on a grid that gives about ten times the triangles allowed, and its edges are
// then collapsed. On a coarser grid twigs would melt into lumps and sheets, so the smallest are cut off
// beforehand.
#include "engine/coral/model/budget.h"

#include "engine/coral/model/body.h"
#include "engine/coral/model/look.h"
#include "engine/coral/model/moulded.h"
#include "engine/coral/model/surface.h"
#include "engine/coral/model/thinning.h"
#include "engine/scene/mesh_edit.h"
#include "engine/scene/simplify.h"

// The triangles to sample are the lesser of these two lines. A large budget has fine detail anyway.
#define SMALL_OVERSAMPLING 12.0
#define SMALL_EXTRA 8000
#define LARGE_OVERSAMPLING 3.0
#define LARGE_EXTRA 900000
#define SAMPLING_SLACK 1.4 // the factor by which they may be missed

#define TRIANGLES_IN_A_VOXEL 2.6 // of the surface
#define RESOLUTION_POWER 0.4     // the resolution goes with about this power of the triangles
#define MOST_REFINEMENTS 4
#define COARSER 0.8F

// Collapses keep every piece and every handle, however small. With fewer triangles than this for each, too
// few would be left for the shape.
#define COLONY_TRIANGLES 16
#define HANDLE_TRIANGLES 40

static void check_budget_is_used(Context *context, uint32_t triangle_count, uint32_t budget) {
    if (triangle_count >= SCENE_LEAST_BUDGET_SHARE * budget)
        return;
    context_fail(context, STATUS_INVALID,
                 "this coral has no mesh of a little under %u triangles; a max_triangles of %u or a much "
                 "larger one would work",
                 budget, MAX(triangle_count, CORAL_LEAST_BUDGET));
}

static double triangles_to_sample(uint32_t budget) {
    double wanted = MIN(SMALL_OVERSAMPLING * budget + SMALL_EXTRA, LARGE_OVERSAMPLING * budget + LARGE_EXTRA);
    return MIN(wanted, SCENE_MAX_TRIANGLES / SAMPLING_SLACK);
}

static double most_to_sample(uint32_t budget) {
    return MAX(SAMPLING_SLACK * triangles_to_sample(budget), budget);
}

static bool may_have_too_many_colonies(const CoralShape *shape) {
    return !shape->base && !shape->part &&
           coral_shape_seeds(shape, shape->count) * COLONY_TRIANGLES > shape->max_triangles;
}

double budget_most_sampled(const CoralShape *shape) {
    if (may_have_too_many_colonies(shape))
        return SCENE_MAX_TRIANGLES;
    return most_to_sample(shape->max_triangles);
}

// A coarse enough grid would meet any budget, but only by melting separate colonies into one lump.
static void check_colonies(Context *context, const CoralShape *shape, const Skeleton *skeleton,
                           float finest) {
    Volume volume = volume_make(context, skeleton, finest);
    CoralSurface whole = surface_of_solid(context, &volume, coral_shape_paint(shape));
    uint32_t needed = MIN(whole.piece_count * COLONY_TRIANGLES, whole.mesh.triangle_count);
    mesh_free(context, &whole.mesh);
    if (needed > shape->max_triangles)
        context_fail(context, STATUS_INVALID,
                     "max_triangles must be %u or more for %u separate colonies, unless base=true joins them",
                     needed, whole.piece_count);
}

static Volume sample_body(Context *context, const Skeleton *skeleton, float resolution, float finest) {
    float least_size = skeleton->pruning * (float)math_pow(resolution, PRUNING_POWER);
    if (resolution == finest || least_size <= 1)
        return volume_make(context, skeleton, resolution);
    Skeleton pruned = skeleton_pruned(context, skeleton, least_size);
    Volume volume = volume_make(context, &pruned, resolution);
    context_free(context, pruned.balls);
    return volume;
}

// Seeks the grid on which the surface has about the triangles wanted, or takes the finest.
static Volume sample_for_budget(Context *context, const CoralShape *shape, const Skeleton *skeleton,
                                float finest) {
    double wanted = triangles_to_sample(shape->max_triangles), most = most_to_sample(shape->max_triangles);
    double resolution = sqrt(wanted / TRIANGLES_IN_A_VOXEL / coral_shape_area(shape));
    for (int attempt = 0;; attempt++) {
        resolution = MIN(resolution, finest);
        Volume volume = sample_body(context, skeleton, (float)resolution, finest);
        double count = surface_count_triangles(context, &volume);
        bool is_enough =
            count * SAMPLING_SLACK >= wanted || resolution == finest || attempt >= MOST_REFINEMENTS;
        if ((is_enough && count <= most) || !context_ok(context))
            return volume;
        volume_free(context, &volume);
        resolution *= math_pow(wanted / count, RESOLUTION_POWER);
    }
}

// By Euler's formula.
static int64_t count_handles(const CoralSurface *surface) {
    return surface->piece_count -
           ((int64_t)surface->mesh.vertex_count - surface->mesh.triangle_count / 2) / 2;
}

// Frees the volume. The mesh is still over the budget if this grid shows too many holes.
static Mesh simplified_surface(Context *context, const CoralShape *shape, const Volume *volume) {
    CoralSurface surface = surface_of_solid(context, volume, coral_shape_paint(shape));
    Mesh mesh = surface.mesh;
    if (count_handles(&surface) * HANDLE_TRIANGLES <= shape->max_triangles)
        mesh_simplify(context, &mesh, shape->max_triangles, volume_floor(volume));
    if (mesh.triangle_count <= shape->max_triangles) {
        float growth = sqrtf((float)surface.mesh.triangle_count / (float)mesh.triangle_count);
        mesh_add_normals(context, &mesh, growth / volume->resolution);
    }
    return mesh;
}

Mesh budget_smooth(Context *context, const CoralShape *shape, const Skeleton *skeleton, float finest) {
    if (may_have_too_many_colonies(shape))
        check_colonies(context, shape, skeleton, finest);
    Volume volume = sample_for_budget(context, shape, skeleton, finest);
    Mesh mesh = simplified_surface(context, shape, &volume);
    while (mesh.triangle_count > shape->max_triangles && context_ok(context)) {
        mesh_free(context, &mesh);
        volume = sample_body(context, skeleton, COARSER * volume.resolution, finest);
        mesh = simplified_surface(context, shape, &volume);
    }
    if (volume.resolution < finest && !shape->part)
        check_budget_is_used(context, mesh.triangle_count, shape->max_triangles);
    return mesh;
}
