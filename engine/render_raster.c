// Draws triangles into the eye's samples and the sun's depths. Corners are snapped to a fine grid
// and edges tested in integers, so triangles that share an edge leave no gap between them.
#include "engine/render_stage.h"
#include "kernels/math.h"

enum {
    FINE_BITS = 8, // of a corner's position within a sample
    FINE = 1 << FINE_BITS,
    BATCH = 4096,       // vertices or triangles that a thread takes at a time
    FARTHEST = 1 << 29, // in fine steps, for what lies outside a fixed frame
};

typedef struct {
    int32_t x, y; // in fine steps from the middle of the first sample
    uint32_t depth;
} Corner;

typedef struct {
    const Stage3d *stage;
    const MeshChunk *chunk;
    Corner *by_eye, *by_sun;
    int bands; // of rows, that each batch of triangles is drawn in
} Raster;

typedef struct {
    int top, bottom; // ends included
} Band;

size_t render_raster_memory(size_t chunk_vertices) {
    return 2 * chunk_vertices * sizeof(Corner);
}

static Corner see_corner(const Camera *camera, const double scene[3]) {
    double seen[3];
    camera_project(camera, scene, seen);
    double x = (seen[0] - 0.5) * FINE, y = (seen[1] - 0.5) * FINE;
    double depth = (seen[2] + DEPTH_REACH) * (DEPTH_STEPS / (2 * DEPTH_REACH));
    return (Corner){(int32_t)CLAMP(x, -FARTHEST, FARTHEST), (int32_t)CLAMP(y, -FARTHEST, FARTHEST),
                    (uint32_t)CLAMP(depth, 0, DEPTH_STEPS)};
}

static void see_vertices(void *state, size_t batch, int thread) {
    const Raster *raster = state;
    for (size_t i = batch * BATCH; i < MIN((batch + 1) * BATCH, raster->chunk->vertex_count); i++) {
        double scene[3];
        stage_place(raster->stage, &raster->chunk->positions[3 * i], scene);
        raster->by_eye[i] = see_corner(&raster->stage->eye, scene);
        raster->by_sun[i] = see_corner(&raster->stage->sun, scene);
    }
}

// The weights of a triangle's corners, which are linear in the column and the row.
typedef struct {
    int left, right, top, bottom; // the samples that it may cover, ends included
    int64_t weights[3];           // at the left of the current row
    int64_t per_column[3], per_row[3];
    double share; // one over the sum of the weights
    double depths[3];
    bool faces_away;
} Scan;

static inline bool begin_scan(Scan *scan, const Camera *camera, Band band, const Corner *corners,
                              const uint32_t *ids, bool is_closed) {
    const Corner at[3] = {corners[ids[0]], corners[ids[1]], corners[ids[2]]};
    int64_t area = (int64_t)(at[1].x - at[0].x) * (at[2].y - at[0].y) -
                   (int64_t)(at[1].y - at[0].y) * (at[2].x - at[0].x);
    scan->faces_away = area > 0; // rows run down, which mirrors the winding
    if (area == 0 || (is_closed && scan->faces_away))
        return false;
    int left = (MIN(at[0].x, MIN(at[1].x, at[2].x)) + FINE - 1) >> FINE_BITS;
    int top = (MIN(at[0].y, MIN(at[1].y, at[2].y)) + FINE - 1) >> FINE_BITS;
    int right = MAX(at[0].x, MAX(at[1].x, at[2].x)) >> FINE_BITS;
    int bottom = MAX(at[0].y, MAX(at[1].y, at[2].y)) >> FINE_BITS;
    scan->left = MAX(left, 0);
    scan->top = MAX(top, band.top);
    scan->right = MIN(right, camera->width - 1);
    scan->bottom = MIN(bottom, band.bottom);
    if (scan->left > scan->right || scan->top > scan->bottom)
        return false;
    int64_t sign = area > 0 ? 1 : -1;
    scan->share = 1 / (double)(area * sign);
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const Corner *from = &at[(corner + 1) % 3], *to = &at[(corner + 2) % 3];
        int64_t dx = sign * (to->x - from->x), dy = sign * (to->y - from->y);
        scan->weights[corner] = dx * (scan->top * FINE - from->y) - dy * (scan->left * FINE - from->x);
        scan->per_column[corner] = -dy * FINE;
        scan->per_row[corner] = dx * FINE;
        scan->depths[corner] = at[corner].depth * scan->share;
    }
    return true;
}

// The columns of the current row that are worth testing. Long thin triangles cover little of their box.
static inline void find_span(const Scan *scan, int *first, int *last) {
    int64_t from = 0, to = scan->right - scan->left;
    for (int corner = 0; corner < 3 && to - from > 16; corner++) {
        int64_t weight = scan->weights[corner], step = scan->per_column[corner];
        if (step > 0 && weight < 0)
            from = MAX(from, MIN(-weight / step, to));
        else if (step < 0)
            to = MIN(to, MAX(weight / -step, from));
    }
    *first = (int)from;
    *last = (int)to;
}

// Whether the sample `step` columns along the current row is covered.
static inline bool weigh(const Scan *scan, int step, double weights[3], uint32_t *depth) {
    int64_t a = scan->weights[0] + step * scan->per_column[0],
            b = scan->weights[1] + step * scan->per_column[1];
    int64_t c = scan->weights[2] + step * scan->per_column[2];
    if ((a | b | c) < 0)
        return false;
    weights[0] = (double)a;
    weights[1] = (double)b;
    weights[2] = (double)c;
    *depth = (uint32_t)stage_dot(weights, scan->depths);
    return true;
}

static inline void next_row(Scan *scan) {
    for (int corner = 0; corner < 3; corner++)
        scan->weights[corner] += scan->per_row[corner];
}

