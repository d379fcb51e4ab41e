#include "kernels/land/drainage.h"

#include "kernels/land/speck.h"

#define NODE_SHAKE 0.3F // of the spacing, along each axis; much more, and links could cross

#define DROWNED_HEIGHT (-1e9F)     // under that of any land
#define SMALLEST_LIFT 0.3F         // of the valley that one node drains
#define NARROWEST_HALF_WIDTH 20.0F // metres
#define NARROWEST_SWING 105.0F     // metres
#define MOST_SWING 190.0F          // metres; more would reach into the next valley
#define STRAIGHT_GRADE 0.03F       // of a river that hardly winds
#define ESTUARY_LENGTH 1300.0F     // metres
#define ESTUARY_WIDENING 0.8F      // of the river's own width, at the sea
#define MOST_HALF_WIDTH 150.0F     // metres, which a bridge of the default length spans even askew

// What goes into a node's height. Each is a slope, so that they compare at any size.
#define TILT 0.12F        // toward where the land drains
#define SHORE_TILT 0.2F   // toward the sea or the lake
#define SHORE_DIP 2.5F    // over the last spacing to still water, so that no river runs along a shore
#define TROUGH_SIDE 0.12F // toward the main river
#define TROUGH_WIDTH 1.2F // spacings to either side of that river, over which the ground falls steeply
#define RIM 0.5F          // up from the world's edge, so that its streams meet within it
#define RIDGES 0.55F      // of each octave of the noise that parts one basin from the next
#define HILLS 1.2F        // over one spacing, from the lowlands to the hills
#define ROUGHNESS 0.9F    // from node to node; without it streams run side by side down every even slope

// The trough has bends of every size down to a few spacings, and passes through its own point.
KERNEL_FN float to_trough(const Drainage *a, Vec point) {
    const float swing = 0.85F; // of the distance between bends
    const float least_bend = 3 * a->spacing;
    const Landscape *land = &a->landscape;
    Vec local = vec_in_frame(vec_sub(point, land->trough), land->downhill);
    int octaves = bits_needed((uint64_t)(land->trough_bend / least_bend) + 1);
    float bends = land_noise(land->seed, NOISE_TROUGH, vec(local.x, 0), land->trough_bend, octaves) -
                  land_noise(land->seed, NOISE_TROUGH, vec(0, 0), land->trough_bend, octaves);
    return fabsf(local.y - swing * land->trough_bend * bends);
}

KERNEL_FN float ridges(const Drainage *a, Vec point) {
    const Landscape *land = &a->landscape;
    float sum = 0, size = 3 * a->spacing, largest = 0.7F * MAX(land->centre.x, land->centre.y);
    for (uint32_t octave = 1; size < largest; octave++) {
        sum += size * land_noise(land->seed + octave, NOISE_NODE_HEIGHT, point, size, 1);
        size *= 2;
    }
    return sum;
}

// In metres. A narrow world counts as wider than it is, or one river would fill it.
KERNEL_FN float beyond_world(const Drainage *a, Vec point) {
    Vec centre = a->landscape.centre;
    float least = DRAINAGE_MARGIN * a->spacing;
    float east = fabsf(point.x - centre.x) - MAX(centre.x, least),
          north = fabsf(point.y - centre.y) - MAX(centre.y, least);
    return MAX(MAX(east, north), 0);
}

KERNEL_FN float invented_height(const Drainage *a, const DrainNode *node, float hilliness, float chance) {
    const Landscape *land = &a->landscape;
    float height = RIDGES * ridges(a, node->at) + a->spacing * (HILLS * hilliness + ROUGHNESS * chance);
    height += RIM * beyond_world(a, node->at);
    if (landscape_has_waterline(land))
        height += SHORE_TILT * waterline_distance(land, node->at);
    height += SHORE_DIP * MIN(node->to_waterline - a->spacing, 0);
    if (!landscape_has_sea(land))
        height -= TILT * vec_dot(vec_sub(node->at, land->centre), land->downhill);
    if (land->inflow > 0) {
        // Its middle is deeper than any other low ground, so that the main river keeps to it.
        float aside = to_trough(a, node->at), depth = MAX(land->centre.x, land->centre.y) + 8 * a->spacing;
        height += TROUGH_SIDE * aside - depth * MAX(1 - aside / (TROUGH_WIDTH * a->spacing), 0);
    }
    return height;
}

