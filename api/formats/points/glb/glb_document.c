#include "api/formats/points/glb/glb_document.h"

#include "api/io/json_scan.h"
#include "kernels/math/math.h"

enum {
    VERSION_AT = 4,
    FIRST_CHUNK_AT = 12,
    CHUNK_HEADER_SIZE = 8,
    GLTF_VERSION = 2,
    WORD_SIZE = 40,
    FIRST_COMPONENT_TYPE = 5120,
    MAX_PACKING = 64, // meshoptimizer's codec spends at least two bits on 16 bytes
    DESCRIPTION_SIZE = 160,
};

// A member that is absent is a scan with no text, in which nothing is found.
static JsonScan member(JsonScan object, const char *name) {
    char key[WORD_SIZE];
    for (bool first = true; object.at && json_scan_member(&object, &first, key, sizeof key);
         json_scan_skip(&object))
        if (strcmp(key, name) == 0)
            return object;
    return (JsonScan){0};
}

static JsonScan extension(JsonScan object, const char *name) {
    return member(member(object, "extensions"), name);
}

static bool is_word(JsonScan value, const char *word) {
    char text[WORD_SIZE];
    return value.at && json_scan_string(&value, text, sizeof text) && strcmp(text, word) == 0;
}

// A whole number that is less than `end`, or else `absent` if there is no such member.
static uint32_t whole(GlbDocument *document, JsonScan value, uint32_t end, uint32_t absent) {
    double number;
    if (!value.at)
        return absent;
    if (json_scan_number(&value, &number) && number >= 0 && number < end && number == floor(number))
        return (uint32_t)number;
    glb_fail(document, "with an index or a size that is out of range");
    return absent;
}

static uint32_t size_in(GlbDocument *document, JsonScan object, const char *name) {
    return whole(document, member(object, name), UINT32_MAX, 0);
}

// Leaves the values as they are if there is no such member.
static bool read_numbers(GlbDocument *document, JsonScan list, double *values, size_t count) {
    if (!list.at)
        return false;
    size_t found = 0;
    for (bool first = true; json_scan_item(&list, &first) && found < count; found++)
        json_scan_number(&list, &values[found]);
    return (found == count && !list.expected) || glb_fail(document, "with a node whose place is not numbers");
}

#define FOR_EACH_ITEM(list)                                                                                  \
    for (bool first = true; (list).at && json_scan_item(&(list), &first); json_scan_skip(&(list)))

static size_t count_items(JsonScan list) {
    size_t count = 0;
    FOR_EACH_ITEM (list)
        count++;
    return count;
}

static void *new_list(GlbDocument *document, JsonScan list, size_t item_size, uint32_t *count) {
    size_t items = count_items(list);
    if (items > GLB_MAX_ITEMS)
        context_fail(document->context, STATUS_TOO_LARGE,
                     "is a GLB file with more than the limit of %d nodes, meshes or accessors",
                     GLB_MAX_ITEMS);
    *count = (uint32_t)items;
    return context_alloc_host(document->context, items, item_size);
}

// Only the first buffer can be in the file itself, and then it has no URI.
static Slice bytes_of(GlbDocument *document, JsonScan range, Slice stored) {
    size_t offset = size_in(document, range, "byteOffset"), size = size_in(document, range, "byteLength");
    if (size_in(document, range, "buffer") != 0 || !stored.at)
        return (Slice){0};
    if (offset + size > slice_size(stored)) {
        glb_fail(document, "that is cut short");
        return (Slice){0};
    }
    return (Slice){stored.at + offset, stored.at + offset + size};
}

static GlbView read_view(GlbDocument *document, JsonScan json, Slice stored) {
    JsonScan packing = extension(json, "EXT_meshopt_compression");
    if (!packing.at)
        return (GlbView){bytes_of(document, json, stored), size_in(document, json, "byteStride")};
    JsonScan filter = member(packing, "filter"), mode = member(packing, "mode");
    GlbView view = {bytes_of(document, packing, stored), size_in(document, packing, "byteStride"),
                    size_in(document, packing, "count"),
                    is_word(filter, "OCTAHEDRAL")    ? GLB_OCTAHEDRAL
                    : is_word(filter, "QUATERNION")  ? GLB_QUATERNION
                    : is_word(filter, "EXPONENTIAL") ? GLB_EXPONENTIAL
                                                     : GLB_UNFILTERED,
                    is_word(mode, "TRIANGLES") ? GLB_PACKED_TRIANGLES
                    : is_word(mode, "INDICES") ? GLB_PACKED_INDICES
                                               : GLB_PACKED_ATTRIBUTES};
    document->unpacked_size += view.bytes.at ? (size_t)view.packed_count * view.stride : 0;
    if (stored.at && document->unpacked_size > MAX_PACKING * slice_size(stored))
        glb_fail(document, "that claims more vertices than it can hold");
    return view;
}

