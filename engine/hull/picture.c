#include "engine/hull/picture.h"

#include "engine/render.h"

#define SOLID_COLOR 0x6fa3cfffU
#define EDGE_COLOR 0x1d3557ffU
#define RECTANGLE_COLOR 0x8a8f98ffU
#define EDGE_WIDTH 0.0016 // half of it, as a share of the solid's longest side

enum {
    MAX_MARKED_VERTICES = 200,
    MAX_OUTLINED_TRIANGLES = 5000,
};

static void draw_points(Context *context, const Plot *plot, const Points *points, Layer layer, ShapeKind kind,
                        const DrawingSink *sink) {
    Point2 *places = CONTEXT_NEW_HOST(context, Point2, points->count);
    size_t count = 0;
    for (uint32_t i = 0; places && i < points->count; i++) {
        Point2 place = camera_place(&plot->camera, point_at(points, i));
        bool is_apart =
            count == 0 || fabs(place.x - places[count - 1].x) + fabs(place.y - places[count - 1].y) > 0.1;
        if (is_apart && isfinite(place.x + place.y))
            places[count++] = place;
    }
    if (count > 0) {
        drawing_layer(sink, layer);
        drawing_shape(sink, kind, &places->x, count);
    }
    context_free(context, places);
}

static void emit(Context *context, const void *model, const Viewport *viewport, const DrawingSink *sink) {
    const HullPicture *picture = model;
    const Plot *plot = &picture->plot;
    const Points *vertices = &picture->vertices;
    Layer box = {"rectangle", .stroke = RECTANGLE_COLOR, .width = 1.2 * plot->pen};
    Layer inside = {"inside", .fill = (PLOT_ACCENT & ~0xffU) | 0x14};
    Layer outline = {"hull", .stroke = PLOT_ACCENT, .width = 2.2 * plot->pen};
    Layer corners = {"vertices", PLOT_ACCENT, 0xffffffffU, 1.5 * plot->pen, 5.2 * plot->pen};
    draw_points(context, plot, &picture->rectangle, box, SHAPE_AREA, sink);
    draw_points(context, plot, vertices, inside, SHAPE_AREA, sink);
    plot_points(context, plot, sink);
    draw_points(context, plot, vertices, outline, SHAPE_AREA, sink);
    if (vertices->count <= MAX_MARKED_VERTICES)
        draw_points(context, plot, vertices, corners, SHAPE_DOTS, sink);
}

Drawing hull_drawing(const HullPicture *picture) {
    return (Drawing){emit, picture, picture->plot.viewport};
}

static bool is_solid(const Result *result) {
    return ((const int64_t *)result_data(result, "counts"))[HULL_AFFINE_DIMENSION] == 3;
}

// The back is fanned from another vertex than the front, so that no edge has more than two triangles.
static void add_both_sides(const Result *result, uint32_t *triangles) {
    const uint32_t *fan = result_data(result, "faces");
    size_t count = result_rows(result, "vertices") - 2;
    bool has_fan = result_rows(result, "faces") > 0;
    uint32_t *front = triangles, *back = triangles + 3 * count;
    for (size_t i = 0; i < count; i++)
        for (size_t corner = 0; corner < 3; corner++)
            front[3 * i + corner] = has_fan ? fan[3 * i + corner] : corner ? (uint32_t)(i + corner) : 0;
    for (size_t i = 0; i < count; i++) {
        back[3 * i] = front[1];
        back[3 * i + 1] = i + 1 < count ? front[3 * (i + 1) + 2] : 0;
        back[3 * i + 2] = front[3 * i + 2];
    }
}

// One chunk, so that the triangles share their vertices.
static MeshChunk surface_of(Context *context, const Result *result) {
    Points vertices = hull_vertices(result);
    MeshChunk chunk = {"hull",
                       SOLID_COLOR,
                       vertices.coordinates,
                       .vertex_count = vertices.count,
                       .triangles = result_data(result, "faces"),
                       .triangle_count = 2 * vertices.count - 4};
    if (!mesh_check_size(context, chunk.triangle_count) || is_solid(result))
        return chunk;
    Point3 *positions = CONTEXT_NEW_HOST(context, Point3, vertices.count);
    uint32_t *triangles = CONTEXT_NEW_HOST(context, uint32_t, 3 * (size_t)chunk.triangle_count);
    if (!context_ok(context))
        return chunk;
    for (uint32_t i = 0; i < vertices.count; i++)
        positions[i] = point_at(&vertices, i);
    add_both_sides(result, triangles);
    chunk.positions = &positions->x;
    chunk.triangles = triangles;
    return chunk;
}

static void stand_map_up(Context *context, MeshChunk *chunk) {
    Point3 *turned = CONTEXT_NEW_HOST(context, Point3, chunk->vertex_count);
    for (size_t i = 0; turned && i < chunk->vertex_count; i++) {
        const double *point = chunk->positions + 3 * i;
        turned[i] = (Point3){point[0], point[2], 0 - point[1]};
    }
    chunk->positions = (const double *)turned;
}

