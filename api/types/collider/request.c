#include "api/types/collider/request.h"

#include "api/request/faults.h"
#include "api/types/points/request.h"
#include "engine/coral/model/estimate.h"
#include "engine/coral/model/model.h"
#include "engine/coral/model/stored.h"
#include "engine/hull/hull.h"

// Milliseconds, fitted to `make bench-computing`.
#define CPU_START_MS 150
#define CPU_MS_PER_PART 25
#define CPU_MS_PER_TRIANGLE 2e-3
#define GPU_SPEED_UP 15

#define TRIANGLES_A_VERTEX 2
#define BYTES_TO_READ_A_TRIANGLE 60

const Param collider_params[] = {
    {"mesh", PARAM_INPUT, offsetof(ColliderParams, mesh), .required = true,
     .description =
         "The mesh, closed or not: an OBJ, PLY, STL or GLB file; its vertices and faces as JSON; or a coral "
         "job. With max_parts 1 it may be any points that a hull takes.",
     .schema = "{\"anyOf\": [{\"type\": \"object\", \"required\": [\"vertices\"], \"properties\": {"
               "\"vertices\": {\"type\": \"array\", \"items\": {\"type\": \"array\", \"items\": {\"type\": "
               "\"number\"}}},"
               " \"faces\": {\"type\": \"array\", \"items\": {\"type\": \"array\", \"items\": {\"type\": "
               "\"integer\"}}}}}, " POINT_SCHEMAS "]}"},
    {"max_parts", PARAM_INTEGER, offsetof(ColliderParams, max_parts), "32", 1, COLLIDER_MAX_PARTS,
     .description = "The most convex parts."},
    {"max_vertices", PARAM_INTEGER, offsetof(ColliderParams, max_vertices), "64", 8, 255,
     .description = "The most vertices of each part. 64 suits PhysX, and with its 124 triangles Unity."},
    {"tolerance", PARAM_NUMBER, offsetof(ColliderParams, tolerance), "0.01", 0, 1,
     .description = "A part is cut no further once it strays from the mesh by less than this share of the "
                    "mesh's longest side."},
    {0},
};

static bool is_coral(const ColliderParams *params) {
    return params->mesh.kind == INPUT_JOB && strcmp(params->mesh.job_type, "coral") == 0;
}

static PointParams as_points(const ColliderParams *params) {
    return (PointParams){params->mesh, .is_mesh = true};
}

static ColliderPlan plan_of(const ColliderParams *params) {
    return (ColliderPlan){(uint32_t)params->max_parts, (uint32_t)params->max_vertices, params->tolerance};
}

#define NO_TRIANGLES                                                                                         \
    "holds no triangles, which an OBJ, PLY, STL or GLB file or a coral job would; points alone need "        \
    "\"max_parts\": 1"

// Of a file, only the job can tell.
static bool may_have_triangles(const Input *mesh) {
    return mesh->kind == INPUT_INLINE ? json_object_get(mesh->value, "faces") != NULL
                                      : mesh->kind != INPUT_JOB;
}

void collider_settle(void *fields, Faults *faults) {
    ColliderParams *params = fields;
    if (is_coral(params)) {
        if (!coral_is_sound(params->mesh.result))
            faults_add(faults, "mesh",
                       "names a job whose stored result is damaged: its particles are not a coral's");
        return;
    }
    size_t earlier = faults->count;
    PointParams points = as_points(params);
    points_settle(&points, 1, faults);
    params->mesh = points.points;
    if (faults->count == earlier && params->max_parts > 1 && !may_have_triangles(&params->mesh))
        faults_add(faults, "mesh", NO_TRIANGLES);
}

