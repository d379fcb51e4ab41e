#include "engine/hull/shaded.h"

#include "engine/hull/model.h"
#include "engine/points/unit_box.h"
#include "engine/render/render.h"

#define EDGE_COLOR 0x1d3557ffU
#define EDGE_RADIUS 0.0016F // as a share of the solid's longest side
#define MAX_OUTLINED_TRIANGLES 5000
#define OUTLINE_MEMORY ((size_t)2 << 20)

// The edges, as instances of one thin tube.
typedef struct {
    Points vertices;
    UnitBox box;
    Instance *tubes;
    uint32_t count;
} HullOutline;

// The tube lies along z from 0 to 1. It is laid from the end with the lesser z, so it turns by a right angle
// at most.
static void add_tube(HullOutline *outline, uint32_t one, uint32_t other) {
    Vec3 from = unit_box_vertex(&outline->box, &outline->vertices, one);
    Vec3 to = unit_box_vertex(&outline->box, &outline->vertices, other);
    Vec3 span = to.z >= from.z ? vec3_sub(to, from) : vec3_sub(from, to), up = {0, 0, 1};
    Vec3 halfway = vec3_unit(vec3_add(vec3_unit(span, up), up), up);
    outline->tubes[outline->count++] = (Instance){to.z >= from.z ? from : to,
                                                  vec3_cross(up, halfway),
                                                  halfway.z,
                                                  {EDGE_RADIUS, EDGE_RADIUS, vec3_length(span)}};
}

// Whether the edge from a triangle's first corner to its second is a diagonal of a flat facet. The other
// triangle on it then has the same first corner.
static bool is_diagonal(const Result *result, size_t triangle) {
    const uint32_t *faces = result_data(result, "faces"), *corners = faces + 3 * triangle;
    const Point3 *at = result_data(result, "vertices");
    for (size_t i = 0, count = result_rows(result, "faces"); i < count; i++)
        if (faces[3 * i] == corners[0] && faces[3 * i + 2] == corners[1])
            return height_above(at[corners[0]], at[corners[1]], at[corners[2]], at[faces[3 * i + 1]]) == 0;
    return false;
}

// Each edge is drawn once. In a closed mesh it goes from the lower vertex to the higher in just one of its
// two triangles, and that one draws it. Of a flat hull only the rim is drawn.
static void find_edges(const Result *result, HullOutline *outline) {
    const uint32_t *faces = result_data(result, "faces");
    for (size_t i = 0, count = result_rows(result, "faces"); i < count; i++) {
        const uint32_t *corners = faces + 3 * i;
        if (!is_diagonal(result, i))
            add_tube(outline, corners[0], corners[1]);
        if (corners[1] < corners[2] || !hull_is_solid(result))
            add_tube(outline, corners[1], corners[2]);
        if (i + 1 == count && !hull_is_solid(result))
            add_tube(outline, corners[2], corners[0]);
    }
}

static void add_outline(Context *context, Scene *scene, const Result *result, UnitBox box) {
    static const Vec3 corners[] = {{1, 0, 0}, {-0.5F, 0.87F, 0}, {-0.5F, -0.87F, 0},
                                   {1, 0, 1}, {-0.5F, 0.87F, 1}, {-0.5F, -0.87F, 1}};
    static const uint32_t sides[] = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5};
    HullOutline outline = {hull_vertices(result), box,
                           CONTEXT_NEW_HOST(context, Instance, 2 * result_rows(result, "faces") + 1)};
    if (!outline.tubes)
        return;
    find_edges(result, &outline);
    Mesh tube = {(Vec3 *)context_import(context, corners, sizeof corners),
                 .triangles = (uint32_t *)context_import(context, sides, sizeof sides),
                 .vertex_count = COUNT_OF(corners), .triangle_count = COUNT_OF(sides) / 3};
    Instance *tubes = (Instance *)context_import(context, outline.tubes, outline.count * sizeof *tubes);
    scene_add(context, scene,
              &(ScenePart){"edges", tube, material_plain(EDGE_COLOR), .instances = tubes,
                           .instance_count = outline.count});
}

Picture hull_render(Context *context, const Result *result, RenderView view) {
    ScenePart surface = hull_surface(context, result);
    surface.is_closed = view.perspective.fov == 0; // an eye may be inside
    Mesh *mesh = &surface.mesh;
    UnitBoxArgs args = {points_fetch(context, &(PointSource){hull_vertices(result)})};
    args.box = unit_box_of(points_box(context, &args.points, 1));
    mesh->positions = args.positions = CONTEXT_NEW(context, Vec3, mesh->vertex_count);
    unit_box_place_points(context, mesh->vertex_count, &args);
    mesh->triangles =
        (uint32_t *)context_import(context, mesh->triangles, 3 * sizeof(uint32_t) * mesh->triangle_count);
    Scene scene = {0};
    scene_add(context, &scene, &surface);
    if (mesh->triangle_count <= MAX_OUTLINED_TRIANGLES)
        add_outline(context, &scene, result, args.box);
    unit_box_move_camera(&args.box, &view.perspective);
    view.ground_shadow = true;
    return render_scene(context, &scene, &view);
}

size_t hull_render_memory(const Result *result, const RenderView *view) {
    return hull_scene_memory(result) + 2 * result_rows(result, "vertices") * sizeof(Vec3) + OUTLINE_MEMORY +
           render_memory(view);
}

double hull_render_cpu_ms(const Result *result, const RenderView *view) {
    return render_cpu_ms(view, (double)result_rows(result, "faces"));
}
