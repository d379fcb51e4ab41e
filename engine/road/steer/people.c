// The people and the places of a city that is steered.
#include "engine/road/steer/steering.h"

#include "kernels/blocks/land_use.h"
#include "kernels/steer/people.h"

// Street lengths from an existing road, but no less than two pixels.
#define STREET_REACH 1.6
#define DRAWN_ROAD_REACH 3.0

#define PAINTED_PLACE_GAP 400.0 // metres between the edge of a stroke and another place

static bool has_mapped_roads(const RoadWork *work) {
    return work->inputs->existing.kind == EXISTING_MAPPED;
}

// Gives the ground a new population on the coarse grid. It is at least `args.earlier`.
static void shade_people(RoadWork *work, PeopleArgs args, bool counts_roads) {
    Context *context = work->context;
    const ExistingRoads *existing = &work->inputs->existing;
    GridShape shape = road_coarse_map_shape(work->params);
    args.site = work->site;
    args.pixels = CONTEXT_NEW(context, uint8_t, grid_shape_cells(shape));
    args.grid = raster_over(work->ground.size, args.pixels, shape.columns, shape.rows);
    uint64_t mark = context_mark(context);
    if (counts_roads) {
        args.segments =
            context_import(context, existing->segments, existing->segment_count * sizeof(GivenSegment));
        args.are_drawn = existing->kind == EXISTING_DRAWN;
        args.reach =
            (float)MAX((args.are_drawn ? DRAWN_ROAD_REACH : STREET_REACH) * work->rules.street_length,
                       2 / args.grid.columns_per_metre);
        args.sums = CONTEXT_NEW_ZEROED(context, uint32_t, grid_shape_cells(shape));
        steer_gather_people(context, existing->segment_count, &args);
    }
    steer_shade_people(context, grid_shape_cells(shape), &args);
    context_release(context, mark);
    work->ground.maps[MAP_POPULATION] = args.grid;
}

static void take_earlier_places(RoadWork *work) {
    const City *city = &work->inputs->existing.city;
    Place *places = CONTEXT_NEW_HOST(work->context, Place, city->spawn_point_count);
    for (size_t i = 0; places && i < city->spawn_point_count; i++) {
        const double *point = city->spawn_points + 2 * i;
        places[i] = (Place){spot_of(point), city_place_population(city, i)};
    }
    road_add_places(work, places, (uint32_t)city->spawn_point_count);
}

// A real town's places grow to the size that invented ones would have, and keep their own people besides.
static void enlarge_places(RoadWork *work) {
    Raster own = work->ground.maps[MAP_POPULATION];
    Territories places = {CONTEXT_NEW_HOST(work->context, Territory, work->place_count), work->place_count};
    if (!context_ok(work->context))
        return;
    for (uint32_t i = 0; i < places.count; i++)
        places.items[i] = (Territory){work->host_places[i].at};
    work->ground.maps[MAP_POPULATION] = (Raster){0};
    if (places.count > 0)
        road_size_places(work, places);
    road_list_places(work, places.count > 0 ? places : road_invent_places(work));
    shade_people(work, (PeopleArgs){.earlier = work->ground.maps[MAP_POPULATION]}, true);
    context_free(work->context, own.pixels);
}

// The streets of a real town tell where its people are.
static void settle_mapped_town(RoadWork *work) {
    shade_people(work, (PeopleArgs){.settles_site = true}, true);
    road_settle_places(work);
    if (!work->site.pixels)
        enlarge_places(work);
}

// With nothing to grow from, roads start at places on the site. A given population stays as it is.
static void settle_site(RoadWork *work) {
    Raster given = work->ground.maps[MAP_POPULATION];
    if (!given.pixels)
        road_settle_places(work);
    shade_people(work,
                 (PeopleArgs){.earlier = work->ground.maps[MAP_POPULATION],
                              .settles_site = !given.pixels,
                              .keeps_to_site = true},
                 false);
    road_settle_places(work);
    if (work->place_count == 0 && !work->places_are_given) {
        Territory *centre = CONTEXT_NEW_HOST(work->context, Territory, 1);
        if (centre)
            *centre = (Territory){road_site_centre(work), work->rules.branching_distance};
        road_list_places(work, (Territories){centre, centre != NULL});
    }
    if (given.pixels)
        work->ground.maps[MAP_POPULATION] = given;
}

bool road_steers_places(const RoadWork *work) {
    return road_has_earlier_job(work) ||
           (has_mapped_roads(work) ? !work->params->has_population : work->site.pixels != NULL);
}

void road_settle_steered_places(RoadWork *work) {
    if (road_has_earlier_job(work))
        take_earlier_places(work);
    else if (has_mapped_roads(work))
        settle_mapped_town(work);
    else
        settle_site(work);
}

void road_draw_people_to_lines(RoadWork *work) {
    if (work->inputs->existing.kind == EXISTING_DRAWN && !work->params->has_population)
        shade_people(
            work,
            (PeopleArgs){.earlier = work->ground.maps[MAP_POPULATION], .keeps_to_site = work->site.pixels},
            true);
}

// The place that a stroke of population would make, from its first dab to the one before `end`.
static Place painted_place(const RoadWork *work, const Dab *first, const Dab *end) {
    double area = MATH_PI * first->radius * first->radius;
    for (const Dab *dab = first; dab < end; dab++)
        area += 2 * first->radius * spot_distance(dab->a, dab->b);
    const Dab *middle = first + (end - first) / 2;
    area = MIN(area, work->params->world_width * work->params->world_height);
    double people = area * PEOPLE_PER_SQUARE_METRE * first->shade / UINT8_MAX;
    return (Place){ground_clamp(&work->ground, spot_between(middle->a, middle->b)),
                   (uint32_t)CLAMP(people, 1.0, (double)UINT32_MAX)};
}

static float density_at(Context *context, const Raster *map, Spot at) {
    uint8_t shade = 0;
    if (map->pixels && context_ok(context))
        context_download(context, &shade, (const uint8_t *)map->pixels + raster_index(map, spot_metres(at)),
                         1);
    return (float)shade / UINT8_MAX;
}

// It must lie on any site, where nobody lived before, where no later stroke has emptied it, and apart from
// the others.
static bool is_new_place(RoadWork *work, Place place, float radius) {
    if (road_is_off_site(work, place.at) ||
        density_at(work->context, &work->unsteered_people, place.at) >= BUILT_UP_DENSITY ||
        density_at(work->context, &work->ground.maps[MAP_POPULATION], place.at) < BUILT_UP_DENSITY)
        return false;
    for (uint32_t i = 0; i < work->place_count; i++)
        if (spot_distance(place.at, work->host_places[i].at) < radius + PAINTED_PLACE_GAP)
            return false;
    return true;
}

void road_found_painted_places(RoadWork *work) {
    const Dab *dabs = work->inputs->dabs;
    size_t count = work->inputs->dab_count;
    for (size_t first = 0, end = 1; first < count && context_ok(work->context); first = end++) {
        while (end < count && !dabs[end].begins_stroke)
            end++;
        Place place = painted_place(work, dabs + first, dabs + end);
        if (dabs[first].map == MAP_POPULATION && is_new_place(work, place, dabs[first].radius))
            road_add_places(work, &place, 1);
    }
}
