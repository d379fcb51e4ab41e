#include "api/types/road/steering/road_tags.h"

#include "api/io/number.h"
#include "api/io/slice.h"
#include "engine/road/gazetteer/attributes.h"

#include <strings.h>

#define KM_PER_MILE 1.609344
#define MOST_LANES 32
#define MOST_LAYERS 10 // above or below the ground

// `words` has spaces between them.
static bool is_among(const ShapeProperty *tag, const char *words) {
    return tag && tag->text && slice_is_among(slice_of(tag->text), words);
}

// NULL also if its text is empty, which is how tables say that there is none.
static const ShapeProperty *find_tag(ShapeProperties properties, const char *key) {
    const ShapeProperty *tag = shape_property(properties, key);
    return tag && tag->text && !tag->text[0] ? NULL : tag;
}

// OpenStreetMap has many kinds of yes, such as bridge=viaduct. Shapefiles of it write T and F.
static bool says_yes(ShapeProperties properties, const char *key) {
    const ShapeProperty *tag = find_tag(properties, key);
    return tag && tag->number != 0 && !is_among(tag, "no false f n");
}

const ShapeProperty *road_tags_find_class(ShapeProperties properties, const char *field) {
    static const char *const keys[] = {"class", "highway", "fclass"};
    const ShapeProperty *tag = field ? find_tag(properties, field) : NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && !field && !tag; i++)
        tag = find_tag(properties, keys[i]);
    return tag;
}

// CLASS_COUNT for a track, a path or anything else.
static RoadClass class_named(const ShapeProperty *tag) {
    if (is_among(tag, "living_street road"))
        return CLASS_RESIDENTIAL;
    for (RoadClass road_class = 0; tag->text && road_class < CLASS_COUNT; road_class++) {
        const char *name = road_class_name(road_class);
        if (strncasecmp(tag->text, name, strlen(name)) != 0)
            continue;
        const char *rest = tag->text + strlen(name);
        if (!rest[0] || strcasecmp(rest, "_link") == 0)
            return road_class;
    }
    return CLASS_COUNT;
}

// An export of OpenStreetMap has its rivers and railways among its lines, with no class.
static bool is_something_else(ShapeProperties properties) {
    static const char *const keys[] = {"waterway", "railway", "aerialway", "barrier",
                                       "power",    "natural", "boundary",  "man_made"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (says_yes(properties, keys[i]))
            return true;
    return false;
}

// The number that a value such as "2;3" or "30 mph" starts with; NAN if there is none.
static double first_number(const ShapeProperty *tag) {
    double number = tag ? tag->number : NAN;
    if (tag && isnan(number) && !number_read(tag->text, tag->text + strlen(tag->text), &number))
        return NAN;
    return number;
}

// 0 if it is not from 1 to `most`.
static uint8_t whole_up_to(double number, int most) {
    return number >= 1 && number <= most ? (uint8_t)math_round(number) : 0;
}

static uint8_t read_speed(const ShapeProperty *tag) {
    bool is_in_miles = tag && tag->text && strstr(tag->text, "mph");
    return whole_up_to(first_number(tag) * (is_in_miles ? KM_PER_MILE : 1), UINT8_MAX);
}

static int8_t read_layer(const ShapeProperty *tag) {
    double layer = first_number(tag);
    return (int8_t)(fabs(layer) <= MOST_LAYERS ? math_round(layer) : 0);
}

// 1 along the line, -1 against it, and 0 for both ways.
static int read_direction(ShapeProperties properties, const ShapeProperty *class_tag) {
    const ShapeProperty *tag = find_tag(properties, "oneway");
    if (!tag)
        return is_among(find_tag(properties, "junction"), "roundabout circular") ||
               is_among(find_tag(properties, "highway"), "motorway motorway_link");
    // Geofabrik's Shapefiles, which are the ones with an fclass, write From, To and Both.
    if (class_tag && strcasecmp(class_tag->name, "fclass") == 0 && is_among(tag, "f t"))
        return is_among(tag, "f") ? 1 : -1;
    if (tag->number == -1 || is_among(tag, "reverse"))
        return -1;
    return tag->number == 1 || is_among(tag, "yes true");
}

static uint32_t read_flags(ShapeProperties properties, RoadClass road_class, bool is_osm) {
    uint32_t flags = road_flags_of_class(road_class);
    // Our own files say which kind these two classes are.
    const ShapeProperty *kind = find_tag(properties, "kind");
    if (road_class == CLASS_UNCLASSIFIED && is_among(kind, "highway"))
        flags |= EDGE_HIGHWAY;
    if (road_class == CLASS_TERTIARY && is_among(kind, "street"))
        flags &= ~(uint32_t)EDGE_HIGHWAY;
    if (says_yes(properties, "bridge"))
        return flags | EDGE_BRIDGE;
    if (says_yes(properties, "tunnel"))
        return flags | EDGE_TUNNEL;
    // OpenStreetMap's ways meet only where they share a point.
    return is_osm || road_class == CLASS_MOTORWAY ? flags : flags | EDGE_AT_GRADE;
}

bool road_tags_read(ShapeProperties properties, const ShapeProperty *class_tag, bool is_osm,
                    LineTraits *line) {
    if (!class_tag && (is_osm || is_something_else(properties)))
        return false;
    RoadClass road_class = class_tag ? class_named(class_tag) : CLASS_RESIDENTIAL;
    if (road_class == CLASS_COUNT || is_among(find_tag(properties, "area"), "yes"))
        return false;
    const ShapeProperty *name = find_tag(properties, "name");
    int direction = read_direction(properties, class_tag);
    *line = (LineTraits){read_flags(properties, road_class, is_osm),
                         {.lanes = whole_up_to(first_number(find_tag(properties, "lanes")), MOST_LANES),
                          .speed = read_speed(find_tag(properties, "maxspeed")),
                          .is_one_way = direction != 0,
                          .layer = read_layer(find_tag(properties, "layer"))},
                         name ? name->text : NULL,
                         .is_reversed = direction < 0};
    return true;
}