static GlbAccessor read_accessor(GlbDocument *document, JsonScan json) {
    static const Scalar types[] = {{'i', 1}, {'u', 1}, {'i', 2}, {'u', 2}, {'i', 4}, {'u', 4}, {'f', 4}};
    uint32_t type = size_in(document, json, "componentType") - FIRST_COMPONENT_TYPE;
    JsonScan shape = member(json, "type"), normalized = member(json, "normalized");
    return (GlbAccessor){.view = whole(document, member(json, "bufferView"), document->view_count, GLB_NONE),
                         .offset = size_in(document, json, "byteOffset"),
                         .count = size_in(document, json, "count"),
                         .width = is_word(shape, "VEC3")   ? 3
                                  : is_word(shape, "VEC4") ? 4
                                                           : is_word(shape, "SCALAR"),
                         .type = type < COUNT_OF(types) ? types[type] : (Scalar){0},
                         .is_normalized = json_scan_peek(&normalized) == 't',
                         .is_sparse = member(json, "sparse").at != NULL,
                         .last_mesh = GLB_NONE};
}

static uint32_t accessor_in(GlbDocument *document, JsonScan attributes, const char *name) {
    return whole(document, member(attributes, name), document->accessor_count, GLB_NONE);
}

static void add_link(GlbDocument *document, GlbRange *range, uint32_t index) {
    document->links[document->link_count++] = index;
    range->count++;
}

// Primitives of different materials often share their vertices, which are then listed once.
static GlbMesh read_mesh(GlbDocument *document, JsonScan json, uint32_t index) {
    GlbMesh mesh = {{document->link_count}, {document->primitive_count}};
    JsonScan primitives = member(json, "primitives");
    FOR_EACH_ITEM (primitives) {
        uint32_t positions = accessor_in(document, member(primitives, "attributes"), "POSITION");
        GlbAccessor *accessor = positions == GLB_NONE ? NULL : &document->accessors[positions];
        if (!accessor || accessor->count == 0)
            continue;
        if (accessor->view == GLB_NONE && extension(primitives, "KHR_draco_mesh_compression").at)
            glb_fail(document, "compressed with Draco, which cannot be read; export it without compression");
        if (accessor->last_mesh != index) {
            accessor->last_mesh = index;
            accessor->first_vertex = mesh.vertex_count;
            add_link(document, &mesh.positions, positions);
            mesh.vertex_count += accessor->count;
        }
        GlbPrimitive primitive = {
            accessor_in(document, primitives, "indices"),
            whole(document, member(primitives, "mode"), GLB_TRIANGLE_FAN + 1, GLB_TRIANGLES),
            accessor->first_vertex, accessor->count};
        uint32_t corners =
            primitive.indices == GLB_NONE ? accessor->count : document->accessors[primitive.indices].count;
        if (primitive.mode >= GLB_TRIANGLES && corners >= 3) {
            document->primitives[document->primitive_count++] = primitive;
            mesh.primitives.count++;
        }
    }
    return mesh;
}

GlbMatrix glb_matrix_of(const double translation[3], const double rotation[4], const double scale[3]) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    GlbMatrix matrix = {
        {{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), translation[0]},
         {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), translation[1]},
         {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), translation[2]}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix.rows[row][column] *= scale[column];
    return matrix;
}

static GlbMatrix read_matrix(GlbDocument *document, JsonScan node) {
    double by_column[16] = {0}, translation[] = {0, 0, 0}, rotation[] = {0, 0, 0, 1}, scale[] = {1, 1, 1};
    if (read_numbers(document, member(node, "matrix"), by_column, COUNT_OF(by_column))) {
        GlbMatrix matrix;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                matrix.rows[row][column] = by_column[4 * column + row];
        return matrix;
    }
    read_numbers(document, member(node, "translation"), translation, 3);
    read_numbers(document, member(node, "rotation"), rotation, 4);
    read_numbers(document, member(node, "scale"), scale, 3);
    return glb_matrix_of(translation, rotation, scale);
}

// A node that is listed twice could make a circle, or a scene far larger than its file.
static GlbRange read_children(GlbDocument *document, JsonScan list) {
    GlbRange children = {document->link_count};
    FOR_EACH_ITEM (list) {
        uint32_t child = whole(document, list, document->node_count, GLB_NONE);
        if (child == GLB_NONE || document->nodes[child].has_parent) {
            glb_fail(document, "whose nodes do not form trees");
            break;
        }
        document->nodes[child].has_parent = true;
        add_link(document, &children, child);
    }
    return children;
}

