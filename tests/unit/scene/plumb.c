#include "tests/unit/scene/plumb.h"

#include "kernels/city_model/extent.h"

#define CELLS 400  // along the longer side
#define SLACK 1e-3 // metres outside a triangle that still count, since its corners are floats
#define FAR_UP 1e6

static Vec3 facing(const PlumbTriangle *triangle) {
    const Vec3 *const *corners = triangle->corners;
    return vec3_cross(vec3_sub(*corners[1], *corners[0]), vec3_sub(*corners[2], *corners[0]));
}

static PlumbTriangle triangle_of(const Mesh *mesh, size_t index) {
    const uint32_t *corners = &mesh->triangles[3 * index];
    return (PlumbTriangle){
        {&mesh->positions[corners[0]], &mesh->positions[corners[1]], &mesh->positions[corners[2]]}};
}

static int cell_along(const Plumb *plumb, double metres, int count) {
    return (int)CLAMP(metres / plumb->side, 0.0, count - 1.0);
}

static Extent box_of(const PlumbTriangle *triangle) {
    Extent box = extent_around(triangle->corners[0]->x, -triangle->corners[0]->z);
    for (int at = 1; at < 3; at++)
        box = extent_with(box, triangle->corners[at]->x, -triangle->corners[at]->z);
    return extent_widen(box, SLACK);
}

// Counts it in `starts` while there are no `triangles`, and else fills each cell from its end.
static void list_triangle(const Plumb *plumb, PlumbTriangle triangle) {
    Extent box = box_of(&triangle);
    int west = cell_along(plumb, box.low[0], plumb->columns),
        east = cell_along(plumb, box.high[0], plumb->columns);
    for (int row = cell_along(plumb, box.low[1], plumb->rows);
         row <= cell_along(plumb, box.high[1], plumb->rows); row++)
        for (int column = west; column <= east; column++) {
            uint32_t *start = &plumb->starts[row * plumb->columns + column];
            if (plumb->triangles)
                plumb->triangles[--*start] = triangle;
            else
                ++*start;
        }
}

static void list_parts(const Plumb *plumb, const Scene *scene, const char *names, const char *material) {
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        if (part->instances || !strstr(names, part->name) ||
            (material && strcmp(material, part->material.name) != 0))
            continue;
        for (size_t index = 0; index < part->mesh.triangle_count; index++) {
            PlumbTriangle triangle = triangle_of(&part->mesh, index);
            if (vec3_unit(facing(&triangle), vec3(0, 0, 0)).y > 0.05)
                list_triangle(plumb, triangle);
        }
    }
}

Plumb plumb_open(Context *context, const Scene *scene, const char *names, const char *material, double width,
                 double height) {
    double side = MAX(width, height) / CELLS;
    Plumb plumb = {side, (int)(width / side) + 1, (int)(height / side) + 1};
    size_t cells = (size_t)plumb.columns * (size_t)plumb.rows;
    plumb.starts = CONTEXT_NEW_ZEROED(context, uint32_t, cells + 1);
    list_parts(&plumb, scene, names, material);
    for (size_t cell = 1; cell <= cells; cell++)
        plumb.starts[cell] += plumb.starts[cell - 1];
    plumb.triangles = CONTEXT_NEW(context, PlumbTriangle, plumb.starts[cells] + 1);
    list_parts(&plumb, scene, names, material);
    return plumb;
}

// NAN if the point is outside.
static double height_on(const PlumbTriangle *triangle, double x, double y) {
    if (!extent_touches(box_of(triangle), extent_around(x, y)))
        return NAN;
    double sum = 0, total = 0;
    for (int at = 0; at < 3; at++) {
        const Vec3 *from = triangle->corners[(at + 1) % 3], *to = triangle->corners[(at + 2) % 3];
        double across = (double)to->x - from->x, up = (double)from->z - to->z;
        double weight = across * (y + from->z) - up * (x - from->x);
        if (weight < -SLACK * hypot(across, up))
            return NAN;
        sum += fmax(weight, 0) * triangle->corners[at]->y;
        total += fmax(weight, 0);
    }
    return sum / total;
}

PlumbHit plumb_nearest(const Plumb *plumb, double x, double y, double height) {
    const uint32_t *start = &plumb->starts[cell_along(plumb, y, plumb->rows) * plumb->columns +
                                           cell_along(plumb, x, plumb->columns)];
    PlumbHit best = {NAN};
    height = fmin(height, FAR_UP);
    for (uint32_t at = start[0]; at < start[1]; at++) {
        double own = height_on(&plumb->triangles[at], x, y);
        if (!isnan(own) && !(fabs(best.height - height) <= fabs(own - height)))
            best = (PlumbHit){own, vec3_unit(facing(&plumb->triangles[at]), vec3(0, 1, 0))};
    }
    return best;
}

double scene_area_from_above(const Scene *scene, const char *name) {
    double area = 0;
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++)
        for (size_t index = 0; strcmp(part->name, name) == 0 && index < part->mesh.triangle_count; index++) {
            PlumbTriangle triangle = triangle_of(&part->mesh, index);
            area += (double)part_copies(part) * facing(&triangle).y / 2;
        }
    return area;
}
