// Gathers existing roads and their names, in the arena of a CPU context.
#pragma once

#include "engine/road/params.h"
#include "kernels/runtime/context.h"

#define ROAD_MAX_NAME 255 // bytes of UTF-8

// It starts zeroed, but for its context.
typedef struct {
    Context *context;
    GivenRoad *roads;
    size_t road_count, road_room;
    char *names;
    size_t names_size, names_room;
    uint32_t last_name; // where it starts
} RoadList;

// Whether the text is UTF-8 within the limit, with no character that a file or a label cannot hold.
bool road_name_is_sound(const char *name);

// Adds a road under `name`, whatever its own field says, and returns its index. A name that is not sound is
// mended, and one that is NULL or blank is none.
uint32_t road_list_add(RoadList *list, GivenRoad road, const char *name);

// Sets the roads and the names of `existing`.
void road_list_finish(const RoadList *list, ExistingRoads *existing);

// Returns `items`, moved if need be, with room for `count + more`; NULL if the context has failed.
void *road_list_grow(Context *context, void *items, size_t item_size, size_t count, size_t more,
                     size_t *room);
