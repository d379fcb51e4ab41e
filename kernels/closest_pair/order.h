// The kernels of engine/closest_pair/order.c. Unless they say otherwise, they go over the pass's points.
#pragma once

#include "kernels/points/points.h"

enum {
    ORDER_RUN = 32,   // points whose box one thread finds
    ORDER_CROWD = 16, // points in one cell, beyond which it is sorted again
};

typedef struct {
    Points points;
    uint32_t count;         // of the points that this pass sorts
    uint32_t *indices;      // of those points
    const uint32_t *slots;  // their places in `order`; NULL in the first pass, which sorts `order` itself
    const uint32_t *crowds; // for each, the set that it is sorted within; NULL if there is only one
    uint64_t *boxes;        // BOX_KEYS for each crowd
    int bits;               // of a cell's number along each axis
    bool counts_doubles;    // whether cells hold equally many doubles, and not equal lengths
    uint64_t *keys;
    uint32_t *order;
    uint8_t *is_crowded;
    uint32_t *is_unfinished; // set if a crowded cell has points that differ
    // For the next pass.
    const uint32_t *kept;
    uint32_t kept_count;
    uint32_t *next_indices, *next_slots, *next_crowds;
} OrderArgs;

KERNEL_DECLARE(order_bound, OrderArgs); // over runs
KERNEL_DECLARE(order_make_keys, OrderArgs);
KERNEL_DECLARE(order_settle, OrderArgs);
KERNEL_DECLARE(order_pass_on, OrderArgs); // over `kept`; marks each crowd's last point, for a scan
