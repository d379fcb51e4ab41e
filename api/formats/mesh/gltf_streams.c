// Floats are stored as whole numbers of a step that is a power of two, which the EXPONENTIAL filter turns
// back into floats. Neighbours then differ in their low bytes only, and the codec packs those differences.
#include "api/formats/mesh/gltf_streams.h"

#include "engine/scene/measure.h"

#include <meshoptimizer.h>

#define MANTISSA_BITS 24 // with the sign
// The steps, as powers of two.
#define POSITION_EXPONENT (-7) // 8 mm, which keeps paint above its road
#define UNTEXTURED_UV_STEPS 16
#define CLAMPED_UV_STEPS 16 // in a texel
#define TURN_EXPONENT (-10)
#define SCALE_EXPONENT (-6)

typedef enum {
    STREAM_POSITIONS,
    STREAM_INDICES,
    STREAM_UVS,
    STREAM_NORMALS,
    STREAM_COLORS,
    STREAM_IDS,
    STREAM_TRANSLATIONS,
    STREAM_ROTATIONS,
    STREAM_SCALES,
    STREAM_COUNT,
} StreamKind;

typedef struct GltfStream {
    StreamKind kind;
    const ScenePart *part;
    const void *source; // its first item; NULL if the part has no such array
    size_t count, stride, item_size;
    int exponent;
    Point3 origin;
    void *items; // as they are before the codec
    uint8_t *packed;
    size_t size; // at first the room that `packed` has
} GltfStream;

static double count_steps(double value, double steps_in_one) {
    const double most = (1 << (MANTISSA_BITS - 1)) - 1;
    return math_round(CLAMP(value * steps_in_one, -most, most));
}

// The finest step, from `exponent` up, that leaves room for values up to `reach`.
static int fit_exponent(int exponent, double reach) {
    return reach > 0 ? MAX(exponent, ilogb(reach) + 2 - MANTISSA_BITS) : exponent;
}

static void round_floats(const GltfStream *stream) {
    const double origin[] = {stream->origin.x, stream->origin.y, stream->origin.z, 0};
    double steps_in_one = ldexp(1, -stream->exponent);
    uint32_t *out = stream->items, exponent = (uint32_t)stream->exponent << MANTISSA_BITS;
    for (size_t item = 0; item < stream->count; item++) {
        const float *values = (const float *)((const char *)stream->source + item * stream->stride);
        for (size_t at = 0; at < stream->item_size / sizeof(float); at++) {
            int32_t steps = (int32_t)count_steps(values[at] - origin[at], steps_in_one);
            *out++ = exponent | ((uint32_t)steps & ((1U << MANTISSA_BITS) - 1));
        }
    }
}

static void fit_uvs(GltfStream *stream) {
    float reach = 0;
    for (const Uv *uv = stream->source; uv < (const Uv *)stream->source + stream->count; uv++)
        reach = MAX(reach, MAX(fabsf(uv->u), fabsf(uv->v)));
    stream->exponent = fit_exponent(stream->exponent, reach);
}

static void prepare_items(GltfStream *stream) {
    const Mesh *mesh = &stream->part->mesh;
    if (stream->kind == STREAM_NORMALS) {
        gltf_round_normals(mesh, NULL, stream->count, stream->items);
    } else if (stream->kind == STREAM_COLORS) {
        gltf_round_colors(mesh, NULL, stream->count, stream->items);
    } else if (stream->kind == STREAM_IDS) {
        gltf_convert_ids(mesh, NULL, stream->count, stream->items);
    } else {
        if (stream->kind == STREAM_UVS)
            fit_uvs(stream);
        round_floats(stream);
    }
}

static void pack_stream(void *streams, size_t index, int thread) {
    GltfStream *stream = (GltfStream *)streams + index;
    if (!stream->source)
        return;
    if (stream->kind == STREAM_INDICES) {
        stream->size = meshopt_encodeIndexBuffer(stream->packed, stream->size, stream->source, stream->count);
        return;
    }
    prepare_items(stream);
    stream->size = meshopt_encodeVertexBuffer(stream->packed, stream->size, stream->items, stream->count,
                                              stream->item_size);
}

