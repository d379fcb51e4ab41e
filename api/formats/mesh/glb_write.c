// Writes a scene as binary glTF 2.0. Each object is a named node, whose mesh has a primitive for each of its
// parts. If they have instances, each part is a node with a mesh of its own instead.
#include "api/formats/mesh/gltf_instances.h"
#include "api/formats/mesh/gltf_material.h"
#include "api/formats/mesh/gltf_streams.h"
#include "api/formats/mesh/mesh_formats.h"

#define ARRAYS_OF_A_PART (GLTF_ARRAYS_OF_A_MESH + GLTF_ARRAYS_OF_A_MATERIAL + GLTF_ARRAYS_OF_INSTANCES)

typedef enum {
    STORE_PLAIN,
    STORE_LEAN,
    STORE_PACKED,
    STORE_STREAMED,
} MeshStorage;

typedef struct {
    Gltf gltf;
    const Scene *scene;
    GltfMaterials materials;
    MeshStorage storage;
    PositionGrid grid;   // if it is packed
    GltfStreams streams; // if it is streamed
} GlbWriter;

static json_t *describe_placing(GltfPlacing placing) {
    Point3 origin = placing.origin, scale = {placing.scale, placing.scale, placing.scale};
    bool moves = origin.x != 0 || origin.y != 0 || origin.z != 0;
    return json_pack("{so* so*}", "translation", moves ? gltf_point(origin) : NULL, "scale",
                     placing.scale != 1 ? gltf_point(scale) : NULL);
}

// The parts from `first` up to `end` are all placed alike. Returns the mesh's index.
static json_int_t add_mesh(GlbWriter *writer, const char *name, size_t first, size_t end,
                           GltfPlacing *placing) {
    Gltf *gltf = &writer->gltf;
    json_t *primitives = json_array();
    for (size_t index = first; index < end; index++) {
        const ScenePart *part = &writer->scene->parts[index];
        GltfMesh stored = writer->storage == STORE_PLAIN  ? gltf_add_plain_mesh(gltf, part)
                          : writer->storage == STORE_LEAN ? gltf_add_lean_mesh(gltf, part)
                          : writer->storage == STORE_PACKED
                              ? gltf_add_packed_mesh(gltf, part, &writer->grid)
                              : gltf_add_streamed_mesh(gltf, &writer->streams, index);
        json_object_set_new(stored.primitive, "material",
                            json_integer(gltf_add_material(gltf, &writer->materials, index)));
        json_array_append_new(primitives, stored.primitive);
        *placing = stored.placing;
    }
    return gltf_add(gltf, "meshes", json_pack("{ss so}", "name", name, "primitives", primitives));
}

static json_int_t add_node(GlbWriter *writer, const char *name, json_t *content) {
    json_t *node = json_pack("{ss}", "name", name);
    json_object_update_new(node, content);
    return writer->gltf.leaf_count + gltf_add(&writer->gltf, "nodes", node);
}

static json_int_t add_instanced(GlbWriter *writer, size_t index) {
    Gltf *gltf = &writer->gltf;
    const ScenePart *part = &writer->scene->parts[index];
    const char *name = part->shape_name ? part->shape_name : part->name;
    json_int_t mesh = add_mesh(writer, name, index, index + 1, &(GltfPlacing){0});
    if (writer->storage == STORE_PLAIN)
        return add_node(writer, name, gltf_place_by_children(gltf, part, mesh, writer->scene->decimals));
    if (writer->storage != STORE_STREAMED)
        return add_node(writer, name,
                        gltf_place_by_extension(gltf, gltf_add_plain_instances(gltf, part), mesh));
    json_t *content =
        gltf_place_by_extension(gltf, gltf_add_streamed_instances(gltf, &writer->streams, index), mesh);
    json_object_update_new(content, describe_placing((GltfPlacing){writer->streams.origin, 1}));
    return add_node(writer, name, content);
}

// Returns the index of its node.
static json_int_t add_object(GlbWriter *writer, size_t first, size_t end) {
    const ScenePart *part = &writer->scene->parts[first];
    if (!part->instances) {
        GltfPlacing placing = {.scale = 1};
        json_t *content = json_pack("{sI}", "mesh", add_mesh(writer, part->name, first, end, &placing));
        json_object_update_new(content, describe_placing(placing));
        return add_node(writer, part->name, content);
    }
    if (end == first + 1 && !part->shape_name)
        return add_instanced(writer, first);
    json_t *children = json_array();
    for (size_t index = first; index < end; index++)
        json_array_append_new(children, json_integer(add_instanced(writer, index)));
    return add_node(writer, part->name, json_pack("{so}", "children", children));
}

// Takes the nodes of the objects, and returns those of the scene.
static json_t *place_objects(GlbWriter *writer, json_t *nodes) {
    if (!nodes || !writer->scene->matrix)
        return nodes;
    json_t *matrix = json_array();
    for (size_t at = 0; at < SCENE_MATRIX_SIZE; at++)
        json_array_append_new(matrix, json_real(writer->scene->matrix[at]));
    return json_pack("[I]",
                     add_node(writer, "scene", json_pack("{so so}", "matrix", matrix, "children", nodes)));
}

static void prepare_storage(GlbWriter *writer) {
    const Scene *scene = writer->scene;
    if (writer->storage == STORE_PACKED)
        writer->grid = gltf_choose_grid(writer->gltf.context, scene);
    if (writer->storage == STORE_STREAMED)
        writer->streams = gltf_pack_streams(writer->gltf.context, scene);
    for (size_t i = 0; i < scene->part_count && writer->storage == STORE_PLAIN; i++)
        writer->gltf.leaf_count += scene->parts[i].instances ? scene->parts[i].instance_count : 0;
}

static void write_file(Sink *sink, const Scene *scene, MeshStorage storage) {
    Context *context = sink->context;
    if (!scene_check_single_precision(context, scene, "glb"))
        return;
    GlbWriter writer = {gltf_open(context, ARRAYS_OF_A_PART * scene->part_count), scene,
                        gltf_open_materials(context, scene, storage != STORE_PLAIN), storage};
    prepare_storage(&writer);
    json_t *nodes = scene->part_count > 0 ? json_array() : NULL;
    for (size_t first = 0, end; first < scene->part_count && context_ok(context); first = end) {
        end = first + 1;
        while (end < scene->part_count && scene_continues_object(scene, end))
            end++;
        json_array_append_new(nodes, json_integer(add_object(&writer, first, end)));
    }
    gltf_add(&writer.gltf, "scenes", json_pack("{so*}", "nodes", place_objects(&writer, nodes)));
    gltf_write(&writer.gltf, sink);
}

static MeshStorage compressed_storage(const Scene *scene) {
    return scene->is_detailed ? STORE_STREAMED : STORE_PACKED;
}

void glb_write_scene(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    write_file(sink, scene, options->compress ? compressed_storage(scene) : STORE_PLAIN);
}

void glb_write_tile(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    write_file(sink, scene, options->compress ? compressed_storage(scene) : STORE_LEAN);
}
