#include "api/types/road/maps/shape_tags.h"

#include "api/io/slice.h"
#include "kernels/math/math.h"

static const struct {
    MapKind kind;
    const char *key;
    const char *values; // with spaces between them; NULL for any but "no"
} rules[] = {
    {MAP_WATER, "natural", "water"},
    {MAP_WATER, "landuse", "reservoir basin"},
    {MAP_WATER, "waterway", "riverbank dock river canal stream"},
    {MAP_BLOCKADES, "leisure", "park garden nature_reserve golf_course stadium"},
    {MAP_BLOCKADES, "landuse", "forest cemetery military quarry"},
    {MAP_BLOCKADES, "natural", "wood wetland"},
    {MAP_BLOCKADES, "aeroway", "aerodrome"},
    {MAP_POPULATION, "landuse", "residential commercial retail"},
    {MAP_POPULATION, "building", NULL},
};

static bool has_tag(ShapeProperties tags, const char *key, const char *values) {
    const ShapeProperty *tag = shape_property(tags, key);
    if (!tag || !tag->text)
        return false;
    if (!values)
        return strcmp(tag->text, "no") != 0;
    for (Slice rest = slice_of(values); rest.at < rest.end;)
        if (slice_is(slice_word(&rest), tag->text))
            return true;
    return false;
}

bool shape_tags_have_rule(MapKind kind) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].kind == kind)
            return true;
    return false;
}

// What runs underground is in no road's way.
bool shape_tags_take(MapKind kind, ShapeProperties tags) {
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].kind == kind && has_tag(tags, rules[i].key, rules[i].values))
            return !has_tag(tags, "tunnel", NULL);
    return false;
}

bool shape_tags_are_coast(ShapeProperties tags) {
    return has_tag(tags, "natural", "coastline");
}