// A step is a texel, or less in a texture that is worn once and must meet its neighbour's.
static int uv_exponent(const Material *material) {
    int side = MAX(material->texture.width, material->texture.height);
    return -ilogb(side == 0 ? UNTEXTURED_UV_STEPS : material->is_clamped ? CLAMPED_UV_STEPS * side : side);
}

// `grid` is that of the scene's positions.
static GltfStream plan_stream(const ScenePart *part, StreamKind kind, const GltfStream *grid) {
    const Mesh *mesh = &part->mesh;
    const Instance *first = part->instances;
    size_t vertices = mesh->vertex_count, copies = part->instance_count;
    switch (kind) {
    case STREAM_POSITIONS:
        return (GltfStream){kind,         part,         mesh->positions, vertices,
                            sizeof(Vec3), sizeof(Vec3), grid->exponent,  first ? (Point3){0} : grid->origin};
    case STREAM_INDICES:
        return (GltfStream){kind, part, mesh->triangles, 3 * (size_t)mesh->triangle_count};
    case STREAM_UVS:
        return (GltfStream){
            kind, part, mesh->uvs, vertices, sizeof(Uv), sizeof(Uv), uv_exponent(&part->material)};
    case STREAM_NORMALS:
        return (GltfStream){kind, part, part->is_faceted ? NULL : mesh->normals, vertices, .item_size = 4};
    case STREAM_COLORS:
        return (GltfStream){kind, part, gltf_stores_colors(part) ? mesh->colors : NULL, vertices,
                            .item_size = 4};
    case STREAM_IDS:
        return (GltfStream){kind, part, mesh->ids, vertices, .item_size = sizeof(float)};
    case STREAM_TRANSLATIONS:
        return (GltfStream){kind,           part,          first ? &first->position : NULL,
                            copies,         sizeof *first, sizeof(Vec3),
                            grid->exponent, grid->origin};
    case STREAM_ROTATIONS:
        return (GltfStream){kind,         part,          first ? &first->turn_axis : NULL,
                            copies,       sizeof *first, 4 * sizeof(float),
                            TURN_EXPONENT};
    default:
        return (GltfStream){kind,         part,          first ? &first->scale : NULL, copies, sizeof *first,
                            sizeof(Vec3), SCALE_EXPONENT};
    }
}

static void allocate_stream(Context *context, GltfStream *stream) {
    if (stream->kind == STREAM_INDICES) {
        stream->size = meshopt_encodeIndexBufferBound(stream->count, stream->part->mesh.vertex_count);
    } else {
        stream->size = meshopt_encodeVertexBufferBound(stream->count, stream->item_size);
        stream->items = context_alloc_host(context, stream->count, stream->item_size);
    }
    stream->packed = CONTEXT_NEW_HOST(context, uint8_t, stream->size);
}

static Box3 box_of_scene(Context *context, const Scene *scene) {
    Box3 box = box3_empty();
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        for (size_t copy = 0; part->instances && copy < part->instance_count; copy++)
            box = box3_with(box, part->instances[copy].position);
        if (part->instances)
            continue;
        Box3 own = mesh_bounds(context, &part->mesh);
        box = box3_with(box3_with(box, own.low), own.high);
    }
    return box;
}

// The origin is a whole number of steps, so two files round a point that they share alike.
static GltfStream plan_grid(Context *context, const Scene *scene) {
    Box3 box = box_of_scene(context, scene);
    if (box3_is_empty(box))
        return (GltfStream){.exponent = POSITION_EXPONENT};
    Vec3 middle = box3_middle(box), size = vec3_sub(box.high, box.low);
    return (GltfStream){.exponent = fit_exponent(POSITION_EXPONENT, MAX(MAX(size.x, size.y), size.z) / 2 + 1),
                        .origin = {floorf(middle.x), floorf(middle.y), floorf(middle.z)}};
}

