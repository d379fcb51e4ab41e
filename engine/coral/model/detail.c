#include "engine/coral/model/detail.h"

#include "engine/coral/model/moulded.h"

#define COARSEST_PICTURE 0.3F // voxels to a lattice unit
#define VOXELS_IN_PIXEL 0.7F

float detail_of_mesh(const CoralShape *shape) {
    return coral_shape_is_moulded(shape) ? moulded_detail(shape) : skeleton_detail(shape);
}

// An eye may stand close to any part, so it gets all the detail.
float detail_of_picture(const CoralShape *shape, const RenderView *view) {
    if (view->perspective.fov > 0)
        return detail_of_mesh(shape);
    const int32_t *bounds = result_data(shape->result, "bounds");
    int32_t longest = 1;
    for (int axis = 0; axis < 3; axis++)
        longest = MAX(longest, bounds[3 + axis] - bounds[axis]);
    float visible = VOXELS_IN_PIXEL * (float)MAX(view->width, view->height) / (float)longest;
    return MIN(MAX(visible, COARSEST_PICTURE), detail_of_mesh(shape));
}
