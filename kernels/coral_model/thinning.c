#include "kernels/coral_model/thinning.h"

#include "kernels/math/random.h"

KERNEL(thinning_find_cells, ThinningArgs) {
    a->cells[i] = site_near(vec3_scale(a->balls[i].at, 1 / a->cell_side));
}

KERNEL_FN uint32_t stand_in_for(const ThinningArgs *a, uint32_t ball) {
    return a->cells && ball < a->particle_count ? site_table_find(&a->table, a->cells[ball]) : ball;
}

// A random fraction is added to each size, so that twigs go one by one as the least size rises. A parent is
// still larger than its child.
KERNEL_FN bool is_pruned(const ThinningArgs *a, uint32_t i) {
    const Ball *ball = &a->balls[i];
    return i < a->particle_count && ball->parent >= 0 && ball->size + random_unit(0, i) < a->least_size;
}

KERNEL(thinning_choose, ThinningArgs) {
    a->stays[i] = !is_pruned(a, i) && stand_in_for(a, i) == i;
}

KERNEL(thinning_number, ThinningArgs) {
    a->new_numbers[a->kept[i]] = i;
}

KERNEL(thinning_copy, ThinningArgs) {
    Ball ball = a->balls[a->kept[i]];
    if (ball.parent >= 0)
        ball.parent = (int32_t)a->new_numbers[stand_in_for(a, ball.parent)];
    // The stumps that pruning leaves are the new tips.
    if (a->least_size > 0 && ball.size > 0) {
        float nearness = sqrtf(a->least_size / (float)ball.size),
              tint = ball_tint(&ball, MIN(nearness, 1.0F));
        ball.tint = MAX(ball.tint, tint);
    }
    a->kept_balls[i] = ball;
}
