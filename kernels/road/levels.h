// The heights of a new segment's ends. A road lies on the ground wherever that keeps it under the steepest
// grade. Elsewhere it is cut or filled by as little as will do.
#pragma once

#include "kernels/road/growth_state.h"

#define LEVELS_GRADE_SHARE 0.9999 // of max_grade, so that no reader's rounding finds an edge too steep

// The heights that a node may have, in centimetres. There are none if `low` is above `high`.
typedef struct {
    int32_t low, high;
} Levels;

// Keeps those that an edge from another node can reach.
KERNEL_FN Levels levels_from(const Rules *rules, Levels levels, Spot at, Spot other, int32_t other_z) {
    double length = spot_distance(at, other);
    int32_t rise = (int32_t)MIN(100 * LEVELS_GRADE_SHARE * rules->max_grade * length, 1e9);
    Levels reached = {MAX(levels.low, other_z - rise), MIN(levels.high, other_z + rise)};
    if (length < rules->min_length)
        reached.low = INT32_MAX;
    return reached;
}

KERNEL_FN Levels levels_about(int32_t z, float metres) {
    Levels levels = {z - (int32_t)(100 * metres), z + (int32_t)(100 * metres)};
    return levels;
}

// Metres that a node lies above or below the ground.
KERNEL_FN float levels_earthwork(const Ground *ground, const Node *node) {
    return 0.01F * fabsf((float)(node->z - ground_height(ground, node->at)));
}

// Sets the proposal's heights. Returns false if it is too short or too steep, or would split a bridge.
KERNEL_FN bool levels_settle(const GrowthArgs *a, const Tip *tip, float earthwork, Proposal *proposal) {
    const Rules *rules = &a->rules;
    Spot end = proposal->end;
    int32_t ground =
        proposal->node == ROAD_NONE ? ground_height(&a->ground, end) : a->nodes[proposal->node].z;
    Levels levels = levels_about(ground, proposal->node == ROAD_NONE ? earthwork : 0);
    if (proposal->split != ROAD_NONE) {
        const Edge *edge = &a->edges[proposal->split];
        if (edge->flags & EDGE_BRIDGE)
            return false;
        levels =
            levels_from(rules, levels_about(ground, MOST_EARTHWORK), end, edge->a, a->nodes[edge->from].z);
        levels = levels_from(rules, levels, end, edge->b, a->nodes[edge->to].z);
    }
    if (!tip_is_seed(tip))
        levels = levels_from(rules, levels, end, tip->at, a->nodes[tip->node].z);
    proposal->z = CLAMP(ground, levels.low, levels.high);
    if (levels.low > levels.high || !tip_is_seed(tip))
        return levels.low <= levels.high;
    ground = ground_height(&a->ground, tip->at);
    levels = levels_from(rules, levels_about(ground, earthwork), tip->at, end, proposal->z);
    proposal->start_z = CLAMP(ground, levels.low, levels.high);
    return levels.low <= levels.high;
}
