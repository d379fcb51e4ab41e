#include "engine/coral/model/stored.h"

#include <stdlib.h>

void coral_store_habit(Context *context, const CoralPlan *plan, Result *result) {
    if (plan->form != CORAL_CLASSIC || plan->substrate)
        result_copy(result, context, "habit", ARRAY_I32, 2, 0,
                    (int32_t[]){(int32_t)plan->form, plan->substrate});
}

static bool has_shape(const Array *array, size_t rows, size_t columns) {
    return array && array->type == ARRAY_I32 && array->rows == rows && array->columns == columns;
}

static bool grows_from_seeds(const Site *sites, const int32_t *parents, size_t count, const Site bounds[2]) {
    for (size_t i = 0; i < count; i++) {
        bool may_be_seed = i < CORAL_MAX_SEEDS && (i == 0 || parents[i - 1] < 0);
        if (!site_is_within(sites[i], bounds[0], bounds[1]) || parents[i] < (may_be_seed ? -1 : 0) ||
            parents[i] >= (int32_t)i)
            return false;
        const Site *parent = parents[i] < 0 ? NULL : &sites[parents[i]];
        if (parent &&
            abs(parent->x - sites[i].x) + abs(parent->y - sites[i].y) + abs(parent->z - sites[i].z) != 1)
            return false;
    }
    return true;
}

static bool is_length(float length) {
    return length > 0 && length <= 2 * CORAL_REACH;
}

static bool has_rows_of(const Array *array, size_t row_bytes) {
    return array && array->type == ARRAY_U32 && array->rows > 0 &&
           array->columns * sizeof(uint32_t) == row_bytes;
}

static bool is_bead_sound(KeptMould mould, uint32_t index) {
    const Bead *bead = &mould.beads[index];
    return is_length(bead->radius) && is_length(1 + vec3_length(bead->at) / 2) && isfinite(bead->tint) &&
           bead->parent >= -1 && bead->parent < (int32_t)index;
}

static bool is_mould_sound(const Result *result) {
    const Array *beads = result_find(result, "beads"), *parts = result_find(result, "mould_parts");
    if (!beads && !parts)
        return true;
    if (!has_rows_of(beads, sizeof(Bead)) || !has_rows_of(parts, sizeof(MouldPart)))
        return false;
    KeptMould mould = coral_shape_mould(&(CoralShape){result});
    for (const MouldPart *part = mould.parts; part < mould.parts + mould.part_count; part++)
        if (part->form == CORAL_CLASSIC || part->form >= CORAL_FORM_COUNT || !is_length(part->grain) ||
            !(part->area >= 0 && isfinite(part->area)) || !isfinite(part->floor))
            return false;
    for (uint32_t index = 0; index < mould.bead_count; index++)
        if (!is_bead_sound(mould, index))
            return false;
    return true;
}

bool coral_is_sound(const Result *result) {
    const Site low = {-CORAL_REACH, -CORAL_REACH, -CORAL_REACH},
               high = {CORAL_REACH, CORAL_REACH, CORAL_REACH};
    const Array *habit = result_find(result, "habit");
    size_t count = result_rows(result, "parents");
    if (count == 0 || count > CORAL_MAX_PARTICLES || !has_shape(result_find(result, "parents"), count, 0) ||
        !has_shape(result_find(result, "positions"), count, 3) ||
        !has_shape(result_find(result, "bounds"), 2, 3))
        return false;
    if (habit && (!has_shape(habit, 2, 0) || *(const uint32_t *)habit->data >= CORAL_FORM_COUNT))
        return false;
    const Site *bounds = result_data(result, "bounds");
    return is_mould_sound(result) && site_is_within(bounds[0], low, high) &&
           site_is_within(bounds[1], low, high) &&
           grows_from_seeds(result_data(result, "positions"), result_data(result, "parents"), count, bounds);
}

CoralShape coral_stored_shape(const Result *result) {
    const int32_t *habit = result_data(result, "habit");
    return (CoralShape){result,
                        .form = habit ? (CoralForm)habit[0] : CORAL_CLASSIC,
                        .substrate = habit && habit[1],
                        .style = CORAL_SMOOTH,
                        .count = (uint32_t)result_rows(result, "parents"),
                        .is_one_body = true};
}
