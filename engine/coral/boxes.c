#include "engine/coral/boxes.h"

#include "engine/coral/finish.h"
#include "kernels/random.h"

enum {
    CUBES_PER_PARTICLE = 3,
    ALL_FACES = 63,
    CHUNK_PARTICLES = BOXES_CHUNK_VERTICES / (8 * CUBES_PER_PARTICLE),
};

// Counter-clockwise from outside. Corner c has x, y and z in bits 0, 1 and 2.
static const uint8_t face_corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                           {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

typedef struct {
    double positions[3 * BOXES_CHUNK_VERTICES];
    uint8_t colors[3 * BOXES_CHUNK_VERTICES];
    uint32_t triangles[3 * 12 * CUBES_PER_PARTICLE * CHUNK_PARTICLES];
    uint32_t vertex_count, triangle_count;
} Batch;

typedef struct {
    double centre[3], edges[3][3];
    uint8_t color[3];
} Box;

static uint32_t add_corner(Batch *batch, const Box *box, int corner, double scale) {
    size_t vertex = batch->vertex_count++;
    for (int axis = 0; axis < 3; axis++) {
        double at = box->centre[axis];
        for (int edge = 0; edge < 3; edge++)
            at += ((corner >> edge & 1) - 0.5) * box->edges[edge][axis];
        batch->positions[3 * vertex + axis] = at * scale;
    }
    memcpy(&batch->colors[3 * vertex], box->color, 3);
    return (uint32_t)vertex;
}

static void add_box(Batch *batch, const Box *box, int faces, double scale) {
    const int order[6] = {0, 1, 2, 0, 2, 3};
    uint32_t vertices[8];
    memset(vertices, 0xff, sizeof vertices);
    for (int face = 0; face < 6; face++) {
        if (!(faces >> face & 1))
            continue;
        for (int i = 0; i < 6; i++) {
            int corner = face_corners[face][order[i]];
            if (vertices[corner] == UINT32_MAX)
                vertices[corner] = add_corner(batch, box, corner, scale);
            batch->triangles[3 * batch->triangle_count + i] = vertices[corner];
        }
        batch->triangle_count += 2;
    }
}

// Turned by a random quaternion, which need not be of unit length in this form.
static void tumble(Box *box, uint64_t seed) {
    double w = random_signed(seed, 0), x = random_signed(seed, 1), y = random_signed(seed, 2);
    double z = random_signed(seed, 3), side = 0.75 + 0.6 * random_unit(seed, 4);
    double scale = side / (w * w + x * x + y * y + z * z);
    const double turn[3][3] = {{w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)},
                               {2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)},
                               {2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z}};
    for (int axis = 0; axis < 3; axis++) {
        box->centre[axis] += 0.2 * random_signed(seed, 5 + axis);
        for (int edge = 0; edge < 3; edge++)
            box->edges[edge][axis] = turn[edge][axis] * scale;
    }
}

static void add_particle(Batch *batch, const Boxes *boxes, Site site, uint32_t i) {
    Box box = {.centre = {site.x, site.y, site.z}, .edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    skeleton_color(&boxes->shape, box.centre, boxes->balls[i].tint, box.color);
    if (boxes->open_faces) {
        add_box(batch, &box, boxes->open_faces[i], boxes->scale);
        return;
    }
    for (int cube = 0; cube < CUBES_PER_PARTICLE; cube++) {
        Box tumbled = box;
        tumble(&tumbled, random_hash(boxes->shape.seed, (uint64_t)i * CUBES_PER_PARTICLE + cube));
        add_box(batch, &tumbled, ALL_FACES, boxes->scale);
    }
}

static void emit_boxes(Context *context, const void *model, const MeshSink *sink) {
    const Boxes *boxes = model;
    const Site *sites = result_data(boxes->shape.result, "positions");
    Batch *batch = CONTEXT_NEW_HOST(context, Batch, 1);
    for (uint32_t first = 0; first < boxes->shape.count && context_ok(context); first += CHUNK_PARTICLES) {
        batch->vertex_count = batch->triangle_count = 0;
        for (uint32_t i = first; i < MIN(first + CHUNK_PARTICLES, boxes->shape.count); i++)
            add_particle(batch, boxes, sites[i], i);
        if (batch->triangle_count > 0)
            sink->take(sink->state,
                       &(MeshChunk){"coral", boxes->shape.color, batch->positions, NULL, batch->colors,
                                    batch->vertex_count, batch->triangles, batch->triangle_count});
    }
    context_free(context, batch);
}

static void find_open_faces(Context *context, Boxes *boxes) {
    uint32_t count = boxes->shape.count;
    NeighbourArgs args = coral_index(context, result_data(boxes->shape.result, "positions"), count);
    boxes->open_faces = args.open_faces = CONTEXT_NEW(context, uint8_t, count);
    coral_find_open_faces(context, count, &args);
    context_free(context, args.slots);
    if (!context_ok(context))
        return;
    for (uint32_t i = 0; i < count; i++)
        boxes->triangle_count += 2 * bits_set(args.open_faces[i]);
}

Boxes *boxes_make(Context *context, const CoralShape *shape) {
    Boxes *boxes = CONTEXT_NEW_HOST(context, Boxes, 1);
    if (!boxes)
        return NULL;
    *boxes = (Boxes){.shape = *shape, .balls = skeleton_make(context, shape).balls, .scale = 1};
    if (shape->style == CORAL_VOXELS)
        find_open_faces(context, boxes);
    else
        boxes->triangle_count = (uint64_t)shape->count * CUBES_PER_PARTICLE * 12;
    return context_ok(context) ? boxes : NULL;
}

Mesh boxes_mesh(const Boxes *boxes, int decimals) {
    return (Mesh){emit_boxes, boxes, decimals};
}
