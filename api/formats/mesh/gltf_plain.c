#include "api/formats/mesh/gltf_mesh.h"

#define FAR_EXTENTS 256  // a part is far if its distance from the origin is this many times its own size
#define LEAN_ITEM_SIZE 4 // bytes of a normal or a colour

typedef struct {
    const Color *colors;
    uint16_t light[256]; // each sRGB value as the linear one that glTF stores
} LinearColors;

static char *convert_color(const void *state, size_t vertex, char *out) {
    const LinearColors *linear = state;
    Color color = linear->colors[vertex];
    uint16_t channels[] = {linear->light[color_channel(color, 0)], linear->light[color_channel(color, 1)],
                           linear->light[color_channel(color, 2)], UINT16_MAX};
    return item_put(out, channels, sizeof channels);
}

static json_int_t add_colors(Gltf *gltf, const Mesh *mesh) {
    LinearColors *linear = CONTEXT_NEW_HOST(gltf->context, LinearColors, 1);
    if (!linear)
        return 0;
    linear->colors = mesh->colors;
    for (int value = 0; value < 256; value++)
        linear->light[value] = (uint16_t)(color_to_light((uint8_t)value) * UINT16_MAX + 0.5);
    return gltf_add_array(gltf, (GltfArray){linear, mesh->vertex_count, 4 * sizeof(uint16_t), convert_color},
                          (GltfLayout){"VEC4", GL_UNSIGNED_SHORT, true, GL_ARRAY_BUFFER});
}

