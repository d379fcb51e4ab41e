#include "api/formats/mesh/gltf_mesh.h"

#define FAR_EXTENTS 256 // a part is far if its distance from the origin is this many times its own size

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

GltfMesh gltf_add_plain_mesh(Gltf *gltf, const ScenePart *part) {
    ScenePart stored = *part;
    GltfPlacing placing = {.scale = 1};
    if (stored.exact_positions)
        placing.origin = round_positions(gltf->context, &stored);
    const Mesh *mesh = &stored.mesh;
    json_int_t positions = add_floats(gltf, mesh->positions, mesh->vertex_count, sizeof(Vec3), "VEC3");
    gltf_set_bounds(gltf, positions, part_bounds(gltf->context, &stored));
    json_t *attributes = json_pack("{sI}", "POSITION", positions);
    if (mesh->normals)
        json_object_set_new(
            attributes, "NORMAL",
            json_integer(add_floats(gltf, mesh->normals, mesh->vertex_count, sizeof(Vec3), "VEC3")));
    if (mesh->uvs)
        json_object_set_new(
            attributes, "TEXCOORD_0",
            json_integer(add_floats(gltf, mesh->uvs, mesh->vertex_count, sizeof(Uv), "VEC2")));
    if (gltf_stores_colors(&stored))
        json_object_set_new(attributes, "COLOR_0", json_integer(add_colors(gltf, mesh)));
    if (mesh->ids)
        json_object_set_new(attributes, part->id_name, json_integer(add_ids(gltf, mesh)));
    json_int_t indices =
        gltf_add_array(gltf, (GltfArray){mesh->triangles, 3 * (size_t)mesh->triangle_count, sizeof(uint32_t)},
                       (GltfLayout){"SCALAR", GL_UNSIGNED_INT, .target = GL_ELEMENT_ARRAY_BUFFER});
    return (GltfMesh){json_pack("{so sI}", "attributes", attributes, "indices", indices), placing};
}
