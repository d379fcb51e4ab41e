// The tree of streams is grown upward from its outlets, always from the lowest node that it has reached, as a
// rising flood would spread (Barnes, Lehman and Mulla, "Priority-Flood", 2014). So a hollow drains over its
// lowest pass. Each bed then rises from the one below it, the more steeply the less land it drains, as real
// streams' beds do.
//
// This is done on the host, one node after another. There are few nodes, and no more in the largest worlds.
#include "engine/road/land/drainage.h"

#include "engine/road/grow/grids.h"
#include "engine/road/land/plan.h"
#include "engine/road/land/shore.h"
#include "kernels/land/shore_distance.h"

#define MOST_NODES 60000.0    // inside the world; in a larger one they are further apart
#define LEAST_HALF_WIDTH 0.64 // pixels; a narrower river would break up where it runs between their centres
#define OUTLET_HEIGHT 40.0F   // metres above the sea, of the lowest ground in a world without one
#define BED_SLOPE 0.42F       // over the hillsides', of a stream that drains one square kilometre
#define MEANDER_LENGTH 620.0F // metres, of the narrowest river's
#define HEADWATER_SHARE 0.2F  // of the land that makes a river: where one is followed up to

typedef struct {
    Drainage *drainage;
    DrainNode *nodes;
    uint64_t *heap; // heights above indices, with the least first
    uint32_t heap_count;
    uint32_t *order; // the nodes as they were reached, each after the one that it drains into
    uint32_t reached;
    uint8_t *is_reached;
} Flood;

// Keys order as the heights do.
static uint64_t flood_key(const Flood *flood, uint32_t node) {
    uint32_t bits;
    memcpy(&bits, &flood->nodes[node].height, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 1U << 31) << 32 | node;
}

static void reach_node(Flood *flood, uint32_t node, uint32_t down) {
    flood->is_reached[node] = true;
    flood->nodes[node].down = down;
    flood->order[flood->reached++] = node;
    uint64_t key = flood_key(flood, node);
    uint32_t slot = flood->heap_count++;
    for (; slot > 0 && flood->heap[(slot - 1) / 2] > key; slot = (slot - 1) / 2)
        flood->heap[slot] = flood->heap[(slot - 1) / 2];
    flood->heap[slot] = key;
}

static uint32_t take_lowest(Flood *flood) {
    uint64_t *heap = flood->heap, lowest = heap[0], last = heap[--flood->heap_count];
    uint32_t slot = 0;
    for (uint32_t child = 1; child < flood->heap_count; child = 2 * slot + 1) {
        child += heap[child + 1] < heap[child]; // the slot past the end still holds `last`
        if (heap[child] >= last)
            break;
        heap[slot] = heap[child];
        slot = child;
    }
    heap[slot] = last;
    return (uint32_t)lowest;
}

// The sea's nodes drain nowhere. All those of a lake drain into the first that is reached, its outfall.
static void reach_drowned(Flood *flood, uint32_t outfall) {
    for (uint32_t node = 0; node < drainage_node_count(flood->drainage); node++)
        if (node_is_drowned(&flood->nodes[node]) && !flood->is_reached[node])
            reach_node(flood, node, outfall);
}

// Odd rows lie half a spacing further east.
static void spread_from(Flood *flood, uint32_t node) {
    const Drainage *drainage = flood->drainage;
    int32_t column = (int32_t)node % drainage->columns, row = (int32_t)node / drainage->columns,
            odd = row % 2;
    const int32_t steps[6][2] = {{-1, 0}, {1, 0}, {odd - 1, -1}, {odd, -1}, {odd - 1, 1}, {odd, 1}};
    for (size_t way = 0; way < COUNT_OF(steps); way++) {
        int32_t x = column + steps[way][0], y = row + steps[way][1];
        uint32_t next = (uint32_t)(y * drainage->columns + x);
        if (x < 0 || y < 0 || x >= drainage->columns || y >= drainage->rows || flood->is_reached[next])
            continue;
        reach_node(flood, next, node);
        if (node_is_drowned(&flood->nodes[next]))
            reach_drowned(flood, next);
    }
}

static bool is_on_border(const Drainage *drainage, uint32_t node) {
    int32_t row = (int32_t)node / drainage->columns, column = (int32_t)node % drainage->columns;
    return row == 0 || row == drainage->rows - 1 || column == 0 || column == drainage->columns - 1;
}

// The user's water counts as sea if it runs out of the world, and else as a lake.
static bool has_sea(const Flood *flood) {
    bool is_open = landscape_has_sea(&flood->drainage->landscape);
    for (uint32_t node = 0; node < drainage_node_count(flood->drainage) && !is_open; node++)
        is_open = node_is_drowned(&flood->nodes[node]) && is_on_border(flood->drainage, node);
    return is_open;
}

// The lowest dry node on the lattice's border, on the side of the world that lies in a direction.
static uint32_t lowest_on_border(const Flood *flood, Vec direction) {
    const Drainage *drainage = flood->drainage;
    uint32_t count = drainage_node_count(drainage), lowest = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t node = 0; node < count; node++) {
        if (is_on_border(drainage, node) && flood_key(flood, node) < least &&
            !node_is_drowned(&flood->nodes[node]) &&
            vec_dot(vec_sub(flood->nodes[node].at, drainage->landscape.trough), direction) > 0) {
            least = flood_key(flood, node);
            lowest = node;
        }
    }
    return lowest;
}

