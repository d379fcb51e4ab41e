// Compresses a mesh: its triangles and vertices are put in an order that packs well, its attributes are
// rounded to small integers (KHR_mesh_quantization), and meshoptimizer's codecs pack them
// (EXT_meshopt_compression).
#include "api/formats/mesh/gltf_mesh.h"

#include "engine/scene/measure.h"

#include <meshoptimizer.h>
#include <pthread.h>

#define NORMAL_BITS 8
#define SMALL_ITEM_SIZE 4 // bytes of a normal, a colour or an id
#define UNUSED_VERTEX UINT32_MAX
#define WIDEST_FAN 256      // triangles
#define CODEC_CACHE_SIZE 16 // vertices
// Positions keep one decimal place fewer than a text format gives them.
#define DECIMALS_GIVEN_UP 1

// A mesh's vertices in their new order.
typedef struct {
    Gltf *gltf;
    const ScenePart *part;
    uint32_t *originals; // each one's old index
    size_t count;
} PackedVertices;

// These are the versions of the codecs that the extension prescribes.
static void choose_codecs(void) {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
}

void gltf_choose_codecs(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_codecs);
}

// Positions that are rounded to a power of two end in zeros, which pack well even as floats.
PositionGrid gltf_choose_grid(Context *context, const Scene *scene) {
    PointBox all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < scene->part_count; i++) {
        if (scene->parts[i].instances)
            continue;
        PointBox box = part_bounds(context, &scene->parts[i]);
        all.low =
            (Point3){fmin(all.low.x, box.low.x), fmin(all.low.y, box.low.y), fmin(all.low.z, box.low.z)};
        all.high = (Point3){fmax(all.high.x, box.high.x), fmax(all.high.y, box.high.y),
                            fmax(all.high.z, box.high.z)};
    }
    double step = box_longest_side(all) / UINT16_MAX;
    double coarsest = scene->decimals < 0 ? INFINITY : math_pow(10, DECIMALS_GIVEN_UP - scene->decimals);
    if (step <= coarsest)
        return (PositionGrid){all.low, step > 0 ? step : 1, true};
    return (PositionGrid){.step = ldexp(1, ilogb(coarsest))};
}

// Frees the items.
static json_int_t add_attribute(const PackedVertices *vertices, void *items, size_t item_size,
                                GltfLayout layout, const char *filter) {
    Gltf *gltf = vertices->gltf;
    size_t room = meshopt_encodeVertexBufferBound(vertices->count, item_size);
    uint8_t *packed = CONTEXT_NEW_HOST(gltf->context, uint8_t, room);
    size_t size = packed ? meshopt_encodeVertexBuffer(packed, room, items, vertices->count, item_size) : 0;
    context_free(gltf->context, items);
    packed = context_resize(gltf->context, packed, size, size, 1);
    layout.target = GL_ARRAY_BUFFER;
    json_int_t view = gltf_add_packed_view(gltf, (GltfArray){packed, size, 1}, vertices->count, item_size,
                                           layout.target, filter);
    return gltf_add_accessor(gltf, view, vertices->count, layout);
}

// A vertex's position in steps of the grid, rounded.
static Point3 on_grid(const ScenePart *part, uint32_t vertex, const PositionGrid *grid) {
    const double *exact = part->exact_positions;
    Point3 at = exact ? point_at(&(Points){exact, part->mesh.vertex_count, 3}, vertex)
                      : (Point3){part->mesh.positions[vertex].x, part->mesh.positions[vertex].y,
                                 part->mesh.positions[vertex].z};
    at = point3_minus(at, grid->origin);
    return (Point3){floor(at.x / grid->step + 0.5), floor(at.y / grid->step + 0.5),
                    floor(at.z / grid->step + 0.5)};
}

