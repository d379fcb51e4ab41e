#include "api/types/road/maps/shape_values.h"

#include "kernels/math/math.h"

#include <stdio.h>
#include <strings.h>

#define SAMPLED_FEATURES 200

// Map programs add these of their own accord.
static bool is_bookkeeping(const char *name) {
    static const char *const names[] = {"id",    "fid",        "gid",        "objectid",    "geoid",
                                        "index", "shape_area", "shape_leng", "shape_length"};
    size_t length = strlen(name), ending = strlen("_id");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return length > ending && strcasecmp(name + length - ending, "_id") == 0;
}

static void sample(ShapeValues *values, const ShapeProperty *property) {
    if (isnan(property->number) || is_bookkeeping(property->name))
        return;
    ValueCandidate own = {.first = property->number};
    slice_excerpt(slice_of(property->name), own.name);
    for (size_t i = 0; i < values->candidate_count; i++) {
        if (strcmp(values->candidates[i].name, own.name) == 0) {
            values->candidates[i].varies |= values->candidates[i].first != own.first;
            return;
        }
    }
    if (values->candidate_count < VALUES_MAX_CANDIDATES)
        values->candidates[values->candidate_count++] = own;
}

// The halves keep the differences finite.
static uint8_t shade_of(const ShapeValues *values, double value) {
    double span = values->white / 2 - values->black / 2,
           share = span != 0 ? (value / 2 - values->black / 2) / span : 0;
    return (uint8_t)(UINT8_MAX * CLAMP(share, 0.0, 1.0) + 0.5);
}

bool shape_values_take(ShapeValues *values, ShapeProperties properties, uint8_t *tone) {
    bool is_sampled = values->sampled++ < SAMPLED_FEATURES;
    for (size_t i = 0; is_sampled && i < properties.count; i++)
        sample(values, &properties.list[i]);
    *tone = UINT8_MAX;
    if (!values->field)
        return true;
    const ShapeProperty *property = shape_property(properties, values->field);
    if (!property || isnan(property->number)) {
        values->unvalued++;
        return false;
    }
    values->valued++;
    values->greatest = MAX(values->greatest, property->number);
    *tone = shade_of(values, property->number);
    return true;
}

const char *shape_values_unread(const ShapeValues *values) {
    for (size_t i = 0; i < values->candidate_count; i++)
        if (values->candidates[i].varies)
            return values->candidates[i].name;
    return NULL;
}

void shape_values_list(const ShapeValues *values, char *text, size_t room) {
    size_t used = (size_t)snprintf(text, room, "%s", values->candidate_count ? "; there are numbers in" : "");
    for (size_t i = 0; i < values->candidate_count && used < room; i++)
        used +=
            (size_t)snprintf(text + used, room - used, "%s \"%s\"", i ? "," : "", values->candidates[i].name);
}