Mesh hull_mesh(Context *context, const Result *result, bool is_of_map) {
    MeshChunk *chunk = CONTEXT_NEW_HOST(context, MeshChunk, 1);
    MeshChunkList *list = CONTEXT_NEW_HOST(context, MeshChunkList, 1);
    if (!context_ok(context))
        return (Mesh){0};
    *chunk = surface_of(context, result);
    if (is_of_map)
        stand_map_up(context, chunk);
    *list = (MeshChunkList){chunk, 1};
    return mesh_of_chunks(list, -1);
}

size_t hull_mesh_memory(const Result *result) {
    return ((size_t)32 << 20) + (is_solid(result) ? 24 : 72) * result_rows(result, "vertices");
}

// Moves the chunk's vertices into a unit box, where the edges' width can be added to them.
static void make_unit_size(Context *context, MeshChunk *chunk) {
    Points vertices = {chunk->positions, chunk->vertex_count, 3};
    PointBox box = points_box(context, &vertices, 1);
    Camera camera = {0};
    camera_aim(&camera, box.low, box.high);
    Point3 *positions = CONTEXT_NEW_HOST(context, Point3, vertices.count);
    for (uint32_t i = 0; positions && i < vertices.count; i++)
        positions[i] = camera_offset(&camera, point_at(&vertices, i));
    chunk->positions = (const double *)positions;
}

// A thin tube of triangular section.
static void add_edge(Point3 from, Point3 to, MeshChunk *edges) {
    Point3 along = point3_minus(to, from);
    Point3 aside = fabs(along.x) < fabs(along.y) ? (Point3){from.x + 1, from.y, from.z}
                                                 : (Point3){from.x, from.y + 1, from.z};
    float u[3], v[3];
    mesh_face_normal(&from.x, &to.x, &aside.x, u);
    mesh_face_normal(&from.x, &to.x, (double[]){from.x + u[0], from.y + u[1], from.z + u[2]}, v);
    Point3 *positions = (Point3 *)edges->positions + edges->vertex_count;
    uint32_t *triangles = (uint32_t *)edges->triangles + 3 * (size_t)edges->triangle_count;
    for (uint32_t side = 0; side < 3; side++) {
        double a = (side ? -0.5 : 1) * EDGE_WIDTH, b = (side == 1 ? 0.87 : side ? -0.87 : 0) * EDGE_WIDTH;
        Point3 shift = {a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]};
        positions[side] = point3_minus(from, shift);
        positions[side + 3] = point3_minus(to, shift);
        uint32_t here = edges->vertex_count + side, next = edges->vertex_count + (side + 1) % 3;
        uint32_t quad[] = {here, next, next + 3, here, next + 3, here + 3};
        memcpy(triangles + 6 * (size_t)side, quad, sizeof quad);
    }
    edges->vertex_count += 6;
    edges->triangle_count += 6;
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

// In a closed mesh each edge runs upward in one of its two triangles. A flat hull has only its rim.
static MeshChunk edges_of(Context *context, const Result *result, const MeshChunk *surface) {
    size_t count = result_rows(result, "faces");
    MeshChunk edges = {"edges", EDGE_COLOR, CONTEXT_NEW_HOST(context, double, 54 * count),
                       .triangles = CONTEXT_NEW_HOST(context, uint32_t, 54 * count)};
    const Point3 *at = (const Point3 *)surface->positions;
    for (size_t i = 0; i < count && context_ok(context); i++) {
        const uint32_t *corners = surface->triangles + 3 * i;
        if (!is_diagonal(result, i))
            add_edge(at[corners[0]], at[corners[1]], &edges);
        if (corners[1] < corners[2] || !is_solid(result))
            add_edge(at[corners[1]], at[corners[2]], &edges);
        if (i + 1 == count && !is_solid(result))
            add_edge(at[corners[2]], at[corners[0]], &edges);
    }
    return edges;
}

static RenderView render_view(const PlotView *view) {
    int width = view->width ? view->width : view->height ? view->height : PLOT_USUAL_SIDE;
    return (RenderView){width,
                        view->height ? view->height : width,
                        view->background,
                        view->azimuth,
                        view->elevation,
                        .ground_shadow = true};
}

Picture hull_render(Context *context, const Result *result, const PlotView *view) {
    MeshChunk chunks[2] = {surface_of(context, result)};
    if (context_ok(context))
        make_unit_size(context, &chunks[0]);
    if (chunks[0].triangles && chunks[0].triangle_count <= MAX_OUTLINED_TRIANGLES)
        chunks[1] = edges_of(context, result, &chunks[0]);
    if (!context_ok(context))
        return (Picture){0};
    MeshChunkList list = {chunks, COUNT_OF(chunks)};
    Mesh mesh = mesh_of_chunks(&list, -1);
    RenderView render = render_view(view);
    return render_mesh(context, &mesh, &render);
}

size_t hull_render_memory(const Result *result, const PlotView *view) {
    RenderView render = render_view(view);
    size_t vertices = MAX(result_rows(result, "vertices"), 18 * (size_t)MAX_OUTLINED_TRIANGLES);
    return hull_mesh_memory(result) + vertices * sizeof(Point3) +
           render_memory(render.width, render.height, vertices);
}
