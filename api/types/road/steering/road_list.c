#include "api/types/road/steering/road_list.h"

#include <string.h>
#include <unictype.h>
#include <unistr.h>

#define FIRST_ROOM 1024
#define REPLACEMENT_CHARACTER 0xfffd // which libunistring also gives for bytes that are not UTF-8

static bool is_control(ucs4_t character) {
    return uc_is_general_category(character, UC_CONTROL);
}

// XML forbids some of these.
static bool is_no_character(ucs4_t character) {
    return uc_is_property_not_a_character(character);
}

bool road_name_is_sound(const char *name) {
    const uint8_t *at = (const uint8_t *)name;
    size_t length = strlen(name);
    if (length > ROAD_MAX_NAME || u8_check(at, length))
        return false;
    for (ucs4_t character; (at = u8_next(&character, at));)
        if (is_control(character) || is_no_character(character))
            return false;
    return true;
}

// Turns control characters into spaces, trims the ends, and cuts the text between two characters. Returns its
// length.
static size_t mend_name(const char *name, char mended[ROAD_MAX_NAME + 1]) {
    const uint8_t *at = (const uint8_t *)name, *end = at + strlen(name);
    size_t length = 0, trimmed = 0;
    while (at < end) {
        ucs4_t character;
        at += u8_mbtouc(&character, at, (size_t)(end - at));
        character = is_control(character)        ? ' '
                    : is_no_character(character) ? REPLACEMENT_CHARACTER
                                                 : character;
        if (character == ' ' && length == 0)
            continue;
        int size = u8_uctomb((uint8_t *)mended + length, character, (int)(ROAD_MAX_NAME - length));
        if (size < 0)
            break;
        length += (size_t)size;
        trimmed = character == ' ' ? trimmed : length;
    }
    mended[trimmed] = '\0';
    return trimmed;
}

void *road_list_grow(Context *context, void *items, size_t item_size, size_t count, size_t more,
                     size_t *room) {
    if (context->status != STATUS_OK)
        return NULL;
    if (count + more <= *room)
        return items;
    *room = MAX(2 * (count + more), FIRST_ROOM);
    return items ? context_resize(context, items, count, *room, item_size)
                 : context_alloc_host(context, *room, item_size);
}

// The pieces of a road mostly follow one another, so only the last name is shared.
static uint32_t add_name(RoadList *list, const char *name) {
    char mended[ROAD_MAX_NAME + 1];
    size_t length = name ? mend_name(name, mended) : 0;
    if (length == 0)
        return ROAD_NONE;
    if (list->names && strcmp(list->names + list->last_name, mended) == 0)
        return list->last_name;
    if (list->names_size + length >= ROAD_NONE)
        context_fail(list->context, STATUS_TOO_LARGE, "has more than the limit of 4 GB of names");
    list->names =
        road_list_grow(list->context, list->names, 1, list->names_size, length + 1, &list->names_room);
    if (!list->names)
        return ROAD_NONE;
    list->last_name = (uint32_t)list->names_size;
    memcpy(list->names + list->names_size, mended, length + 1);
    list->names_size += length + 1;
    return list->last_name;
}

uint32_t road_list_add(RoadList *list, GivenRoad road, const char *name) {
    road.name = add_name(list, name);
    list->roads =
        road_list_grow(list->context, list->roads, sizeof road, list->road_count, 1, &list->road_room);
    if (!list->roads)
        return ROAD_NONE;
    list->roads[list->road_count] = road;
    return (uint32_t)list->road_count++;
}

void road_list_finish(const RoadList *list, ExistingRoads *existing) {
    existing->roads = list->roads;
    existing->road_count = list->road_count;
    existing->names = list->names;
    existing->names_size = list->names_size;
}
