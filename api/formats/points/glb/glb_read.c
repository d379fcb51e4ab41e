// Reads the vertices and triangles of a GLB file's scene, each where its nodes place it. Nodes are taken
// depth first, and a mesh is read once for every place where it stands.
#include "api/formats/points/columns.h"
#include "api/formats/points/glb/glb_accessor.h"

#define MAX_DEPTH 256

static const GlbMatrix unmoved = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

static GlbMatrix product(const GlbMatrix *outer, const GlbMatrix *inner) {
    GlbMatrix both;
    for (int row = 0; row < 3; row++) {
        const double *factors = outer->rows[row];
        for (int column = 0; column < 4; column++)
            both.rows[row][column] = factors[0] * inner->rows[0][column] +
                                     factors[1] * inner->rows[1][column] +
                                     factors[2] * inner->rows[2][column];
        both.rows[row][3] += factors[3];
    }
    return both;
}

// A node without instances stands once.
static size_t count_instances(const GlbDocument *document, const GlbNode *node) {
    size_t count = SIZE_MAX;
    for (int move = 0; move < GLB_MOVES; move++)
        if (node->instances[move] != GLB_NONE)
            count = MIN(count, document->accessors[node->instances[move]].count);
    return count == SIZE_MAX ? 1 : count;
}

// The count is a double because instances multiply it.
static double count_vertices(const GlbDocument *document, GlbRange nodes, int depth) {
    double count = 0;
    if (depth > MAX_DEPTH && nodes.count > 0)
        return context_fail(document->context, STATUS_TOO_LARGE,
                            "is a GLB file whose nodes are nested deeper than the limit of %d", MAX_DEPTH);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const GlbNode *node = &document->nodes[document->links[nodes.first + i]];
        if (node->mesh != GLB_NONE)
            count +=
                (double)document->meshes[node->mesh].vertex_count * (double)count_instances(document, node);
        count += count_vertices(document, node->children, depth + 1);
    }
    return count;
}

static size_t count_scene(const GlbDocument *document) {
    double count = count_vertices(document, document->roots, 1);
    return (size_t)MIN(count, POINTS_MAX + 1.0);
}

// Which of a primitive's corners a triangle has. Every other one of a strip is turned over.
static size_t corner_of(GlbMode mode, size_t triangle, size_t corner) {
    if (mode == GLB_TRIANGLE_STRIP)
        return triangle + (triangle % 2 ? 2 - corner : corner);
    return mode == GLB_TRIANGLE_FAN ? (corner ? triangle + corner : 0) : 3 * triangle + corner;
}

// `first` is the number of its mesh's first vertex.
static bool add_triangles(PointReader *reader, GlbDocument *document, const GlbPrimitive *primitive,
                          size_t first) {
    GlbVectors indices = {.count = primitive->vertex_count};
    if (primitive->indices != GLB_NONE && !glb_vectors_open(document, primitive->indices, 1, &indices))
        return false;
    size_t count = primitive->mode == GLB_TRIANGLES ? indices.count / 3 : indices.count - 2;
    for (size_t triangle = 0; triangle < count; triangle++) {
        double corners[3];
        for (size_t i = 0; i < 3; i++) {
            size_t corner = corner_of(primitive->mode, triangle, i);
            corners[i] = (double)corner;
            if (indices.first)
                glb_vector_at(&indices, corner, &corners[i]);
            if (!(corners[i] >= 0 && corners[i] < (double)primitive->vertex_count))
                return glb_fail(document, "with a triangle whose corner is not one of its vertices");
        }
        if (!reader_add_triangle(reader, first + primitive->first_vertex, corners))
            return false;
    }
    return true;
}

static bool add_mesh(PointReader *reader, GlbDocument *document, const GlbMesh *mesh,
                     const GlbMatrix *place) {
    size_t first = reader->file.points.count;
    for (uint32_t i = 0; i < mesh->positions.count; i++) {
        GlbVectors positions = {0};
        if (!glb_vectors_open(document, document->links[mesh->positions.first + i], 3, &positions))
            return false;
        for (size_t vertex = 0; vertex < positions.count; vertex++) {
            double own[3] = {0}, placed[3];
            glb_vector_at(&positions, vertex, own);
            for (int axis = 0; axis < 3; axis++) {
                const double *row = place->rows[axis];
                placed[axis] = row[0] * own[0] + row[1] * own[1] + row[2] * own[2] + row[3];
            }
            if (!reader_add_row(reader, placed, "vertex", reader->file.points.count))
                return false;
        }
    }
    for (uint32_t i = 0; reader_wants_faces(reader) && i < mesh->primitives.count; i++)
        if (!add_triangles(reader, document, &document->primitives[mesh->primitives.first + i], first))
            return false;
    return true;
}

static bool add_instances(PointReader *reader, GlbDocument *document, const GlbNode *node,
                          const GlbMatrix *place) {
    GlbVectors moves[GLB_MOVES] = {0};
    for (int move = 0; move < GLB_MOVES; move++)
        if (node->instances[move] != GLB_NONE &&
            !glb_vectors_open(document, node->instances[move], move == GLB_ROTATION ? 4 : 3, &moves[move]))
            return false;
    for (size_t i = 0, count = count_instances(document, node); i < count; i++) {
        double values[GLB_MOVES][4] = {[GLB_ROTATION] = {0, 0, 0, 1}, [GLB_SCALE] = {1, 1, 1}};
        for (int move = 0; move < GLB_MOVES; move++)
            if (moves[move].first)
                glb_vector_at(&moves[move], i, values[move]);
        GlbMatrix own = glb_matrix_of(values[GLB_TRANSLATION], values[GLB_ROTATION], values[GLB_SCALE]);
        GlbMatrix both = product(place, &own);
        if (!add_mesh(reader, document, &document->meshes[node->mesh], &both))
            return false;
    }
    return true;
}

static bool add_nodes(PointReader *reader, GlbDocument *document, GlbRange nodes, const GlbMatrix *parent) {
    for (uint32_t i = 0; i < nodes.count; i++) {
        const GlbNode *node = &document->nodes[document->links[nodes.first + i]];
        GlbMatrix place = product(parent, &node->matrix);
        bool has_vertices = node->mesh != GLB_NONE && document->meshes[node->mesh].vertex_count > 0;
        if ((has_vertices && !add_instances(reader, document, node, &place)) ||
            !add_nodes(reader, document, node->children, &place))
            return false;
    }
    return true;
}

// The version's upper bytes are zero, which no text has.
static bool matches(Slice file) {
    const size_t version_end = 8;
    return slice_starts(file, "glTF") && slice_size(file) >= version_end && file.at[version_end - 1] == 0;
}

static PointSurvey survey(Slice file) {
    Context context;
    GlbDocument document;
    context_open(&context, backend_cpu(), 1);
    size_t count = glb_document_read(&document, &context, file) ? count_scene(&document) : 0;
    size_t unpacked = context_ok(&context) ? document.unpacked_size : 0;
    context_close(&context);
    return (PointSurvey){count, context.host_peak + unpacked};
}

static void read_points(PointReader *reader, Slice file) {
    GlbDocument document;
    if (!glb_document_read(&document, reader->context, file))
        return;
    reader->most_points = count_scene(&document);
    if (reader_check_count(reader, reader->most_points) && reader_pick_xyz(reader, 3) &&
        reader_reserve(reader))
        add_nodes(reader, &document, document.roots, &unmoved);
}

const PointFormat glb_points = {matches, .read = read_points, .survey = survey};
