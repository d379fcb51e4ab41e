#include "kernels/coral_model/frame.h"

#define DIRECTION_STEPS 4096.0F // distances are whole numbers, so that they can be compared as keys

KERNEL_HEAVY(frame_search, FrameArgs) {
    uint32_t direction = i % FRAME_DIRECTIONS, first = i / FRAME_DIRECTIONS * FRAME_RUN, best = 0;
    Vec3 towards = vec3_scale(a->directions[direction], DIRECTION_STEPS);
    int32_t x = (int32_t)towards.x, y = (int32_t)towards.y, z = (int32_t)towards.z, farthest = INT32_MIN;
    for (uint32_t sample = first; sample < MIN(first + FRAME_RUN, a->sample_count); sample++) {
        uint32_t particle =
            sample < a->seed_count ? sample : a->seed_count + (sample - a->seed_count) * a->stride;
        Site site = a->sites[particle];
        int32_t distance = site.x * x + site.y * y + site.z * z;
        best = distance > farthest ? particle : best;
        farthest = MAX(farthest, distance);
    }
    atomic_max_u64(&a->farthest[direction], (uint64_t)((int64_t)farthest - INT32_MIN) << 32 | best);
}

KERNEL(frame_place_points, FrameArgs) {
    Site site = a->sites[(uint32_t)a->farthest[i]];
    Vec3 point = vec3_step(site_point(site), a->directions[i], a->margin);
    point.y = MAX(point.y, a->floor);
    a->points[i] = point;
}