static json_int_t add_bounded(const PackedVertices *vertices, void *items, size_t item_size, int component,
                              Box3 box) {
    json_int_t accessor = add_attribute(vertices, items, item_size, (GltfLayout){"VEC3", component}, NULL);
    gltf_set_bounds(vertices->gltf, accessor,
                    (PointBox){{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}});
    return accessor;
}

static json_int_t add_short_positions(const PackedVertices *vertices, const PositionGrid *grid) {
    gltf_require_extension(vertices->gltf, GLTF_QUANTIZATION);
    uint16_t(*items)[4] = context_alloc_host(vertices->gltf->context, vertices->count, sizeof *items);
    Box3 box = box3_empty();
    for (size_t i = 0; items && i < vertices->count; i++) {
        Point3 at = on_grid(vertices->part, vertices->originals[i], grid);
        memcpy(items[i], (uint16_t[]){(uint16_t)at.x, (uint16_t)at.y, (uint16_t)at.z, 0}, sizeof *items);
        box = box3_with(box, vec3((float)at.x, (float)at.y, (float)at.z));
    }
    return add_bounded(vertices, items, sizeof *items, GL_UNSIGNED_SHORT, box);
}

// With no grid they are not rounded.
static json_int_t add_float_positions(const PackedVertices *vertices, const PositionGrid *grid) {
    Vec3 *items = CONTEXT_NEW_HOST(vertices->gltf->context, Vec3, vertices->count);
    Box3 box = box3_empty();
    for (size_t i = 0; items && i < vertices->count; i++) {
        if (grid) {
            Point3 at = on_grid(vertices->part, vertices->originals[i], grid);
            items[i] =
                vec3((float)(at.x * grid->step), (float)(at.y * grid->step), (float)(at.z * grid->step));
        } else {
            items[i] = vertices->part->mesh.positions[vertices->originals[i]];
        }
        box = box3_with(box, items[i]);
    }
    return add_bounded(vertices, items, sizeof *items, GL_FLOAT, box);
}

void gltf_round_normals(const Mesh *mesh, const uint32_t *order, size_t count, void *items) {
    for (size_t i = 0; items && i < count; i++) {
        Vec3 normal = mesh->normals[order ? order[i] : i];
        meshopt_encodeFilterOct((int8_t *)items + SMALL_ITEM_SIZE * i, 1, SMALL_ITEM_SIZE, NORMAL_BITS,
                                (float[]){normal.x, normal.y, normal.z, 0});
    }
}

static json_int_t add_normals(const PackedVertices *vertices) {
    gltf_require_extension(vertices->gltf, GLTF_QUANTIZATION);
    void *items = context_alloc_host(vertices->gltf->context, vertices->count, SMALL_ITEM_SIZE);
    gltf_round_normals(&vertices->part->mesh, vertices->originals, vertices->count, items);
    return add_attribute(vertices, items, SMALL_ITEM_SIZE, (GltfLayout){"VEC3", GL_BYTE, true}, "OCTAHEDRAL");
}

// They only turn a normal map, so a few bits are enough.
static json_int_t add_tangents(const PackedVertices *vertices) {
    const int bits = 4;
    int8_t *items = context_alloc_host(vertices->gltf->context, vertices->count, SMALL_ITEM_SIZE);
    for (size_t i = 0; items && i < vertices->count; i++) {
        Vec3 tangent = vertices->part->mesh.tangents[vertices->originals[i]];
        meshopt_encodeFilterOct(items + SMALL_ITEM_SIZE * i, 1, SMALL_ITEM_SIZE, bits,
                                (float[]){tangent.x, tangent.y, tangent.z, 1});
    }
    return add_attribute(vertices, items, SMALL_ITEM_SIZE, (GltfLayout){"VEC4", GL_BYTE, true}, "OCTAHEDRAL");
}