Estimate collider_estimate(const void *fields) {
    const ColliderParams *params = fields;
    ColliderPlan plan = plan_of(params);
    Estimate estimate = {.result_bytes = (size_t)plan.max_parts * plan.max_vertices * 2 * sizeof(Point3),
                         .prefers_gpu = true};
    size_t vertices, triangles;
    if (is_coral(params)) {
        CoralShape shape = coral_stored_shape(params->mesh.result);
        triangles = (size_t)coral_scene_triangles(&shape);
        vertices = triangles / TRIANGLES_A_VERTEX;
        estimate.work_bytes = coral_scene_memory(&shape) + vertices * sizeof(Point3);
        estimate.cpu_ms = coral_scene_cpu_ms(&shape);
    } else {
        PointParams points = as_points(params);
        PointsSize size = points_size(&points);
        vertices = size.count;
        triangles =
            may_have_triangles(&params->mesh) ? MIN(vertices * TRIANGLES_A_VERTEX, FACES_MAX_TRIANGLES) : 0;
        estimate.host_bytes = size.memory + triangles * BYTES_TO_READ_A_TRIANGLE;
    }
    estimate.work_bytes += collider_memory(vertices, triangles, &plan);
    estimate.cpu_ms +=
        CPU_START_MS + CPU_MS_PER_PART * plan.max_parts + CPU_MS_PER_TRIANGLE * (double)triangles;
    estimate.gpu_ms = estimate.cpu_ms / GPU_SPEED_UP;
    return estimate;
}

// A coral's mesh is made when the job runs, so that a GPU can do it.
const void *collider_load(Context *context, const void *fields) {
    const ColliderParams *params = fields;
    if (is_coral(params))
        return params->mesh.result;
    PointParams points = as_points(params);
    const LoadedPoints *loaded = points_load(context, &points, 1);
    if (loaded && loaded->faces.triangle_count == 0 && params->max_parts > 1)
        context_fail(context, STATUS_INVALID, "params.mesh " NO_TRIANGLES);
    return loaded;
}

static ColliderMesh mesh_of_coral(Context *context, const Result *coral) {
    context_progress(context, "mesh", 0);
    CoralShape shape = coral_stored_shape(coral);
    Scene scene = coral_scene(context, &shape);
    if (scene.part_count == 0) {
        context_fail(context, STATUS_INVALID, "params.mesh names a coral that has no mesh");
        return (ColliderMesh){0};
    }
    const Mesh *mesh = &scene.parts->mesh;
    const Vec3 *positions = context_fetch(context, mesh->positions, mesh->vertex_count * sizeof(Vec3));
    const uint32_t *triangles =
        context_fetch(context, mesh->triangles, 3 * sizeof(uint32_t) * mesh->triangle_count);
    double *vertices = CONTEXT_NEW_HOST(context, double, 3 * (size_t)mesh->vertex_count);
    for (uint32_t i = 0; vertices && i < mesh->vertex_count; i++)
        point_store(vertices, 3, i, (Point3){positions[i].x, positions[i].y, positions[i].z});
    mesh_free(context, &(Mesh){(Vec3 *)positions, mesh->normals, mesh->colors});
    return (ColliderMesh){{vertices, mesh->vertex_count, 3}, triangles, mesh->triangle_count};
}

// Of points, only the vertices of their exact hull matter.
static void wrap_points_alone(Context *context, const PointSource *points, const ColliderPlan *plan,
                              Result *result) {
    Result hull = {0};
    hull_find(context, points, context->backend->is_gpu ? HULL_WIDE : HULL_NARROW, &hull);
    if (context_ok(context))
        collider_make(context, &(ColliderMesh){hull_vertices(&hull)}, plan, result);
    result_free(&hull);
}

void collider_run(Context *context, const void *fields, const void *loaded, Result *result) {
    const ColliderParams *params = fields;
    const LoadedPoints *file = loaded;
    ColliderPlan plan = plan_of(params);
    if (is_coral(params)) {
        ColliderMesh mesh = mesh_of_coral(context, loaded);
        if (context_ok(context))
            collider_make(context, &mesh, &plan, result);
    } else if (file->faces.triangle_count > 0) {
        collider_make(context,
                      &(ColliderMesh){file->source.points, file->faces.triangles, file->faces.triangle_count},
                      &plan, result);
    } else {
        wrap_points_alone(context, &file->source, &plan, result);
    }
    result_copy(result, context, "is_upright", ARRAY_U8, 1, 0, &(uint8_t){is_coral(params)});
}