static void read_node(GlbDocument *document, JsonScan json, GlbNode *node) {
    static const char *const moves[GLB_MOVES] = {"TRANSLATION", "ROTATION", "SCALE"};
    JsonScan instances = member(extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    node->matrix = read_matrix(document, json);
    node->mesh = whole(document, member(json, "mesh"), document->mesh_count, GLB_NONE);
    node->children = read_children(document, member(json, "children"));
    for (int move = 0; move < GLB_MOVES; move++)
        node->instances[move] = accessor_in(document, instances, moves[move]);
}

// The members of the top object, which is too long to be searched for each.
typedef struct {
    JsonScan buffers, views, accessors, meshes, nodes, scenes, scene;
} GlbLists;

// In a file without scenes, all the trees are taken.
static void read_roots(GlbDocument *document, GlbLists lists) {
    uint32_t count = (uint32_t)MIN(count_items(lists.scenes), GLB_MAX_ITEMS), index = 0;
    uint32_t chosen = count > 0 ? whole(document, lists.scene, count, 0) : 0;
    document->roots = (GlbRange){document->link_count};
    FOR_EACH_ITEM (lists.scenes)
        if (index++ == chosen)
            document->roots = read_children(document, member(lists.scenes, "nodes"));
    for (uint32_t node = 0; count == 0 && node < document->node_count; node++)
        if (!document->nodes[node].has_parent)
            add_link(document, &document->roots, node);
}

// Each node is linked to once at most, and each primitive makes one link at most.
static bool make_room(GlbDocument *document, GlbLists lists) {
    document->views = new_list(document, lists.views, sizeof(GlbView), &document->view_count);
    document->accessors = new_list(document, lists.accessors, sizeof(GlbAccessor), &document->accessor_count);
    document->meshes = new_list(document, lists.meshes, sizeof(GlbMesh), &document->mesh_count);
    document->nodes = new_list(document, lists.nodes, sizeof(GlbNode), &document->node_count);
    size_t links = document->node_count;
    FOR_EACH_ITEM (lists.meshes)
        links += count_items(member(lists.meshes, "primitives"));
    document->primitives = CONTEXT_NEW_HOST(document->context, GlbPrimitive, links - document->node_count);
    document->links = CONTEXT_NEW_HOST(document->context, uint32_t, links);
    for (uint32_t node = 0; document->links && node < document->node_count; node++)
        document->nodes[node].has_parent = false;
    return context_ok(document->context);
}

static void read_lists(GlbDocument *document, GlbLists lists, Slice stored) {
    if (lists.buffers.at && json_scan_item(&lists.buffers, &(bool){true}) && member(lists.buffers, "uri").at)
        stored = (Slice){0};
    uint32_t view = 0, accessor = 0, mesh = 0, node = 0;
    FOR_EACH_ITEM (lists.views)
        document->views[view++] = read_view(document, lists.views, stored);
    FOR_EACH_ITEM (lists.accessors)
        document->accessors[accessor++] = read_accessor(document, lists.accessors);
    FOR_EACH_ITEM (lists.meshes) {
        document->meshes[mesh] = read_mesh(document, lists.meshes, mesh);
        mesh++;
    }
    FOR_EACH_ITEM (lists.nodes)
        read_node(document, lists.nodes, &document->nodes[node++]);
    read_roots(document, lists);
}

static bool find_lists(GlbDocument *document, Slice text, GlbLists *lists) {
    const struct {
        const char *key;
        JsonScan *value;
    } wanted[] = {{"buffers", &lists->buffers},     {"bufferViews", &lists->views},
                  {"accessors", &lists->accessors}, {"meshes", &lists->meshes},
                  {"nodes", &lists->nodes},         {"scenes", &lists->scenes},
                  {"scene", &lists->scene}};
    JsonScan scan = json_scan_open(text.at, slice_size(text));
    char key[WORD_SIZE], description[DESCRIPTION_SIZE];
    for (bool first = true; json_scan_member(&scan, &first, key, sizeof key); json_scan_skip(&scan))
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            if (strcmp(key, wanted[i].key) == 0)
                *wanted[i].value = scan;
    if (!scan.expected)
        return true;
    json_scan_describe(&scan, description, sizeof description);
    return context_fail(document->context, STATUS_INVALID, "is a GLB file whose JSON is damaged (%s)",
                        description);
}

// Returns the next chunk, with as much of it as the file holds; or one whose `at` is NULL if there is none.
static Slice take_chunk(Slice *rest) {
    if (slice_size(*rest) < CHUNK_HEADER_SIZE)
        return (Slice){0};
    size_t size = (size_t)scalar_read((Scalar){'u', 4}, rest->at);
    rest->at += CHUNK_HEADER_SIZE;
    Slice chunk = {rest->at, rest->at + MIN(size, slice_size(*rest))};
    rest->at = chunk.end;
    return chunk;
}

bool glb_document_read(GlbDocument *document, Context *context, Slice file) {
    *document = (GlbDocument){context};
    if (slice_size(file) < FIRST_CHUNK_AT + CHUNK_HEADER_SIZE)
        return glb_fail(document, "that is cut short");
    if (file.at[VERSION_AT] != GLTF_VERSION)
        return glb_fail(document, "of another version than 2; export it as glTF 2.0");
    file.at += FIRST_CHUNK_AT;
    Slice text = take_chunk(&file), stored = take_chunk(&file);
    GlbLists lists = {0};
    if (find_lists(document, text, &lists) && make_room(document, lists))
        read_lists(document, lists, stored);
    return context_ok(context);
}