static void link_nodes(Flood *flood) {
    const Landscape *land = &flood->drainage->landscape;
    if (has_sea(flood))
        reach_drowned(flood, ROAD_NONE);
    if (flood->reached == 0) {
        uint32_t outlet = lowest_on_border(flood, land->downhill);
        reach_node(flood, outlet, ROAD_NONE);
        flood->nodes[outlet].bed = flood->drainage->still_level = OUTLET_HEIGHT;
    }
    while (flood->heap_count > 0)
        spread_from(flood, take_lowest(flood));
}

static void gather_catchments(Flood *flood) {
    const Landscape *land = &flood->drainage->landscape;
    DrainNode *nodes = flood->nodes;
    nodes[lowest_on_border(flood, vec_scale(land->downhill, -1))].catchment += land->inflow;
    for (uint32_t turn = flood->reached; turn-- > 0;) {
        uint32_t node = flood->order[turn];
        if (nodes[node].down == ROAD_NONE)
            continue;
        DrainNode *down = &nodes[nodes[node].down];
        down->catchment += nodes[node].catchment;
        if (down->up == ROAD_NONE || nodes[node].catchment > nodes[down->up].catchment)
            down->up = node;
    }
}

// A river is drawn well up its main stream, so that none is a stub.
static bool is_river(const Flood *flood, uint32_t index) {
    const DrainNode *node = &flood->nodes[index], *down = &flood->nodes[node->down];
    float start = flood->drainage->landscape.river_start;
    return node->catchment >= start ||
           (down->is_river && down->up == index && !node_is_drowned(down) &&
            node->catchment >= MAX(HEADWATER_SHARE * start, 1.5F * DRAINAGE_NODE_AREA));
}

static void raise_beds(Flood *flood) {
    Drainage *drainage = flood->drainage;
    float run = drainage->spacing * drainage_height_scale(drainage);
    for (uint32_t turn = 0; turn < flood->reached; turn++) {
        DrainNode *node = &flood->nodes[flood->order[turn]];
        if (node->down == ROAD_NONE)
            continue;
        const DrainNode *down = &flood->nodes[node->down];
        node->is_river = is_river(flood, flood->order[turn]);
        node->bed = down->bed;
        if (node_is_drowned(node) && node_is_drowned(down))
            continue;
        // A river is all but level by the shore, where the ground about it comes down to the water.
        float inland = node->is_river ? node->to_waterline / (SHORE_INFLUENCE * drainage->spacing) : 1;
        node->bed +=
            run * BED_SLOPE * node->steepness / sqrtf(node->catchment) * land_smoothstep(0, 1, inland);
        float length = vec_length(vec_sub(node->at, down->at)) / drainage->landscape.scale;
        node->phase = down->phase + (float)MATH_TAU * node->bend_rate * length /
                                        (MEANDER_LENGTH * river_size(node->catchment));
        if (node_is_drowned(node))
            drainage->still_level = node->bed;
    }
}

static void drain_nodes(Context *context, Drainage *drainage) {
    size_t count = drainage_node_count(drainage);
    uint64_t mark = context_mark(context);
    Flood flood = {
        .drainage = drainage,
        .nodes = CONTEXT_NEW_HOST(context, DrainNode, count),
        .heap = CONTEXT_NEW_HOST(context, uint64_t, count),
        .order = CONTEXT_NEW_HOST(context, uint32_t, count),
        .is_reached = context_alloc_host_filled(context, count, 1, 0),
    };
    context_download(context, flood.nodes, drainage->nodes, count * sizeof(DrainNode));
    if (!context_ok(context))
        return;
    link_nodes(&flood);
    gather_catchments(&flood);
    raise_beds(&flood);
    context_upload(context, drainage->nodes, flood.nodes, count * sizeof(DrainNode));
    context_release(context, mark);
}

static float pixel_size(const RoadParams *params, GridShape shape) {
    return (float)MAX(params->world_width / shape.columns, params->world_height / shape.rows);
}

Drainage road_drain(Context *context, const RoadParams *params, const Ground *given) {
    Landscape land = road_plan_landscape(params);
    double widest = sqrt(params->world_width * params->world_height / (MOST_NODES * DRAINAGE_ROW_SHARE));
    double spacing = MAX(DRAINAGE_SPACING * land.scale, widest);
    Drainage drainage = {
        .landscape = land,
        .columns = (int32_t)(params->world_width / spacing) + 1 + 2 * DRAINAGE_MARGIN,
        .rows = (int32_t)(params->world_height / (spacing * DRAINAGE_ROW_SHARE)) + 2 + 2 * DRAINAGE_MARGIN,
        .spacing = (float)spacing,
        .least_half_width = (float)LEAST_HALF_WIDTH * pixel_size(params, road_fine_map_shape(params)),
        .elevation_pixel = pixel_size(params, road_coarse_map_shape(params)),
        .given_elevation = given->maps[MAP_ELEVATION],
        .given_water = given->maps[MAP_WATER],
    };
    if (drainage.given_water.pixels) {
        float far = SHORE_INFLUENCE * drainage.spacing + 2 * drainage.elevation_pixel;
        drainage.given_shore_far = MIN(far, (SHORE_WINDOW - 1) * drainage.elevation_pixel);
        drainage.given_shore =
            road_measure_shore(context, given, road_coarse_map_shape(params), drainage.given_shore_far);
    }
    size_t count = drainage_node_count(&drainage);
    drainage.nodes = CONTEXT_NEW(context, DrainNode, count);
    drainage.reaches = CONTEXT_NEW(context, Reach, count);
    land_survey_nodes(context, count, &drainage);
    drain_nodes(context, &drainage);
    land_shape_reaches(context, count, &drainage);
    return drainage;
}

void road_free_drainage(Context *context, const Drainage *drainage) {
    context_free(context, drainage->nodes);
    context_free(context, drainage->reaches);
    context_free(context, drainage->given_shore.pixels);
}
