#include "engine/coral/model/flesh.h"

#include "engine/coral/model/look.h"
#include "engine/coral/model/moulded.h"

const Site *coral_sites(Context *context, const CoralShape *shape) {
    return context_import(context, result_data(shape->result, "positions"), shape->count * sizeof(Site));
}

Skeleton coral_skeleton(Context *context, const CoralShape *shape) {
    if (coral_shape_is_moulded(shape))
        return moulded_skeleton(context, shape);
    const Site *sites = coral_sites(context, shape);
    Skeleton skeleton = skeleton_make(context, shape, sites);
    context_free(context, sites);
    return skeleton;
}

ScenePart coral_scene_part(const CoralShape *shape, const char *name, Mesh mesh) {
    ScenePart part = {name, mesh, material_plain(coral_shape_paint(shape).color), .is_closed = true};
    part.material.skin = coral_shape_skin(shape);
    return part;
}
