// Settles the places: the user's spawn points, moved ashore if need be, or the peaks of the user's
// population, or else invented ones.
#include "engine/road/land/territories.h"

#include "kernels/land/ashore.h"
#include "kernels/runtime/primitives.h"

// Both lists are in host memory. A point that has no open ground to move to gets a negative x.
static void move_ashore(RoadWork *work, const Spot *points, Spot *moved, size_t count) {
    AshoreArgs args = {work->ground, CONTEXT_NEW(work->context, Spot, count)};
    if (!context_ok(work->context))
        return;
    context_upload(work->context, args.points, points, count * sizeof(Spot));
    land_move_ashore(work->context, count, &args);
    context_download(work->context, moved, args.points, count * sizeof(Spot));
}

// Moves the user's spawn points to open ground, and drops those that have none to move to. Returns how many
// are left.
static uint32_t take_given_points(RoadWork *work, const RoadInputs *inputs, Spot *towns) {
    Context *context = work->context;
    size_t count = inputs->spawn_point_count;
    Spot *given = CONTEXT_NEW_HOST(context, Spot, count);
    for (size_t i = 0; given && i < count; i++) {
        const double *point = inputs->spawn_points + 2 * i;
        given[i] = ground_clamp(&work->ground, spot_of(point));
    }
    move_ashore(work, given, towns, count);
    uint32_t kept = 0;
    for (size_t i = 0; i < count && context_ok(context); i++) {
        if (towns[i].x < 0) {
            context_warn_each(context, "spawn_point_dropped", "spawn point %zu has no open ground to move to",
                              i);
            continue;
        }
        if (!spot_equal(towns[i], given[i]))
            context_warn_each(
                context, "spawn_point_moved",
                "spawn point %zu lay in or beside water or a blockade, and was moved to (%.0f, %.0f)", i,
                towns[i].x / 100.0, towns[i].y / 100.0);
        towns[kept++] = towns[i];
    }
    return kept;
}

// In the user's population, each has the people who are nearer to it than to any other, within reason.
static Territories take_given_places(RoadWork *work, const RoadInputs *inputs) {
    Spot *spots = CONTEXT_NEW_HOST(work->context, Spot, inputs->spawn_point_count);
    Territories places = {CONTEXT_NEW_HOST(work->context, Territory, inputs->spawn_point_count)};
    if (!context_ok(work->context))
        return places;
    places.count = take_given_points(work, inputs, spots);
    double area_each = work->params->world_width * work->params->world_height / MAX(places.count, 1);
    for (uint32_t i = 0; i < places.count; i++)
        places.items[i] = (Territory){spots[i], (float)sqrt(area_each / MATH_PI)};
    if (!work->ground.maps[MAP_POPULATION].pixels)
        road_size_places(work, places);
    return places;
}

// Returns the places' indices in host memory, the most populous first. Equal ones keep their order.
static const uint64_t *order_by_size(Context *context, const uint32_t *people, uint32_t count) {
    uint64_t *keys = CONTEXT_NEW_HOST(context, uint64_t, count),
             *sorted = CONTEXT_NEW(context, uint64_t, count);
    if (!context_ok(context))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)~people[i] << CLAIM_PLACE_BITS | i;
    context_upload(context, sorted, keys, count * sizeof *keys);
    primitive_sort(context, sorted, NULL, count, 32 + CLAIM_PLACE_BITS);
    return context_fetch(context, sorted, count * sizeof *sorted);
}

// The earlier list stays on the back end, since the settings may point to it.
void road_add_places(RoadWork *work, const Place *places, uint32_t count) {
    Context *context = work->context;
    size_t earlier = work->place_count, all = earlier + count;
    Place *list = CONTEXT_NEW_HOST(context, Place, all);
    work->places = CONTEXT_NEW(context, Place, all);
    if (!context_ok(context))
        return;
    for (size_t i = 0; i < all; i++)
        list[i] = i < earlier ? work->host_places[i] : places[i - earlier];
    context_upload(context, work->places, list, all * sizeof(Place));
    context_free(context, work->host_places);
    work->host_places = list;
    work->place_count += count;
}

void road_list_places(RoadWork *work, Territories found) {
    Context *context = work->context;
    const uint32_t *people = road_populate(work, &found);
    const uint64_t *order = work->places_are_given ? NULL : order_by_size(context, people, found.count);
    Place *places = CONTEXT_NEW_HOST(context, Place, found.count);
    if (!context_ok(context))
        return;
    for (uint32_t i = 0; i < found.count; i++) {
        uint32_t place = order ? (uint32_t)order[i] & MOST_PLACES : i;
        places[i] = (Place){found.items[place].at, people[place]};
    }
    work->place_count = 0;
    road_add_places(work, places, found.count);
}

void road_move_places_ashore(RoadWork *work, uint32_t first) {
    Context *context = work->context;
    uint32_t count = work->place_count, kept = first;
    Spot *spots = CONTEXT_NEW_HOST(context, Spot, count);
    for (uint32_t i = 0; spots && i < count; i++)
        spots[i] = work->host_places[i].at;
    move_ashore(work, spots, spots, count);
    for (uint32_t i = first; i < count && context_ok(context); i++)
        if (spots[i].x >= 0)
            work->host_places[kept++] = (Place){spots[i], work->host_places[i].population};
    work->place_count = kept;
    context_upload(context, work->places, work->host_places, kept * sizeof(Place));
}

void road_store_places(RoadWork *work) {
    Context *context = work->context;
    double *points = CONTEXT_NEW_HOST(context, double, 2 * (size_t)work->place_count);
    uint32_t *people = CONTEXT_NEW_HOST(context, uint32_t, work->place_count);
    if (!context_ok(context))
        return;
    for (size_t i = 0; i < work->place_count; i++) {
        points[2 * i] = work->host_places[i].at.x / 100.0;
        points[2 * i + 1] = work->host_places[i].at.y / 100.0;
        people[i] = work->host_places[i].population;
    }
    result_take(work->result, context, "place_populations", ARRAY_U32, work->place_count, 0, people);
    result_take(work->result, context, "spawn_points", ARRAY_F64, work->place_count, 2, points);
}

void road_settle_places(RoadWork *work) {
    work->places_are_given = work->inputs->spawn_points != NULL;
    road_list_places(work, work->places_are_given                     ? take_given_places(work, work->inputs)
                           : work->ground.maps[MAP_POPULATION].pixels ? road_find_populous_places(work)
                                                                      : road_invent_places(work));
}
