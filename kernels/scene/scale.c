#include "kernels/scene/scale.h"

KERNEL(scene_scale_points, ScaleArgs) {
    Vec3 at = a->points[i];
    a->points[i] = vec3((float)(at.x * a->scale), (float)(at.y * a->scale), (float)(at.z * a->scale));
}