// A normal that faces the eye, as 8 bits each of where it meets an octahedron.
static inline uint64_t pack_normal(const Camera *eye, const double normal[3], bool faces_away) {
    double x = stage_dot(normal, eye->axes[0]), y = stage_dot(normal, eye->axes[1]);
    double sum = fabs(x) + fabs(y) + fabs(stage_dot(normal, eye->axes[2]));
    double scale = sum > 0 ? (faces_away ? -127 : 127) / sum : 0;
    return (uint64_t)(int)((x + y) * scale + 127.5) << 8 | (uint64_t)(int)((x - y) * scale + 127.5);
}

static uint64_t face_normal(const Raster *raster, const uint32_t *ids, bool faces_away) {
    const double *positions = raster->chunk->positions;
    float normal[3];
    mesh_face_normal(positions + 3 * (size_t)ids[0], positions + 3 * (size_t)ids[1],
                     positions + 3 * (size_t)ids[2], normal);
    return pack_normal(&raster->stage->eye, (double[]){normal[0], normal[1], normal[2]}, faces_away);
}

static uint64_t blend_normal(const Raster *raster, const uint32_t *ids, const double *weights,
                             bool faces_away) {
    double normal[3] = {0};
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += weights[corner] * raster->chunk->normals[3 * (size_t)ids[corner] + axis];
    return pack_normal(&raster->stage->eye, normal, faces_away);
}

static uint64_t blend_color(const MeshChunk *chunk, const uint32_t *ids, const double *weights,
                            double share) {
    uint64_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (int corner = 0; corner < 3; corner++)
            sum += weights[corner] * chunk->colors[3 * (size_t)ids[corner] + channel];
        color = color << 8 | (uint64_t)(int)(sum * share + 0.5);
    }
    return color;
}

static void draw_for_eye(const Raster *raster, Band band, const uint32_t *ids) {
    const Stage3d *stage = raster->stage;
    const MeshChunk *chunk = raster->chunk;
    Scan scan;
    if (!begin_scan(&scan, &stage->eye, band, raster->by_eye, ids, stage->view->is_closed))
        return;
    uint64_t flat = chunk->normals ? 0 : face_normal(raster, ids, scan.faces_away);
    for (int row = scan.top; row <= scan.bottom; row++, next_row(&scan)) {
        uint64_t *samples = stage->samples + (size_t)row * (size_t)stage->eye.width + scan.left;
        int step, last;
        for (find_span(&scan, &step, &last); step <= last; step++) {
            double weights[3];
            uint32_t depth;
            if (!weigh(&scan, step, weights, &depth) ||
                depth > __atomic_load_n(&samples[step], __ATOMIC_RELAXED) >> SAMPLE_DEPTH_SHIFT)
                continue;
            uint64_t normal = chunk->normals ? blend_normal(raster, ids, weights, scan.faces_away) : flat;
            uint64_t color = chunk->colors ? blend_color(chunk, ids, weights, scan.share) : chunk->color >> 8;
            atomic_min_u64(&samples[step],
                           (uint64_t)depth << SAMPLE_DEPTH_SHIFT | normal << SAMPLE_NORMAL_SHIFT | color);
        }
    }
}

static void draw_for_sun(const Raster *raster, Band band, const uint32_t *ids) {
    const Stage3d *stage = raster->stage;
    Scan scan;
    if (!begin_scan(&scan, &stage->sun, band, raster->by_sun, ids, stage->view->is_closed))
        return;
    for (int row = scan.top; row <= scan.bottom; row++, next_row(&scan)) {
        uint32_t *shadows = stage->shadows + (size_t)row * (size_t)stage->sun.width + scan.left;
        int step, last;
        for (find_span(&scan, &step, &last); step <= last; step++) {
            double weights[3];
            uint32_t depth;
            if (weigh(&scan, step, weights, &depth))
                atomic_min_u32(&shadows[step], depth);
        }
    }
}

// An item is one band of one batch. Even items are the eye's and odd ones the sun's.
static void draw_triangles(void *state, size_t item, int thread) {
    const Raster *raster = state;
    size_t batch = item / 2 / (size_t)raster->bands;
    int index = (int)(item / 2 % (size_t)raster->bands);
    int height = item % 2 == 0 ? raster->stage->eye.height : raster->stage->sun.height;
    int rows = height / raster->bands + 1;
    Band band = {index * rows, MIN((index + 1) * rows, height) - 1};
    for (size_t i = batch * BATCH; i < MIN((batch + 1) * BATCH, raster->chunk->triangle_count); i++) {
        if (item % 2 == 0)
            draw_for_eye(raster, band, &raster->chunk->triangles[3 * i]);
        else
            draw_for_sun(raster, band, &raster->chunk->triangles[3 * i]);
    }
}

void render_raster_chunk(void *stage, const MeshChunk *chunk) {
    Raster raster = {.stage = stage, .chunk = chunk};
    Context *context = raster.stage->context;
    raster.by_eye = CONTEXT_NEW_HOST(context, Corner, 2 * (size_t)chunk->vertex_count);
    if (!raster.by_eye)
        return;
    raster.by_sun = raster.by_eye + chunk->vertex_count;
    context_parallel(context, ((size_t)chunk->vertex_count + BATCH - 1) / BATCH, see_vertices, &raster);
    // Few triangles may be large ones, so the threads then share out the rows instead.
    size_t batches = ((size_t)chunk->triangle_count + BATCH - 1) / BATCH;
    raster.bands = 1 + (int)(2 * (size_t)(context->threads - 1) / MAX(batches, 1));
    context_parallel(context, 2 * batches * (size_t)raster.bands, draw_triangles, &raster);
    context_free(context, raster.by_eye);
}
