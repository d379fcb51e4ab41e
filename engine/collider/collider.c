// The mesh is cut into more pieces than are wanted, which are then joined by the true cost of their hulls,
// and each part is wrapped. What is wide runs on the back end: the field, the search for cuts, and the
// clipping. The small hulls are each a chain of steps, which the host's threads take faster than a GPU's.
#include "engine/collider/collider.h"

#include "engine/collider/field.h"
#include "engine/collider/frame.h"
#include "engine/collider/merge.h"
#include "engine/collider/wrap.h"

#define THICKNESS 5e-4      // of the longest side, that is added to both faces of a flat part
#define THICKNESS_ULPS 16   // and at least so many of the steps between doubles there
#define CUT_TOLERANCE 0.5   // of the tolerance; chords stray less than the hull that holds them
#define LEAST_CUT_DEPTH 0.2 // cells
#define MERGE_TOLERANCE 0.9 // of the tolerance; wrapping adds a little

enum {
    PIECES_A_PART = 3,
    SPARE_PIECES = 12,
    MAX_PIECES = 2048,
    CORNERS_A_VERTEX = 6, // a hull has under two triangles for each vertex
};

// A vertex that no triangle uses is moved onto one that is used.
static Point3 *copy_vertices(Context *context, const ColliderMesh *mesh) {
    Point3 *points = CONTEXT_NEW_HOST(context, Point3, mesh->vertices.count);
    for (uint32_t i = 0; points && i < mesh->vertices.count; i++)
        points[i] = point_at(&mesh->vertices, mesh->triangle_count ? mesh->triangles[0] : i);
    for (size_t i = 0; points && i < 3 * (size_t)mesh->triangle_count; i++)
        points[mesh->triangles[i]] = point_at(&mesh->vertices, mesh->triangles[i]);
    return points;
}

static uint32_t pieces_for(const ColliderPlan *plan) {
    return plan->max_parts == 1 ? 1 : MIN(PIECES_A_PART * plan->max_parts + SPARE_PIECES, MAX_PIECES);
}

static double thickness_in(const MeshFrame *frame) {
    return MAX(THICKNESS * frame->side,
               THICKNESS_ULPS * DBL_EPSILON * point3_reach(frame->centre) / frame->unit);
}

// Leaves the field in host memory.
static PointSets find_parts(Context *context, const SolidMesh *given, const MeshFrame *frame,
                            const ColliderPlan *plan, DistanceField *field) {
    SolidMesh mesh = *given;
    mesh.vertices = context_import(context, mesh.vertices, mesh.vertex_count * sizeof(Point3));
    mesh.triangles = context_import(context, mesh.triangles, 3 * sizeof(uint32_t) * mesh.triangle_count);
    *field = field_make(context, &mesh, frame->box);
    double depth = plan->tolerance * frame->side / field->cell;
    CutTree tree =
        cuts_find(context, &mesh, field, pieces_for(plan), MAX(CUT_TOLERANCE * depth, LEAST_CUT_DEPTH));

    context_progress(context, "pieces", 0.6);
    field->values = context_fetch(context, field->values, field_node_count(field) * sizeof(int16_t));
    PointSets pieces =
        pieces_thicken(context, pieces_gather(context, &mesh, field, &tree), thickness_in(frame));
    return pieces_merge(context, pieces, field, plan->max_parts, MAX(MERGE_TOLERANCE * depth, FIELD_NOISE));
}

typedef struct {
    WrapBench bench;
    SmallHull hull;
} Workplace;

typedef struct {
    PointSets parts;
    const MeshFrame *frame;
    const DistanceField *field; // without values if there is no mesh
    uint32_t max_vertices;
    Outsider *outsiders;
    Workplace *workplaces; // for each thread
    // For each part, with room for the most that it may have.
    Point3 *vertices;
    uint32_t *faces;
    uint32_t *vertex_starts, *face_starts; // at first the counts, one place later
    double *volumes, *deviations;
} Wrapping;

static double deviation_of(const SmallHull *hull, const DistanceField *field) {
    double deepest = small_hull_excess(hull, field, 1).deepest;
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        double distance = field_at(field, hull->vertices[i]);
        deepest = MAX(deepest, distance);
    }
    return deepest > FIELD_NOISE ? deepest * field->cell : 0;
}

// The hull is made again of the vertices as they will be stored, so that rounding leaves it convex.
static void wrap_part(void *state, size_t part, int thread) {
    Wrapping *wrapping = state;
    const MeshFrame *frame = wrapping->frame;
    WrapBench *bench = &wrapping->workplaces[thread].bench;
    SmallHull *hull = &wrapping->workplaces[thread].hull;
    uint32_t first = wrapping->parts.starts[part], most = wrapping->max_vertices;
    double reach =
        wrap_points(bench, wrapping->parts.points + first, wrapping->parts.starts[part + 1] - first, most,
                    wrapping->outsiders + first, hull);
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        bench->corners[i] = frame_place(frame, frame_point(frame, hull->vertices[i]));
    small_hull_make(hull, bench->corners, hull->vertex_count, most, bench->spare);

    for (uint32_t i = 0; i < hull->vertex_count; i++)
        wrapping->vertices[part * most + i] = frame_point(frame, hull->vertices[i]);
    for (uint32_t i = 0; i < 3 * hull->face_count; i++)
        wrapping->faces[part * CORNERS_A_VERTEX * most + i] = hull->faces[i / 3].corners[i % 3];
    wrapping->vertex_starts[part + 1] = hull->vertex_count;
    wrapping->face_starts[part + 1] = hull->face_count;
    wrapping->volumes[part] = small_hull_volume(hull) * frame->unit * frame->unit * frame->unit;
    wrapping->deviations[part] =
        (wrapping->field->values ? deviation_of(hull, wrapping->field) : reach) / frame->side;
}