// Those of a normal map lie within it. They keep a quarter of a texel or better, and end in zeros, which pack
// well.
static json_int_t add_short_uvs(const PackedVertices *vertices) {
    const Texture *map = &vertices->part->material.normal_map;
    int step = 1 << MAX(14 - bits_needed((uint64_t)MAX(map->width, map->height)), 0);
    uint16_t(*items)[2] = context_alloc_host(vertices->gltf->context, vertices->count, sizeof *items);
    for (size_t i = 0; items && i < vertices->count; i++) {
        Uv uv = vertices->part->mesh.uvs[vertices->originals[i]];
        items[i][0] = (uint16_t)(step * math_round(uv.u * UINT16_MAX / (float)step));
        items[i][1] = (uint16_t)(step * math_round(uv.v * UINT16_MAX / (float)step));
    }
    return add_attribute(vertices, items, sizeof *items, (GltfLayout){"VEC2", GL_UNSIGNED_SHORT, true}, NULL);
}

static json_int_t add_uvs(const PackedVertices *vertices) {
    if (vertices->part->material.normal_map.pixels)
        return add_short_uvs(vertices);
    Uv *items = CONTEXT_NEW_HOST(vertices->gltf->context, Uv, vertices->count);
    for (size_t i = 0; items && i < vertices->count; i++)
        items[i] = vertices->part->mesh.uvs[vertices->originals[i]];
    return add_attribute(vertices, items, sizeof *items, (GltfLayout){"VEC2", GL_FLOAT}, NULL);
}

void gltf_round_colors(const Mesh *mesh, const uint32_t *order, size_t count, void *items) {
    uint8_t light[256], *out = items;
    for (int value = 0; value < 256; value++)
        light[value] = (uint8_t)(color_to_light((uint8_t)value) * UINT8_MAX + 0.5);
    for (size_t i = 0; items && i < count; i++)
        for (int channel = 0; channel < 4; channel++)
            *out++ = light[color_channel(mesh->colors[order ? order[i] : i], channel)];
}

static json_int_t add_colors(const PackedVertices *vertices) {
    void *items = context_alloc_host(vertices->gltf->context, vertices->count, SMALL_ITEM_SIZE);
    gltf_round_colors(&vertices->part->mesh, vertices->originals, vertices->count, items);
    return add_attribute(vertices, items, SMALL_ITEM_SIZE, (GltfLayout){"VEC4", GL_UNSIGNED_BYTE, true},
                         NULL);
}

// glTF allows no attribute of 32-bit integers, and a float holds an id exactly.
void gltf_convert_ids(const Mesh *mesh, const uint32_t *order, size_t count, void *items) {
    for (size_t i = 0; items && i < count; i++)
        ((float *)items)[i] = (float)mesh->ids[order ? order[i] : i];
}

static json_int_t add_ids(const PackedVertices *vertices) {
    void *items = context_alloc_host(vertices->gltf->context, vertices->count, SMALL_ITEM_SIZE);
    gltf_convert_ids(&vertices->part->mesh, vertices->originals, vertices->count, items);
    return add_attribute(vertices, items, SMALL_ITEM_SIZE, (GltfLayout){"SCALAR", GL_FLOAT}, NULL);
}

// Numbers the vertices in the order of their first use.
static void renumber(PackedVertices *vertices, uint32_t *indices, size_t index_count) {
    Context *context = vertices->gltf->context;
    uint32_t old_count = vertices->part->mesh.vertex_count;
    uint32_t *places = CONTEXT_NEW_HOST(context, uint32_t, old_count);
    vertices->originals = CONTEXT_NEW_HOST(context, uint32_t, old_count);
    if (!context_ok(context))
        return;
    vertices->count = meshopt_optimizeVertexFetchRemap(places, indices, index_count, old_count);
    meshopt_remapIndexBuffer(indices, indices, index_count, places);
    for (uint32_t old = 0; old < old_count; old++)
        if (places[old] != UNUSED_VERTEX)
            vertices->originals[places[old]] = old;
    context_free(context, places);
}

