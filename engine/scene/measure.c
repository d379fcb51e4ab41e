#include "engine/scene/measure.h"

#define BOX_CODES 6

uint32_t *measure_begin(Context *context) {
    return CONTEXT_NEW_ZEROED(context, uint32_t, BOX_CODES);
}

Box3 measure_end(Context *context, uint32_t *codes) {
    uint32_t found[BOX_CODES];
    context_download(context, found, codes, sizeof found);
    context_free(context, codes);
    if (found[0] == 0)
        return box3_empty();
    return (Box3){{0 - measure_decode(found[3]), 0 - measure_decode(found[4]), 0 - measure_decode(found[5])},
                  {measure_decode(found[0]), measure_decode(found[1]), measure_decode(found[2])}};
}

Box3 measure_points(Context *context, const Vec3 *points, size_t count, Axes axes) {
    MeasureArgs args = {points, (uint32_t)count, axes, measure_begin(context)};
    scene_measure_points(context, measure_runs(count), &args);
    return measure_end(context, args.codes);
}

Box3 mesh_bounds(Context *context, const Mesh *mesh) {
    return measure_points(context, mesh->positions, mesh->vertex_count, WORLD_AXES);
}
