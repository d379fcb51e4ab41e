#include "kernels/route/links.h"

#define EXIT_SHARE 0.3F // an exit lies in so much of the middle of its stretch, which keeps exits apart
#define LESSER_WAIT 10  // rounds that lesser roads wait, so that they join the greater and not the reverse

// Joining a road is not yet arriving. A link to the roads counts for so many more metres beside one between
// two places.
#define ROAD_HANDICAP 1500.0F

// The stretch of the world's edge whose middle holds the cell, or ROAD_NONE. They count round from a corner.
KERNEL_FN uint32_t exit_at(const LinkArgs *a, uint32_t cell) {
    const RouteTerrain *terrain = &a->field.terrain;
    int32_t east = terrain->columns - 1, north = terrain->rows - 1;
    int32_t row = (int32_t)(cell / (uint32_t)terrain->columns),
            column = (int32_t)cell - row * terrain->columns;
    if (a->exit_count == 0 || (column > 0 && column < east && row > 0 && row < north))
        return ROAD_NONE;
    int32_t round = 2 * (east + north),
            along = row == 0 || column == east ? column + row : round - column - row;
    float place = (float)a->exit_count * (float)along / (float)(round + 1) +
                  (float)random_unit(a->rules.seed + SALT_EXITS, a->tier.least_people);
    uint32_t stretch = (uint32_t)place;
    return fabsf(place - (float)stretch - 0.5F) < EXIT_SHARE / 2 ? stretch % a->exit_count : ROAD_NONE;
}

KERNEL_FN bool may_link(const RouteTier *tier, uint32_t low, uint32_t high) {
    return high > low && high != ROAD_NONE &&
           (!tier->cut_ends ||
            tier->cut_ends[low - tier->first_place].gap == tier->cut_ends[high - tier->first_place].gap);
}

// The cheapest link that starts in a cell. Its cost is UINT32_MAX if there is none.
KERNEL_FN Link link_from(const LinkArgs *a, uint32_t cell) {
    const RouteField *field = &a->field;
    Link link = {field->origins[cell], ROAD_NONE, UINT32_MAX, cell, 0};
    if (link.low >= field->place_count)
        return link;
    uint32_t own = way_cost(field->ways[cell]), exit = exit_at(a, cell);
    if (exit != ROAD_NONE) {
        link.low = link.high = field->place_count + 1 + exit;
        link.cost = own;
        return link;
    }
    for (uint32_t heading = 0; heading < ROUTE_HEADINGS; heading++) {
        uint32_t stride = field->terrain.strides[(size_t)cell * ROUTE_HEADINGS + heading];
        uint32_t other = stride == STRIDE_NONE ? cell : field_reach(field, cell, heading, stride);
        if (!may_link(&a->tier, link.low, field->origins[other]))
            continue;
        uint32_t step = field_step_cost(field, cell, heading, stride);
        uint32_t cost = own + step + way_cost(field->ways[other]);
        if (step > 0 && cost < link.cost) {
            link.high = field->origins[other];
            link.cost = cost;
            link.heading = heading;
        }
    }
    return link;
}

KERNEL(route_find_borders, LinkArgs) {
    a->chosen[i] = link_from(a, i).cost != UINT32_MAX;
}

KERNEL(route_key_borders, LinkArgs) {
    Link link = link_from(a, a->cells[i]);
    uint64_t pair = (uint64_t)link.low << a->origin_bits | link.high;
    a->keys[i] = pair << LINK_COST_BITS | MIN(link.cost >> LINK_COST_SHIFT, (1U << LINK_COST_BITS) - 1);
}

KERNEL(route_choose_cheapest, LinkArgs) {
    a->chosen[i] = i == 0 || a->keys[i] >> LINK_COST_BITS != a->keys[i - 1] >> LINK_COST_BITS;
}

KERNEL(route_list_links, LinkArgs) {
    Link link = link_from(a, a->cells[a->firsts[i]]);
    if (link.high == a->field.place_count)
        link.cost += (uint32_t)(COST_PER_CELL * ROAD_HANDICAP / terrain_cell_size(&a->field.terrain));
    a->links[i] = link;
    a->chosen[i] = 1;
}

KERNEL_FN uint32_t find_link(const LinkArgs *a, uint32_t low, uint32_t high) {
    uint32_t first = 0, end = a->link_count;
    while (first < end) {
        uint32_t middle = (first + end) / 2;
        const Link *link = &a->links[middle];
        if (link->low == low && link->high == high)
            return middle;
        if (link->low < low || (link->low == low && link->high < high))
            first = middle + 1;
        else
            end = middle;
    }
    return ROAD_NONE;
}

