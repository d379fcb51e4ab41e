// Writes a scene as binary glTF 2.0, with a named node, a mesh and a material for each part.
#include "api/formats/mesh/gltf_material.h"
#include "api/formats/mesh/gltf_mesh.h"
#include "api/formats/mesh/mesh_formats.h"

#define INSTANCING "EXT_mesh_gpu_instancing"
#define ARRAYS_OF_A_PART (GLTF_ARRAYS_OF_A_MESH + 4) // with a texture, and three for its instances

static char *convert_translation(const void *instances, size_t index, char *out) {
    return item_put(out, &((const Instance *)instances)[index].position, sizeof(Vec3));
}

static char *convert_rotation(const void *instances, size_t index, char *out) {
    const Instance *instance = (const Instance *)instances + index;
    return item_put(item_put(out, &instance->turn_axis, sizeof(Vec3)), &instance->turn_cosine, sizeof(float));
}

static char *convert_scale(const void *instances, size_t index, char *out) {
    return item_put(out, &((const Instance *)instances)[index].scale, sizeof(Vec3));
}

static json_int_t add_instance_array(Gltf *gltf, const ScenePart *part, size_t floats, ItemWriter *convert) {
    return gltf_add_array(gltf,
                          (GltfArray){part->instances, part->instance_count, floats * sizeof(float), convert},
                          (GltfLayout){floats == 3 ? "VEC3" : "VEC4", GL_FLOAT});
}

// These three return what a part's node holds beside its name.

static json_t *place_by_extension(Gltf *gltf, const ScenePart *part, json_int_t mesh) {
    gltf_require_extension(gltf, INSTANCING);
    json_int_t translations = add_instance_array(gltf, part, 3, convert_translation);
    json_int_t rotations = add_instance_array(gltf, part, 4, convert_rotation);
    json_int_t scales = add_instance_array(gltf, part, 3, convert_scale);
    return json_pack("{sI s{s{s{sI sI sI}}}}", "mesh", mesh, "extensions", INSTANCING, "attributes",
                     "TRANSLATION", translations, "ROTATION", rotations, "SCALE", scales);
}

static json_t *place_by_children(Gltf *gltf, const ScenePart *part, json_int_t mesh) {
    json_t *children = json_array();
    for (size_t i = 0; i < part->instance_count && context_ok(gltf->context); i++) {
        const Instance *instance = &part->instances[i];
        Vec3 at = instance->position, axis = instance->turn_axis, scale = instance->scale;
        json_t *node =
            json_pack("{sI s[fff] s[ffff] s[fff]}", "mesh", mesh, "translation", at.x, at.y, at.z, "rotation",
                      axis.x, axis.y, axis.z, instance->turn_cosine, "scale", scale.x, scale.y, scale.z);
        json_array_append_new(children, json_integer(gltf_add(gltf, "nodes", node)));
    }
    return json_pack("{so}", "children", children);
}

static json_t *place_once(GltfPlacing placing, json_int_t mesh) {
    Point3 origin = placing.origin, scale = {placing.scale, placing.scale, placing.scale};
    bool moves = origin.x != 0 || origin.y != 0 || origin.z != 0;
    return json_pack("{sI so* so*}", "mesh", mesh, "translation", moves ? gltf_point(origin) : NULL, "scale",
                     placing.scale != 1 ? gltf_point(scale) : NULL);
}

// `grid` is NULL for a plain file. Returns the index of the part's node.
static json_int_t add_part(Gltf *gltf, const Scene *scene, size_t index, const PositionGrid *grid) {
    const ScenePart *part = &scene->parts[index];
    GltfMesh stored = grid ? gltf_add_packed_mesh(gltf, part, grid) : gltf_add_plain_mesh(gltf, part);
    json_object_set_new(stored.primitive, "material",
                        json_integer(gltf_add_material(gltf, scene, index, grid != NULL)));
    json_int_t mesh =
        gltf_add(gltf, "meshes", json_pack("{ss s[o]}", "name", part->name, "primitives", stored.primitive));
    json_t *node = json_pack("{ss}", "name", part->name);
    json_object_update_new(node, !part->instances ? place_once(stored.placing, mesh)
                                 : grid           ? place_by_extension(gltf, part, mesh)
                                                  : place_by_children(gltf, part, mesh));
    return gltf_add(gltf, "nodes", node);
}

void glb_write_scene(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    Context *context = sink->context;
    if (!scene_check_single_precision(context, scene, "glb"))
        return;
    Gltf gltf = gltf_open(context, ARRAYS_OF_A_PART * scene->part_count);
    PositionGrid grid = options->compress ? gltf_choose_grid(context, scene) : (PositionGrid){0};
    json_t *nodes = scene->part_count > 0 ? json_array() : NULL;
    for (size_t i = 0; i < scene->part_count && context_ok(context); i++)
        json_array_append_new(nodes,
                              json_integer(add_part(&gltf, scene, i, options->compress ? &grid : NULL)));
    gltf_add(&gltf, "scenes", json_pack("{so*}", "nodes", nodes));
    gltf_write(&gltf, sink);
}
