#include "engine/coral/model/thinning.h"

#include "engine/coral/site_table.h"
#include "kernels/coral_model/thinning.h"
#include "kernels/runtime/primitives.h"

Site *skeleton_cells(Context *context, const Skeleton *skeleton, float cell_side) {
    ThinningArgs args = {skeleton->balls, skeleton->particle_count, cell_side,
                         CONTEXT_NEW(context, Site, skeleton->particle_count)};
    thinning_find_cells(context, skeleton->particle_count, &args);
    return args.cells;
}

static Skeleton choose_balls(Context *context, const Skeleton *skeleton, ThinningArgs *args) {
    uint32_t *kept = CONTEXT_NEW(context, uint32_t, skeleton->count);
    args->stays = CONTEXT_NEW(context, uint8_t, skeleton->count);
    thinning_choose(context, skeleton->count, args);
    Skeleton chosen = *skeleton;
    chosen.count = primitive_compact(context, args->stays, skeleton->count, kept);
    chosen.particle_count = chosen.count - (skeleton->count - skeleton->particle_count);
    context_free(context, args->stays);

    chosen.balls = args->kept_balls = CONTEXT_NEW(context, Ball, chosen.count);
    args->kept = kept;
    args->new_numbers = CONTEXT_NEW(context, uint32_t, skeleton->count);
    thinning_number(context, chosen.count, args);
    thinning_copy(context, chosen.count, args);
    context_free(context, args->new_numbers);
    context_free(context, kept);
    return chosen;
}

Skeleton skeleton_thinned(Context *context, const Skeleton *skeleton, float cell_side) {
    ThinningArgs args = {skeleton->balls, skeleton->particle_count, cell_side,
                         skeleton_cells(context, skeleton, cell_side)};
    args.table = site_table_make(context, args.cells, skeleton->particle_count);
    Skeleton thinned = choose_balls(context, skeleton, &args);
    context_free(context, args.table.slots);
    context_free(context, args.cells);
    return thinned;
}

Skeleton skeleton_pruned(Context *context, const Skeleton *skeleton, float least_size) {
    return choose_balls(context, skeleton,
                        &(ThinningArgs){skeleton->balls, skeleton->particle_count, .least_size = least_size});
}