KERNEL_FN void drop_if_detour(const LinkArgs *a, uint32_t link, uint32_t one, uint32_t other) {
    uint32_t own = a->links[link].cost, first = a->links[one].cost, second = a->links[other].cost;
    if (own > MAX(first, second) && (float)first + (float)second < a->tier.detour * (float)own)
        a->chosen[link] = 0;
}

// Each triangle is found from its two sides that meet at its lowest origin. Threads may race here, but they
// all write 0.
KERNEL_HEAVY(route_drop_detours, LinkArgs) {
    for (uint32_t second = i + 1; second < a->link_count && a->links[second].low == a->links[i].low;
         second++) {
        uint32_t third = find_link(a, a->links[i].high, a->links[second].high);
        if (third == ROAD_NONE)
            continue;
        drop_if_detour(a, i, second, third);
        drop_if_detour(a, second, i, third);
        drop_if_detour(a, third, i, second);
    }
}

KERNEL_FN RoadClass link_class(const LinkArgs *a, const Link *link) {
    const RouteField *field = &a->field;
    if (a->tier.cut_ends)
        return MIN(a->tier.cut_ends[link->low - a->tier.first_place].road_class,
                   a->tier.cut_ends[link->high - a->tier.first_place].road_class);
    const Place *home = &field->places[field->origins[link->cell]];
    const Place *other = link->high < field->place_count ? &field->places[link->high] : home;
    // The way across is about halfway. An exit is half of a link to a place beyond the world.
    float length = 2 * vec_length(spot_to(terrain_centre(&field->terrain, link->cell), home->at));
    return MIN(home->population, other->population) >= a->tier.greater_people &&
                   length >= a->tier.greater_length
               ? a->tier.greater
               : a->tier.lesser;
}

// The nearest point of the world's edge, if a road can run there from the centre of a cell beside it.
KERNEL_FN Spot exit_spot(const LinkArgs *a, Spot centre) {
    Vec outward = ground_way_out(&a->ground, centre, INFINITY);
    Spot edge =
        ground_clamp(&a->ground, spot_move(centre, vec_scale(outward, terrain_cell_size(&a->field.terrain))));
    return ground_is_clear(&a->ground, centre, edge, a->ground.margin) ? edge : centre;
}

KERNEL_FN Tip link_tip(const LinkArgs *a, const Link *link, uint32_t node, Spot at) {
    Tip tip;
    memset(&tip, 0, sizeof tip);
    tip.at = at;
    tip.key =
        random_hash(a->rules.seed + SALT_ROUTES, spot_key(terrain_centre(&a->field.terrain, link->cell)));
    tip.route = (uint16_t)(tip.key | 1);
    tip.node = node;
    tip.town = a->field.origins[link->cell];
    tip.road_class = (uint8_t)link_class(a, link);
    return tip;
}

// A link grows from its middle to both of its ends. An exit grows inward from the world's edge, and a place
// that lies close by a road grows its link from its centre.
KERNEL(route_plant_links, LinkArgs) {
    const RouteField *field = &a->field;
    const Link *link = &a->links[a->kept[i]];
    uint32_t stride = field->terrain.strides[(size_t)link->cell * ROUTE_HEADINGS + link->heading];
    bool is_exit = link->low == link->high;
    Spot near = terrain_centre(&field->terrain, link->cell),
         place = field->places[field->origins[link->cell]].at;
    Spot far = is_exit
                   ? exit_spot(a, near)
                   : terrain_centre(&field->terrain, field_reach(field, link->cell, link->heading, stride));
    bool is_close = link->high == field->place_count && way_is_home(field->ways[link->cell]) &&
                    ground_is_clear(&a->ground, place, far, route_margin(&a->ground));
    Tip inward = link_tip(a, link, a->first_node + i, is_exit ? far : is_close ? place : near);
    inward.wait = inward.road_class == a->tier.greater || is_close ? 0 : LESSER_WAIT;
    inward.goal = near;
    inward.heading = vec_unit(spot_to(far, near), vec_scale(ground_way_out(&a->ground, near, INFINITY), -1));
    uint32_t marks = is_exit                                                        ? 0
                     : is_close || spot_distance(near, place) < a->rules.min_length ? NODE_CENTRE
                                                                                    : NODE_STRANDED;
    a->nodes[inward.node] = node_at(inward.at, ground_height(&a->ground, inward.at), marks);

    Tip outward = inward;
    outward.key = random_mix(inward.key);
    outward.goal = far;
    outward.heading = vec_unit(spot_to(outward.at, far), inward.heading);
    outward.town = link->high < field->place_count ? link->high : inward.town;
    // A half that is not needed is past every limit, and so is dropped at once.
    inward.generation = is_close ? UINT32_MAX : 0;
    outward.generation = is_exit ? UINT32_MAX : 0;
    a->tips[2 * i] = inward;
    a->tips[2 * i + 1] = outward;
}
