// Aims the eye and the sun at a mesh, then has it drawn and lit.
#include "engine/render_stage.h"
#include "kernels/math.h"

#define EYE_FILL 0.88    // of the picture's width or height
#define SUN_FILL 0.8     // which leaves the ground shadow room to blur
#define SUN_TURN (-48.0) // from the eye's azimuth, so that the light comes over the left shoulder
#define SUN_ELEVATION 54.0

static int oversampling_for(int width, int height) {
    return (size_t)width * (size_t)height <= (size_t)700 * 700 ? 3 : 2;
}

static int shadow_side_for(int width, int height) {
    int side = 3 * MAX(width, height) / 2;
    return CLAMP(side, 1024, 4096);
}

size_t render_memory(int width, int height, size_t chunk_vertices) {
    size_t pixels = (size_t)width * (size_t)height, side = (size_t)shadow_side_for(width, height);
    size_t oversampling = (size_t)oversampling_for(width, height);
    return pixels * (4 + oversampling * oversampling * sizeof(uint64_t)) + side * side * sizeof(uint32_t) +
           render_raster_memory(chunk_vertices) + render_light_memory(pixels);
}

static Camera make_camera(double azimuth, double elevation, int width, int height) {
    double sin_turn, cos_turn, sin_tilt, cos_tilt;
    math_sincos(azimuth * MATH_DEGREE, &sin_turn, &cos_turn);
    math_sincos(elevation * MATH_DEGREE, &sin_tilt, &cos_tilt);
    return (Camera){.axes = {{cos_turn, 0, -sin_turn},
                             {sin_tilt * sin_turn, -cos_tilt, sin_tilt * cos_turn},
                             {-cos_tilt * sin_turn, -sin_tilt, -cos_tilt * cos_turn}},
                    .width = width,
                    .height = height};
}

// The range of the framed points along some directions.
typedef struct {
    const Stage3d *stage;
    double low[4], high[4];
} Ranges;

static void widen(Ranges *ranges, int direction, double value) {
    ranges->low[direction] = MIN(ranges->low[direction], value);
    ranges->high[direction] = MAX(ranges->high[direction], value);
}

static void widen_in_world(void *ranges, const MeshChunk *chunk) {
    for (size_t i = 0; i < chunk->vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            widen(ranges, axis, chunk->positions[3 * i + axis]);
}

static void widen_in_views(void *state, const MeshChunk *chunk) {
    Ranges *ranges = state;
    for (size_t i = 0; i < chunk->vertex_count; i++) {
        double scene[3];
        stage_place(ranges->stage, &chunk->positions[3 * i], scene);
        for (int axis = 0; axis < 2; axis++) {
            widen(ranges, axis, stage_dot(scene, ranges->stage->eye.axes[axis]));
            widen(ranges, 2 + axis, stage_dot(scene, ranges->stage->sun.axes[axis]));
        }
    }
}

static Ranges measure(const Stage3d *stage, const Mesh *mesh, void (*take)(void *, const MeshChunk *)) {
    Ranges ranges = {
        stage, {INFINITY, INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    const RenderView *view = stage->view;
    if (view->frame)
        take(&ranges, &(MeshChunk){.positions = view->frame, .vertex_count = (uint32_t)view->frame_count});
    else if (context_ok(stage->context))
        mesh->emit(stage->context, mesh->model, &(MeshSink){take, &ranges});
    for (int direction = 0; direction < 4; direction++)
        if (ranges.low[direction] > ranges.high[direction])
            ranges.low[direction] = ranges.high[direction] = 0;
    return ranges;
}

static void fit_scene(Stage3d *stage, const Ranges *box) {
    // Differences of the largest doubles overflow unless they are scaled down first.
    stage->halving = 1;
    for (int axis = 0; axis < 3; axis++)
        if (MAX(-box->low[axis], box->high[axis]) > 1e300)
            stage->halving = 0.25;
    for (int axis = 0; axis < 3; axis++) {
        double low = box->low[axis] * stage->halving, high = box->high[axis] * stage->halving;
        stage->middle[axis] = (low + high) / 2;
        stage->radius = MAX(stage->radius, MAX(high - stage->middle[axis], stage->middle[axis] - low));
    }
    stage->radius = stage->radius > 0 ? stage->radius : 1;
    stage->ground = (box->low[1] * stage->halving - stage->middle[1]) / stage->radius;
}

static void fit_camera(Camera *camera, const double *low, const double *high, double fill) {
    const double least_span = 1e-3; // of a needle seen from its end
    double across = camera->width / MAX(high[0] - low[0], least_span);
    double down = camera->height / MAX(high[1] - low[1], least_span);
    camera->scale = fill * MIN(across, down);
    for (int axis = 0; axis < 2; axis++)
        camera->centre[axis] = (low[axis] + high[axis]) / 2;
}

static Stage3d set_stage(Context *context, const Mesh *mesh, const RenderView *view) {
    int oversampling = oversampling_for(view->width, view->height);
    int side = shadow_side_for(view->width, view->height);
    // The sun sinks with an eye that looks from below, or that would see only shade.
    double sun_elevation = SUN_ELEVATION + MIN(view->elevation, 0.0);
    Stage3d stage = {
        .context = context,
        .view = view,
        .oversampling = oversampling,
        .eye = make_camera(view->azimuth, view->elevation, view->width * oversampling,
                           view->height * oversampling),
        .sun = make_camera(view->azimuth + SUN_TURN, sun_elevation, side, side),
    };
    Ranges box = measure(&stage, mesh, widen_in_world);
    fit_scene(&stage, &box);
    Ranges seen = measure(&stage, mesh, widen_in_views);
    fit_camera(&stage.eye, seen.low, seen.high, EYE_FILL);
    fit_camera(&stage.sun, seen.low + 2, seen.high + 2, SUN_FILL);
    return stage;
}

Picture render_mesh(Context *context, const Mesh *mesh, const RenderView *view) {
    Picture picture = {view->width, view->height, NULL};
    picture.pixels = context_alloc_host(context, (size_t)view->width * (size_t)view->height, 4);
    uint64_t mark = context_mark(context);
    Stage3d stage = set_stage(context, mesh, view);
    size_t sample_count = (size_t)stage.eye.width * (size_t)stage.eye.height;
    size_t shadow_count = (size_t)stage.sun.width * (size_t)stage.sun.height;
    stage.samples = context_alloc_filled(context, sample_count, sizeof *stage.samples, 0xff);
    stage.shadows = context_alloc_filled(context, shadow_count, sizeof *stage.shadows, 0xff);
    if (context_ok(context))
        mesh->emit(context, mesh->model, &(MeshSink){render_raster_chunk, &stage});
    if (context_ok(context))
        render_light(&stage, &picture);
    context_release(context, mark);
    return picture;
}