static void store_parts(Context *context, const Wrapping *wrapping, Result *result) {
    uint32_t *vertex_starts = wrapping->vertex_starts, *face_starts = wrapping->face_starts;
    size_t count = wrapping->parts.count, most = wrapping->max_vertices;
    double deviation = 0;
    vertex_starts[0] = face_starts[0] = 0;
    for (size_t part = 0; part < count; part++) {
        memmove(wrapping->vertices + vertex_starts[part], wrapping->vertices + part * most,
                vertex_starts[part + 1] * sizeof(Point3));
        memmove(wrapping->faces + 3 * (size_t)face_starts[part],
                wrapping->faces + part * CORNERS_A_VERTEX * most,
                3 * sizeof(uint32_t) * face_starts[part + 1]);
        vertex_starts[part + 1] += vertex_starts[part];
        face_starts[part + 1] += face_starts[part];
        deviation = MAX(deviation, wrapping->deviations[part]);
    }
    result_copy(result, context, "vertices", ARRAY_F64, vertex_starts[count], 3, wrapping->vertices);
    result_copy(result, context, "faces", ARRAY_I32, face_starts[count], 3, wrapping->faces);
    result_copy(result, context, "vertex_starts", ARRAY_I32, count + 1, 0, vertex_starts);
    result_copy(result, context, "face_starts", ARRAY_I32, count + 1, 0, face_starts);
    result_copy(result, context, "volumes", ARRAY_F64, count, 0, wrapping->volumes);
    result_copy(result, context, "deviation", ARRAY_F64, 1, 0, &deviation);
}

static void wrap_parts(Context *context, Wrapping *wrapping, Result *result) {
    size_t count = wrapping->parts.count, most = wrapping->max_vertices;
    wrapping->outsiders = CONTEXT_NEW_HOST(context, Outsider, wrapping->parts.starts[count]);
    wrapping->workplaces = CONTEXT_NEW_HOST(context, Workplace, MIN(count, (size_t)context_threads(context)));
    wrapping->vertices = CONTEXT_NEW_HOST(context, Point3, count * most);
    wrapping->faces = CONTEXT_NEW_HOST(context, uint32_t, count * CORNERS_A_VERTEX * most);
    wrapping->vertex_starts = CONTEXT_NEW_HOST(context, uint32_t, count + 1);
    wrapping->face_starts = CONTEXT_NEW_HOST(context, uint32_t, count + 1);
    wrapping->volumes = CONTEXT_NEW_HOST(context, double, count);
    wrapping->deviations = CONTEXT_NEW_HOST(context, double, count);
    context_parallel(context, count, wrap_part, wrapping);
    if (context_ok(context))
        store_parts(context, wrapping, result);
}

void collider_make(Context *context, const ColliderMesh *mesh, const ColliderPlan *plan, Result *result) {
    context_progress(context, "field", 0.05);
    uint32_t count = mesh->vertices.count, whole[] = {0, count};
    Point3 *places = copy_vertices(context, mesh);
    if (!places)
        return;
    MeshFrame frame = frame_of_points(context, places, count);
    if (!context_ok(context))
        return;
    for (uint32_t i = 0; i < count; i++)
        places[i] = frame_place(&frame, places[i]);
    DistanceField field = {0};
    SolidMesh solid = {places, mesh->triangles, count, mesh->triangle_count};
    PointSets parts = mesh->triangle_count
                          ? find_parts(context, &solid, &frame, plan, &field)
                          : pieces_thicken(context, (PointSets){places, whole, 1}, thickness_in(&frame));
    if (context_progress(context, "wrap", 0.9))
        wrap_parts(context, &(Wrapping){parts, &frame, &field, plan->max_vertices}, result);
}

size_t collider_memory(size_t vertices, size_t triangles, const ColliderPlan *plan) {
    const size_t fixed = (size_t)4 << 20, per_node = 15, per_point = 80, crossings_a_piece = 8;
    const size_t kept_share = 7; // one part in so many of the field's memory is its values, which stay
    // The parts are held twice: as they are wrapped, and in the result.
    const size_t per_part_vertex = 2 * (sizeof(Point3) + CORNERS_A_VERTEX * sizeof(uint32_t));
    uint32_t pieces = pieces_for(plan);
    size_t points =
        vertices + (size_t)(pieces > 1) * crossings_a_piece * (size_t)sqrt((double)triangles * pieces) * 2;
    size_t cutting = pieces > 1 ? cuts_memory(triangles, pieces) : 0;
    size_t field = triangles ? FIELD_MAX_NODES * per_node : 0;
    size_t wrapping = points * per_point + merge_memory(pieces) +
                      (size_t)plan->max_parts * plan->max_vertices * per_part_vertex;
    return fixed + vertices * sizeof(Point3) + triangles * sizeof(uint32_t) +
           MAX(field, field / kept_share + MAX(cutting, wrapping));
}

ColliderPart collider_part(const Result *result, size_t part) {
    const uint32_t *vertex_starts = result_data(result, "vertex_starts"),
                   *face_starts = result_data(result, "face_starts");
    const double *vertices = result_data(result, "vertices"), *volumes = result_data(result, "volumes");
    const uint32_t *faces = result_data(result, "faces");
    return (ColliderPart){
        {vertices + 3 * (size_t)vertex_starts[part], vertex_starts[part + 1] - vertex_starts[part], 3},
        faces + 3 * (size_t)face_starts[part],
        face_starts[part + 1] - face_starts[part],
        volumes[part]};
}