// The user's rivers may be far narrower than the lattice, so a node that is near one moves into it.
KERNEL_FN void snap_to_given_water(const Drainage *a, DrainNode *node) {
    const int samples = 256;
    const float reach = 0.5F * a->spacing;
    if (node_is_drowned(node) || node->to_waterline > reach)
        return;
    Vec arm = vec(reach, 0);
    for (int sample = 0; sample < samples; sample++, arm = vec_turn_golden(arm)) {
        Vec point = vec_step(node->at, arm, sqrtf((float)sample / (float)samples));
        if (raster_has_mass_at(&a->given_water, point)) {
            node->at = point;
            node->to_waterline = -1;
            return;
        }
    }
}

KERNEL_HEAVY(land_survey_nodes, Drainage) {
    const Landscape *land = &a->landscape;
    const float flat_roughness = 0.5F; // metres, which give a user's flat ground some way to drain
    int32_t column = (int32_t)i % a->columns - DRAINAGE_MARGIN,
            row = (int32_t)i / a->columns - DRAINAGE_MARGIN;
    Vec shake = vec(noise_corner(land_layer_seed(land->seed, NOISE_NODE_X), column, row),
                    noise_corner(land_layer_seed(land->seed, NOISE_NODE_Y), column, row));
    float shift = (int32_t)i / a->columns % 2 ? 0.5F : 0;
    DrainNode node;
    memset(&node, 0, sizeof node);
    node.at = vec_scale(
        vec_step(vec((float)column + shift, (float)row * DRAINAGE_ROW_SHARE), shake, NODE_SHAKE), a->spacing);
    node.to_waterline = to_still_water(a, node.at);
    if (a->given_water.pixels)
        snap_to_given_water(a, &node);
    float hilliness = landscape_hilliness(land, node.at);
    float chance = noise_corner(land_layer_seed(land->seed, NOISE_NODE_HEIGHT), column, row);
    node.height = a->given_elevation.pixels
                      ? raster_smooth(&a->given_elevation, node.at, true) + flat_roughness * chance
                      : invented_height(a, &node, hilliness, chance);
    node.height = node_is_drowned(&node) ? DROWNED_HEIGHT : node.height; // so its shore drains into it
    node.steepness = landscape_steepness(land, hilliness);
    node.bend_rate = 1 + 0.55F * noise_corner(land_layer_seed(land->seed, NOISE_MEANDER_LENGTH), column, row);
    node.down = node.up = ROAD_NONE;
    node.catchment = DRAINAGE_NODE_AREA;
    a->nodes[i] = node;
}

KERNEL_FN Vec halfway(Vec from, Vec to) {
    return vec_scale(vec_add(from, to), 0.5F);
}

// A river's nodes move toward their neighbours along it, the more so the larger it is. That eases the
// lattice's corners.
KERNEL_FN Vec eased_place(const Drainage *a, const DrainNode *node) {
    if (!node->is_river || node_is_drowned(node) || node->up == ROAD_NONE || node->down == ROAD_NONE)
        return node->at;
    float share = 0.2F + 0.1F * MIN(river_size(node->catchment), 3.0F);
    Vec between = halfway(a->nodes[node->up].at, a->nodes[node->down].at);
    return vec_step(node->at, vec_sub(between, node->at), share);
}

