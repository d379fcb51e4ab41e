#include "engine/coral/model/parts.h"

#include "engine/coral/mould/traits.h"

#include <stdio.h>

#define NAME_SIZE 32

// A print is one body. The boxes of all colonies are one part, on a smooth rock.
uint32_t coral_part_count(const CoralShape *shape) {
    if (!coral_shape_is_reef(shape) || shape->is_one_body || coral_shape_is_for_printing(shape))
        return 1;
    return shape->style == CORAL_SMOOTH ? coral_shape_mould(shape).part_count : 2;
}

CoralShape coral_part(const CoralShape *shape, uint32_t index) {
    KeptMould mould = coral_shape_mould(shape);
    CoralShape part = *shape;
    uint32_t count = coral_part_count(shape);
    if (count > 1 && (shape->style == CORAL_SMOOTH || index > 0)) {
        part.part = &mould.parts[mould.part_count - count + index];
        part.style = CORAL_SMOOTH;
    }
    return part;
}

const char *coral_part_name(Context *context, const CoralShape *part) {
    if (!part->part || part->part->form == CORAL_REEF)
        return part->part ? "rock" : "coral";
    char *name = CONTEXT_NEW_HOST(context, char, NAME_SIZE);
    if (name)
        snprintf(name, NAME_SIZE, "%s-%d", mould_traits(part->part->form)->name,
                 (int)(part->part - coral_shape_mould(part).parts));
    return name;
}
