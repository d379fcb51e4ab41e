// A road's name is a stem and a kind, such as Street. There are so many that among the thousand roads of a
// city chance repeats only one or two in a hundred.
#include "engine/road/gazetteer/names.h"

#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/name_words.h"
#include "kernels/math/random.h"

#include <string.h>

#define KINDS_OF_A_CLASS 8

// In hundredths.
enum {
    LINKED_PLACES = 15,   // have -ing- in the middle, as Darington does, if their head suits it
    PREFIXED_PLACES = 22, // as Little Harton
    SUFFIXED_PLACES = 12, // as Harton Green
};

// Gives one random choice after another.
typedef struct {
    uint64_t key, draws;
    Name name;
    size_t length;
} Namer;

typedef enum {
    STEM_THING,          // Mill
    STEM_PREFIXED_THING, // Old Mill
    STEM_SUFFIXED_THING, // Mill Field
    STEM_PERSON,         // Ada Finch
    STEM_PLACE,          // Harton
    STEM_COUNT,
} StemKind;

typedef struct {
    uint8_t stems[STEM_COUNT]; // how many in a hundred have each kind
    const char *kinds[KINDS_OF_A_CLASS];
} ClassNames;

// A main road is mostly called after a place, and a lane after something beside it.
static const ClassNames class_names[CLASS_COUNT] = {
    [CLASS_RESIDENTIAL] = {{18, 10, 14, 16, 42},
                           {"Street", "Street", "Street", "Lane", "Way", "Row", "Terrace", "Grove"}},
    [CLASS_UNCLASSIFIED] = {{15, 15, 30, 0, 40},
                            {"Lane", "Lane", "Lane", "Lane", "Lane", "Drove", "Way", "Road"}},
    [CLASS_TERTIARY] = {{15, 10, 10, 15, 50},
                        {"Road", "Road", "Road", "Road", "Drive", "Drive", "Avenue", "Avenue"}},
    [CLASS_SECONDARY] = {{15, 5, 0, 15, 65},
                         {"Road", "Road", "Road", "Road", "Road", "Avenue", "Avenue", "Avenue"}},
    [CLASS_PRIMARY] = {{10, 0, 0, 20, 70},
                       {"Road", "Road", "Road", "Road", "Avenue", "Avenue", "Boulevard", "Parkway"}},
    [CLASS_TRUNK] = {{0, 0, 0, 10, 90},
                     {"Road", "Road", "Road", "Highway", "Highway", "Highway", "Turnpike", "Parkway"}},
};

static size_t draw(Namer *namer, size_t choices) {
    return random_hash(namer->key, namer->draws++) % choices;
}

#define DRAW_WORD(namer, list) ((list)[draw(namer, COUNT_OF(list))])

static void add_letters(Namer *namer, const char *letters) {
    while (*letters && namer->length < CITY_NAME_SIZE - 1)
        namer->name.text[namer->length++] = *letters++;
}

static void add_word(Namer *namer, const char *word) {
    add_letters(namer, namer->length > 0 ? " " : "");
    add_letters(namer, word);
}

static void add_place_word(Namer *namer) {
    const size_t longest_linked = 4; // letters of a head; more would make a mouthful
    const char *head = DRAW_WORD(namer, heads), *tail = DRAW_WORD(namer, tails);
    char last = head[strlen(head) - 1];
    bool may_link = strlen(head) <= longest_linked && !strchr("aeiouy", last);
    if (may_link && draw(namer, 100) < LINKED_PLACES)
        tail = DRAW_WORD(namer, linked_tails);
    while (tail[0] == last)
        tail = DRAW_WORD(namer, tails);
    add_word(namer, head);
    add_letters(namer, tail);
}

static void add_stem(Namer *namer, StemKind kind) {
    if (kind == STEM_PLACE) {
        add_place_word(namer);
    } else if (kind == STEM_PERSON) {
        add_word(namer, DRAW_WORD(namer, given_names));
        add_word(namer, DRAW_WORD(namer, family_names));
    } else {
        if (kind == STEM_PREFIXED_THING)
            add_word(namer, DRAW_WORD(namer, thing_prefixes));
        add_word(namer, DRAW_WORD(namer, things));
        if (kind == STEM_SUFFIXED_THING)
            add_word(namer, DRAW_WORD(namer, thing_suffixes));
    }
}

static uint64_t key_of_point(uint64_t seed, const double *point) {
    return random_hash(seed, spot_key(spot_of(point)));
}

static Name invent_way_name(const City *city, uint32_t anchor) {
    const ClassNames *names = &class_names[city_edge_class(city, anchor)];
    Namer namer = {
        key_of_point(key_of_point(city->seed, city_tail(city, 2 * anchor)), city_tail(city, 2 * anchor + 1))};
    StemKind kind = 0;
    for (size_t chance = draw(&namer, 100); chance >= names->stems[kind]; kind++)
        chance -= names->stems[kind];
    add_stem(&namer, kind);
    add_word(&namer, DRAW_WORD(&namer, names->kinds));
    return namer.name;
}

const char *city_way_name(const City *city, uint32_t anchor, Name *invented) {
    const GivenRoad *given = city_given_road(city, anchor);
    if (given)
        return city_given_name(city, given);
    *invented = invent_way_name(city, anchor);
    return invented->text;
}

// Only a small place is named after another.
Name city_place_name(const City *city, size_t place) {
    Namer namer = {key_of_point(city->seed, city->spawn_points + 2 * place)};
    size_t chance = draw(&namer, 100);
    bool is_small = city_place_population(city, place) < TOWN_PEOPLE;
    if (is_small && chance < PREFIXED_PLACES)
        add_word(&namer, DRAW_WORD(&namer, place_prefixes));
    add_place_word(&namer);
    if (is_small && chance >= 100 - SUFFIXED_PLACES)
        add_word(&namer, DRAW_WORD(&namer, place_suffixes));
    return namer.name;
}