KERNEL_FN float half_width_at(const Drainage *a, const DrainNode *node) {
    const Landscape *land = &a->landscape;
    float metres = NARROWEST_HALF_WIDTH * river_size(node->catchment);
    if (landscape_has_sea(land))
        metres *=
            1 + ESTUARY_WIDENING * (1 - land_smoothstep(0, ESTUARY_LENGTH * land->scale, node->to_waterline));
    return MAX(MIN(metres, MOST_HALF_WIDTH) * MIN(land->scale, 1.0F), a->least_half_width);
}

// Some stretches of a river wind, and others run nearly straight, as all steep ones do.
KERNEL_FN float swing_at(const Drainage *a, const DrainNode *node) {
    const Landscape *land = &a->landscape;
    float mood = land_noise(land->seed, NOISE_MEANDER_SWING, node->at, a->spacing, 1);
    float metres = NARROWEST_SWING * river_size(node->catchment) * land_smoothstep(-1, 0.8F, mood);
    float fall = node->down == ROAD_NONE ? 0 : node->bed - a->nodes[node->down].bed;
    metres *= 1 - 0.8F * land_smoothstep(0, STRAIGHT_GRADE, fall / (a->spacing * drainage_height_scale(a)));
    return MIN(metres * land->meander / MAX(node->bend_rate, 1.0F), MOST_SWING) * land->scale;
}

KERNEL_FN Vec reach_start(const Drainage *a, const DrainNode *node) {
    Vec own = eased_place(a, node);
    return node->up == ROAD_NONE || node_is_drowned(node) ? own
                                                          : halfway(eased_place(a, &a->nodes[node->up]), own);
}

// A stream's reach ends where the next one begins. A tributary's ends at the middle of the one that it joins.
KERNEL_FN void end_reach(const Drainage *a, uint32_t index, Reach *reach) {
    const DrainNode *node = &a->nodes[index], *down = &a->nodes[node->down];
    bool runs_on = down->up == index && !node_is_drowned(down);
    reach->to = reach_start(a, down);
    reach->bed[1] = down->bed;
    reach->phase[1] = down->phase;
    if (!runs_on && !node_is_drowned(down) && down->down != ROAD_NONE) {
        const DrainNode *next = &a->nodes[down->down];
        Reach joined = *reach;
        joined.from = reach->to;
        joined.control = eased_place(a, down);
        joined.to = reach_start(a, next);
        reach->is_tributary = true;
        reach->to = reach_axis_point(&joined, 0.5F);
        reach->bed[1] = (down->bed + next->bed) / 2;
    }
    if (!node->is_river)
        return;
    reach->half_width[1] = half_width_at(a, runs_on || node_is_drowned(down) ? down : node);
    reach->swing[1] = runs_on ? swing_at(a, down) : 0;
}

KERNEL_HEAVY(land_shape_reaches, Drainage) {
    const DrainNode *node = &a->nodes[i];
    Reach reach;
    memset(&reach, 0, sizeof reach);
    reach.exists =
        node->down != ROAD_NONE && !(node_is_drowned(node) && node_is_drowned(&a->nodes[node->down]));
    if (reach.exists) {
        reach.from = reach_start(a, node);
        reach.control = eased_place(a, node);
        reach.lift = node->is_river ? 0 : SMALLEST_LIFT * DRAINAGE_NODE_AREA / node->catchment;
        reach.bed[0] = node->bed;
        reach.phase[0] = node->phase;
        end_reach(a, i, &reach);
    }
    if (reach.exists && node->is_river) {
        const float spring_share = 0.8F; // of its usual width, at which a river begins
        bool is_spring = !node_is_drowned(node) && (node->up == ROAD_NONE || !a->nodes[node->up].is_river);
        reach.half_width[0] = half_width_at(a, node) * (is_spring ? spring_share : 1);
        reach.swing[0] = swing_at(a, node);
        // Heights are read between pixels, so the floor is a pixel wider than the river needs.
        reach.floor = MAX(reach.swing[0], reach.swing[1]) + reach.half_width[1] +
                      RIVER_SHAKE * a->landscape.scale + a->elevation_pixel;
    }
    a->reaches[i] = reach;
}