GltfStreams gltf_pack_streams(Context *context, const Scene *scene) {
    gltf_choose_codecs();
    size_t count = STREAM_COUNT * scene->part_count;
    GltfStream grid = plan_grid(context, scene), *streams = CONTEXT_NEW_HOST(context, GltfStream, count);
    for (size_t at = 0; streams && at < count; at++) {
        streams[at] = plan_stream(&scene->parts[at / STREAM_COUNT], at % STREAM_COUNT, &grid);
        if (streams[at].source)
            allocate_stream(context, &streams[at]);
    }
    if (context_ok(context))
        context_parallel(context, count, pack_stream, streams);
    for (size_t at = 0; streams && at < count; at++)
        context_free(context, streams[at].items);
    return (GltfStreams){streams, grid.origin};
}

// Adds nothing for an array that the part lacks.
static void add_attribute(Gltf *gltf, json_t *attributes, const char *name, const GltfStream *stream,
                          GltfLayout layout, const char *filter) {
    if (!stream->source)
        return;
    if (stream->kind == STREAM_NORMALS)
        gltf_require_extension(gltf, GLTF_QUANTIZATION);
    json_int_t view = gltf_add_packed_view(gltf, (GltfArray){stream->packed, stream->size, 1}, stream->count,
                                           stream->item_size, layout.target, filter);
    json_object_set_new(attributes, name, json_integer(gltf_add_accessor(gltf, view, stream->count, layout)));
}

static Point3 as_stored(const GltfStream *stream, Point3 point) {
    double steps_in_one = ldexp(1, -stream->exponent);
    point = point3_minus(point, stream->origin);
    return (Point3){count_steps(point.x, steps_in_one) / steps_in_one,
                    count_steps(point.y, steps_in_one) / steps_in_one,
                    count_steps(point.z, steps_in_one) / steps_in_one};
}

GltfMesh gltf_add_streamed_mesh(Gltf *gltf, const GltfStreams *streams, size_t index) {
    const GltfStream *own = &streams->streams[STREAM_COUNT * index], *indices = &own[STREAM_INDICES];
    const int target = GL_ARRAY_BUFFER;
    json_t *attributes = json_object();
    add_attribute(gltf, attributes, "POSITION", own, (GltfLayout){"VEC3", GL_FLOAT, false, target},
                  "EXPONENTIAL");
    PointBox box = part_bounds(gltf->context, own->part);
    gltf_set_bounds(gltf, json_integer_value(json_object_get(attributes, "POSITION")),
                    (PointBox){as_stored(own, box.low), as_stored(own, box.high)});
    add_attribute(gltf, attributes, "NORMAL", &own[STREAM_NORMALS],
                  (GltfLayout){"VEC3", GL_BYTE, true, target}, "OCTAHEDRAL");
    add_attribute(gltf, attributes, "TEXCOORD_0", &own[STREAM_UVS],
                  (GltfLayout){"VEC2", GL_FLOAT, false, target}, "EXPONENTIAL");
    add_attribute(gltf, attributes, "COLOR_0", &own[STREAM_COLORS],
                  (GltfLayout){"VEC4", GL_UNSIGNED_BYTE, true, target}, NULL);
    add_attribute(gltf, attributes, own->part->id_name, &own[STREAM_IDS],
                  (GltfLayout){"SCALAR", GL_FLOAT, false, target}, NULL);
    json_int_t triangles = gltf_add_packed_indices(gltf, (GltfArray){indices->packed, indices->size, 1},
                                                   indices->count, own->count);
    return (GltfMesh){json_pack("{so sI}", "attributes", attributes, "indices", triangles), {own->origin, 1}};
}

json_t *gltf_add_streamed_instances(Gltf *gltf, const GltfStreams *streams, size_t index) {
    const GltfStream *own = &streams->streams[STREAM_COUNT * index];
    json_t *attributes = json_object();
    add_attribute(gltf, attributes, "TRANSLATION", &own[STREAM_TRANSLATIONS], (GltfLayout){"VEC3", GL_FLOAT},
                  "EXPONENTIAL");
    add_attribute(gltf, attributes, "ROTATION", &own[STREAM_ROTATIONS], (GltfLayout){"VEC4", GL_FLOAT},
                  "EXPONENTIAL");
    add_attribute(gltf, attributes, "SCALE", &own[STREAM_SCALES], (GltfLayout){"VEC3", GL_FLOAT},
                  "EXPONENTIAL");
    return attributes;
}
