#include "kernels/tileset/globe.h"

KERNEL(globe_bend, BendArgs) {
    Vec3 *point = a->instances ? &a->instances[i].position : &a->positions[i];
    EarthPoint local = frame_point(&a->frame, globe_point(&a->globe, point->x, -point->z, point->y));
    *point = vec3((float)(local.along[0] / a->frame.stretch[0]), (float)local.along[2],
                  (float)(0 - local.along[1] / a->frame.stretch[1]));
}