// Floats would lose the detail of a small part far from the origin. Such a part is stored relative to its own
// centre, and its node moves it back into place.
static Point3 choose_origin(PointBox box) {
    Point3 middle = {(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2,
                     (box.low.z + box.high.z) / 2};
    double distance = fmax(fabs(middle.x), fmax(fabs(middle.y), fabs(middle.z)));
    return distance > FAR_EXTENTS * box_longest_side(box) ? middle : (Point3){0, 0, 0};
}

// Rounds exact positions to floats, and returns the origin that they are measured from.
static Point3 round_positions(Context *context, ScenePart *part) {
    Point3 origin = choose_origin(part_bounds(context, part));
    Vec3 *rounded = CONTEXT_NEW_HOST(context, Vec3, part->mesh.vertex_count);
    for (size_t i = 0; rounded && i < part->mesh.vertex_count; i++) {
        const double *at = &part->exact_positions[3 * i];
        rounded[i] = vec3((float)(at[0] - origin.x), (float)(at[1] - origin.y), (float)(at[2] - origin.z));
    }
    part->mesh.positions = rounded;
    part->exact_positions = NULL;
    return origin;
}

static json_int_t add_floats(Gltf *gltf, const void *data, size_t count, size_t item_size, const char *type) {
    return gltf_add_array(gltf, (GltfArray){data, count, item_size},
                          (GltfLayout){type, GL_FLOAT, .target = GL_ARRAY_BUFFER});
}

static char *convert_id(const void *ids, size_t vertex, char *out) {
    return item_put(out, &(float){(float)((const uint32_t *)ids)[vertex]}, sizeof(float));
}

static json_int_t add_ids(Gltf *gltf, const Mesh *mesh) {
    return gltf_add_array(gltf, (GltfArray){mesh->ids, mesh->vertex_count, sizeof(float), convert_id},
                          (GltfLayout){"SCALAR", GL_FLOAT, .target = GL_ARRAY_BUFFER});
}

// The fourth number says which way the texture's columns run.
static char *convert_tangent(const void *tangents, size_t vertex, char *out) {
    Vec3 tangent = ((const Vec3 *)tangents)[vertex];
    return item_put(out, (float[]){tangent.x, tangent.y, tangent.z, 1}, 4 * sizeof(float));
}

static json_int_t add_tangents(Gltf *gltf, const Mesh *mesh) {
    return gltf_add_array(gltf,
                          (GltfArray){mesh->tangents, mesh->vertex_count, 4 * sizeof(float), convert_tangent},
                          (GltfLayout){"VEC4", GL_FLOAT, .target = GL_ARRAY_BUFFER});
}

static char *convert_normal(const void *normals, size_t vertex, char *out) {
    Vec3 steps = vec3_scale(((const Vec3 *)normals)[vertex], INT8_MAX);
    return item_put(
        out,
        (int8_t[]){(int8_t)math_round(steps.x), (int8_t)math_round(steps.y), (int8_t)math_round(steps.z), 0},
        LEAN_ITEM_SIZE);
}

static json_int_t add_normals(Gltf *gltf, const Mesh *mesh, bool is_lean) {
    if (!is_lean)
        return add_floats(gltf, mesh->normals, mesh->vertex_count, sizeof(Vec3), "VEC3");
    gltf_require_extension(gltf, GLTF_QUANTIZATION);
    return gltf_add_array(gltf,
                          (GltfArray){mesh->normals, mesh->vertex_count, LEAN_ITEM_SIZE, convert_normal},
                          (GltfLayout){"VEC3", GL_BYTE, true, GL_ARRAY_BUFFER});
}

static json_int_t add_lean_colors(Gltf *gltf, const Mesh *mesh) {
    void *items = context_alloc_host(gltf->context, mesh->vertex_count, LEAN_ITEM_SIZE);
    gltf_round_colors(mesh, NULL, mesh->vertex_count, items);
    return gltf_add_array(gltf, (GltfArray){items, mesh->vertex_count, LEAN_ITEM_SIZE},
                          (GltfLayout){"VEC4", GL_UNSIGNED_BYTE, true, GL_ARRAY_BUFFER});
}

static char *convert_short_index(const void *indices, size_t corner, char *out) {
    return item_put(out, &(uint16_t){(uint16_t)((const uint32_t *)indices)[corner]}, sizeof(uint16_t));
}

static json_int_t add_indices(Gltf *gltf, const Mesh *mesh, bool is_lean) {
    bool is_short = is_lean && mesh->vertex_count < UINT16_MAX;
    return gltf_add_array(gltf,
                          (GltfArray){mesh->triangles, 3 * (size_t)mesh->triangle_count,
                                      is_short ? sizeof(uint16_t) : sizeof(uint32_t),
                                      is_short ? convert_short_index : NULL},
                          (GltfLayout){"SCALAR", is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                                       .target = GL_ELEMENT_ARRAY_BUFFER});
}

static GltfMesh add_mesh(Gltf *gltf, const ScenePart *part, bool is_lean) {
    ScenePart stored = *part;
    GltfPlacing placing = {.scale = 1};
    if (stored.exact_positions)
        placing.origin = round_positions(gltf->context, &stored);
    const Mesh *mesh = &stored.mesh;
    json_int_t positions = add_floats(gltf, mesh->positions, mesh->vertex_count, sizeof(Vec3), "VEC3");
    gltf_set_bounds(gltf, positions, part_bounds(gltf->context, &stored));
    json_t *attributes = json_pack("{sI}", "POSITION", positions);
    if (mesh->normals)
        json_object_set_new(attributes, "NORMAL", json_integer(add_normals(gltf, mesh, is_lean)));
    if (mesh->tangents)
        json_object_set_new(attributes, "TANGENT", json_integer(add_tangents(gltf, mesh)));
    if (mesh->uvs)
        json_object_set_new(
            attributes, "TEXCOORD_0",
            json_integer(add_floats(gltf, mesh->uvs, mesh->vertex_count, sizeof(Uv), "VEC2")));
    if (gltf_stores_colors(&stored))
        json_object_set_new(attributes, "COLOR_0",
                            json_integer((is_lean ? add_lean_colors : add_colors)(gltf, mesh)));
    if (mesh->ids)
        json_object_set_new(attributes, part->id_name, json_integer(add_ids(gltf, mesh)));
    json_int_t indices = add_indices(gltf, mesh, is_lean);
    return (GltfMesh){json_pack("{so sI}", "attributes", attributes, "indices", indices), placing};
}

GltfMesh gltf_add_plain_mesh(Gltf *gltf, const ScenePart *part) {
    return add_mesh(gltf, part, false);
}

GltfMesh gltf_add_lean_mesh(Gltf *gltf, const ScenePart *part) {
    return add_mesh(gltf, part, true);
}
