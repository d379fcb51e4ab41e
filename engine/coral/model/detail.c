#include "engine/coral/model/detail.h"

#define ONE_PARTICLE_DETAIL 16.5 // falls by the power below, and is held to the finest
#define DETAIL_POWER (-0.2)
#define FINEST_DETAIL 4.0
#define COARSEST_PICTURE 0.3F
#define VOXELS_IN_PIXEL 0.7F

float detail_of_mesh(const CoralShape *shape) {
    double detail =
        ONE_PARTICLE_DETAIL * math_pow((double)result_rows(shape->result, "parents"), DETAIL_POWER);
    return (float)MIN(detail, FINEST_DETAIL);
}

// An eye may stand close to any part, so a view in perspective gets all the detail.
float detail_of_picture(const CoralShape *shape, const RenderView *view) {
    if (view->perspective.fov > 0)
        return detail_of_mesh(shape);
    const int32_t *bounds = result_data(shape->result, "bounds");
    int32_t longest = 1;
    for (int axis = 0; axis < 3; axis++)
        longest = MAX(longest, bounds[3 + axis] - bounds[axis]);
    float visible = VOXELS_IN_PIXEL * (float)MAX(view->width, view->height) / (float)longest;
    return CLAMP(visible, COARSEST_PICTURE, detail_of_mesh(shape));
}