static bool has_wide_fan(Context *context, const Mesh *mesh) {
    uint32_t *uses = CONTEXT_NEW_HOST(context, uint32_t, mesh->vertex_count);
    if (!uses)
        return false;
    memset(uses, 0, mesh->vertex_count * sizeof *uses);
    bool is_wide = false;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count && !is_wide; corner++)
        is_wide = ++uses[mesh->triangles[corner]] > WIDEST_FAN;
    context_free(context, uses);
    return is_wide;
}

// The order that packs best takes time by the square of the number of triangles around a vertex, and a flat
// hull is one fan.
static void order_triangles(Context *context, const Mesh *mesh, uint32_t *indices) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    if (has_wide_fan(context, mesh))
        meshopt_optimizeVertexCacheFifo(indices, mesh->triangles, count, mesh->vertex_count,
                                        CODEC_CACHE_SIZE);
    else
        meshopt_optimizeVertexCacheStrip(indices, mesh->triangles, count, mesh->vertex_count);
}

json_int_t gltf_add_packed_indices(Gltf *gltf, GltfArray packed, size_t count, size_t vertex_count) {
    bool is_short = vertex_count < UINT16_MAX;
    json_int_t view = gltf_add_packed_view(
        gltf, packed, count, is_short ? sizeof(uint16_t) : sizeof(uint32_t), GL_ELEMENT_ARRAY_BUFFER, NULL);
    return gltf_add_accessor(gltf, view, count,
                             (GltfLayout){"SCALAR", is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT});
}

// Also puts the vertices in their order.
static json_int_t add_indices(PackedVertices *vertices) {
    Gltf *gltf = vertices->gltf;
    const Mesh *mesh = &vertices->part->mesh;
    size_t count = 3 * (size_t)mesh->triangle_count,
           room = meshopt_encodeIndexBufferBound(count, mesh->vertex_count);
    uint32_t *indices = CONTEXT_NEW_HOST(gltf->context, uint32_t, count);
    if (indices)
        order_triangles(gltf->context, mesh, indices);
    renumber(vertices, indices, count);
    uint8_t *packed = CONTEXT_NEW_HOST(gltf->context, uint8_t, room);
    size_t size = packed ? meshopt_encodeIndexBuffer(packed, room, indices, count) : 0;
    context_free(gltf->context, indices);
    packed = context_resize(gltf->context, packed, size, size, 1);
    return gltf_add_packed_indices(gltf, (GltfArray){packed, size, 1}, count, vertices->count);
}

// A mesh with instances keeps its floats, since glTF would apply its node's scale after theirs.
GltfMesh gltf_add_packed_mesh(Gltf *gltf, const ScenePart *part, const PositionGrid *grid) {
    gltf_choose_codecs();
    PackedVertices vertices = {gltf, part};
    json_int_t indices = add_indices(&vertices);
    bool is_short = grid->fits_16_bits && !part->instances;
    json_t *attributes = json_pack("{sI}", "POSITION",
                                   is_short ? add_short_positions(&vertices, grid)
                                            : add_float_positions(&vertices, part->instances ? NULL : grid));
    if (part->mesh.normals)
        json_object_set_new(attributes, "NORMAL", json_integer(add_normals(&vertices)));
    if (part->mesh.tangents)
        json_object_set_new(attributes, "TANGENT", json_integer(add_tangents(&vertices)));
    if (part->mesh.uvs)
        json_object_set_new(attributes, "TEXCOORD_0", json_integer(add_uvs(&vertices)));
    if (gltf_stores_colors(part))
        json_object_set_new(attributes, "COLOR_0", json_integer(add_colors(&vertices)));
    if (part->mesh.ids)
        json_object_set_new(attributes, part->id_name, json_integer(add_ids(&vertices)));
    context_free(gltf->context, vertices.originals);
    return (GltfMesh){json_pack("{so sI}", "attributes", attributes, "indices", indices),
                      is_short ? (GltfPlacing){grid->origin, grid->step} : (GltfPlacing){.scale = 1}};
}
