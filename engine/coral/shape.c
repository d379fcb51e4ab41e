#include "engine/coral/shape.h"

#include "engine/coral/boxes.h"
#include "engine/coral/surface.h"

enum {
    FRAME_DIRECTIONS = 96,
    FRAME_SAMPLES = 30000, // of the particles, where there are more
};

// Voxels to a lattice unit. A larger coral is sampled more coarsely, so that its mesh stays usable.
static float resolution_for(const CoralShape *shape) {
    double resolution = 16.5 * math_pow((double)result_rows(shape->result, "parents"), -0.2);
    return (float)MIN(resolution, 4.0);
}

// Triangles of the smooth style, at most. The last term is for a foot, and for limbs thickened until a
// few voxels span them. Lone seeds have the most surface of all.
static size_t most_triangles(const CoralShape *shape) {
    double resolution = resolution_for(shape), count = shape->count;
    double triangles = count * (4 + 13 * resolution * resolution) + 1.5e6;
    return (size_t)MIN(triangles, MESH_MAX_TRIANGLES);
}

size_t coral_mesh_memory(const CoralShape *shape) {
    const size_t per_particle = 56, per_triangle = 56, fixed = (size_t)16 << 20;
    size_t triangles = shape->style == CORAL_SMOOTH ? most_triangles(shape) : 0;
    return fixed + shape->count * per_particle + triangles * per_triangle;
}

size_t coral_picture_memory(const CoralShape *shape, int width, int height) {
    size_t vertices = shape->style == CORAL_SMOOTH ? most_triangles(shape) / 2 : BOXES_CHUNK_VERTICES;
    return coral_mesh_memory(shape) + render_memory(width, height, vertices);
}

// Enough places for a thousandth of a lattice unit.
static int decimals_for(double scale) {
    int decimals = 3;
    while (scale < 0.99 && decimals < 9) {
        scale *= 10;
        decimals++;
    }
    return decimals;
}

static double scale_to_size(Context *context, const Mesh *mesh, double size) {
    MeshTotals totals = mesh_survey(context, mesh).totals;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = MAX(longest, totals.high[axis] - totals.low[axis]);
    return longest > 0 ? size / longest : 1;
}

static Surface smooth_surface(Context *context, const CoralShape *shape, float resolution) {
    Skeleton skeleton = skeleton_make(context, shape);
    if (!context_ok(context))
        return (Surface){0};
    Volume volume = volume_make(context, &skeleton, MIN(resolution, skeleton.finest));
    context_free(context, skeleton.balls);
    Surface surface = surface_make(context, &volume, shape);
    context_free(context, volume.blocks);
    return surface;
}

static Mesh mesh_of_surface(Context *context, const CoralShape *shape, Surface *surface) {
    surface_find_normals(context, surface);
    MeshChunk *chunk = CONTEXT_NEW_HOST(context, MeshChunk, 1);
    MeshChunkList *list = CONTEXT_NEW_HOST(context, MeshChunkList, 1);
    if (!context_ok(context))
        return (Mesh){0};
    *chunk = (MeshChunk){"coral",         shape->color,          surface->positions, surface->normals,
                         surface->colors, surface->vertex_count, surface->triangles, surface->triangle_count};
    *list = (MeshChunkList){chunk, 1};
    return mesh_of_chunks(list, decimals_for(1));
}

static Mesh smooth_mesh(Context *context, const CoralShape *shape) {
    Surface surface = smooth_surface(context, shape, resolution_for(shape));
    surface_fill_hollows(context, &surface);
    Mesh mesh = mesh_of_surface(context, shape, &surface);
    if (shape->size > 0 && context_ok(context)) {
        double scale = scale_to_size(context, &mesh, shape->size);
        for (size_t i = 0; i < 3 * (size_t)surface.vertex_count; i++)
            surface.positions[i] *= scale;
        mesh.decimals = decimals_for(scale);
    }
    return mesh;
}

Mesh coral_mesh(Context *context, const CoralShape *shape) {
    if (shape->style == CORAL_SMOOTH)
        return smooth_mesh(context, shape);
    Boxes *boxes = boxes_make(context, shape);
    if (!boxes || !mesh_check_size(context, boxes->triangle_count))
        return (Mesh){0};
    Mesh mesh = boxes_mesh(boxes, 0);
    if (shape->size > 0)
        boxes->scale = scale_to_size(context, &mesh, shape->size);
    return boxes_mesh(boxes, decimals_for(boxes->scale));
}

// The outermost point of the whole coral in a direction. Every seed is looked at, since a far one may
// have few particles.
static void find_outermost(const CoralShape *shape, const double *direction, double *point) {
    const Site *sites = result_data(shape->result, "positions");
    const int32_t *parents = result_data(shape->result, "parents"),
                  *bounds = result_data(shape->result, "bounds");
    size_t count = result_rows(shape->result, "parents"), stride = count / FRAME_SAMPLES + 1, best = 0;
    double farthest = -INFINITY;
    for (size_t i = 0; i < count; i += parents[i] < 0 ? 1 : stride) {
        double along = sites[i].x * direction[0] + sites[i].y * direction[1] + sites[i].z * direction[2];
        best = along > farthest ? i : best;
        farthest = MAX(farthest, along);
    }
    double margin = skeleton_margin(shape->form);
    point[0] = sites[best].x + margin * direction[0];
    point[1] = sites[best].y + margin * direction[1];
    point[2] = sites[best].z + margin * direction[2];
    if (shape->substrate)
        point[1] = MAX(point[1], bounds[1] - 0.5);
}

typedef struct {
    const CoralShape *shape;
    double points[FRAME_DIRECTIONS][3];
} Frame;

static void find_frame_point(void *state, size_t i, int thread) {
    Frame *frame = state;
    double y = 2.0 * (double)i / (FRAME_DIRECTIONS - 1) - 1, ring = sqrt(1 - y * y), sine, cosine;
    math_sincos((double)i * CORAL_GOLDEN_ANGLE, &sine, &cosine);
    find_outermost(frame->shape, (double[]){ring * cosine, y, ring * sine}, frame->points[i]);
}

// Voxels much finer than pixels would not be seen.
static float resolution_for_view(const CoralShape *shape, const RenderView *view) {
    const int32_t *bounds = result_data(shape->result, "bounds");
    int32_t longest = 1;
    for (int axis = 0; axis < 3; axis++)
        longest = MAX(longest, bounds[3 + axis] - bounds[axis]);
    float visible = 0.7F * (float)MAX(view->width, view->height) / (float)longest;
    return CLAMP(visible, 0.3F, resolution_for(shape));
}

Picture coral_picture(Context *context, const CoralShape *shape, RenderView view) {
    Mesh mesh;
    if (shape->style == CORAL_SMOOTH) {
        Surface surface = smooth_surface(context, shape, resolution_for_view(shape, &view));
        mesh = mesh_of_surface(context, shape, &surface);
    } else {
        mesh = boxes_mesh(boxes_make(context, shape), 0);
    }
    Frame frame = {shape};
    context_parallel(context, FRAME_DIRECTIONS, find_frame_point, &frame);
    view.frame = frame.points[0];
    view.frame_count = FRAME_DIRECTIONS;
    view.is_closed = view.ground_shadow = true;
    return render_mesh(context, &mesh, &view);
}
