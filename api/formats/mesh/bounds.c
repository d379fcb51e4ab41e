#include "api/formats/mesh/bounds.h"

#include "engine/scene/measure.h"

#include <float.h>

// The smallest mesh whose details a 32-bit float can still hold with all its digits.
#define LEAST_SINGLE_EXTENT 1e-30

// Threads would gain nothing here: a hull's vertices come in order, so nearly each one widens the box.
static PointBox exact_bounds(const Point3 *points, size_t count) {
    PointBox box = {points[0], points[0]};
    for (const Point3 *point = points; point < points + count; point++) {
        box.low = (Point3){MIN(box.low.x, point->x), MIN(box.low.y, point->y), MIN(box.low.z, point->z)};
        box.high = (Point3){MAX(box.high.x, point->x), MAX(box.high.y, point->y), MAX(box.high.z, point->z)};
    }
    return box;
}

PointBox part_bounds(Context *context, const ScenePart *part) {
    if (part->exact_positions)
        return exact_bounds((const Point3 *)part->exact_positions, part->mesh.vertex_count);
    Box3 box = mesh_bounds(context, &part->mesh);
    return (PointBox){{box.low.x, box.low.y, box.low.z}, {box.high.x, box.high.y, box.high.z}};
}

bool scene_check_single_precision(Context *context, const Scene *scene, const char *format) {
    for (const ScenePart *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        if (!part->exact_positions)
            continue;
        PointBox box = part_bounds(context, part);
        double reach = fmax(fmax(fmax(-box.low.x, box.high.x), fmax(-box.low.y, box.high.y)),
                            fmax(-box.low.z, box.high.z));
        double extent = box_longest_side(box);
        if (reach > FLT_MAX || (extent > 0 && extent < LEAST_SINGLE_EXTENT))
            context_fail(context, STATUS_INVALID,
                         "these coordinates are too %s for the 32-bit numbers of %s; obj can hold them",
                         reach > FLT_MAX ? "large" : "small", format);
    }
    return context_ok(context);
}
