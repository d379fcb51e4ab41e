// The road graph, and the grid that finds the edges near a place.
//
// While roads grow, ids come from atomic counters and so differ from run to run. Nothing may depend on
// them or on the order of a grid cell's list: ties are broken by place. Sorting then gives the final ids.
#pragma once

#include "kernels/road/geometry.h"

enum {
    EDGE_HIGHWAY = 1,
    EDGE_BRIDGE = 2,
    EDGE_FILAMENT = 4,
    EDGE_PRUNED = 8,
};

typedef struct {
    Spot at;
    int32_t z;         // centimetres
    uint32_t born_of;  // the edge that grew to it; ROAD_NONE at a spawn point
    uint32_t bearings; // a bit for each sector of the compass in which an edge leaves
    uint16_t degree;
    bool on_highway;
    bool stranded; // a highway was stopped here by something in its way
} Node;

// One of 32 sectors, the widest of which is 15 degrees.
KERNEL_FN uint32_t bearing_bit(Vec direction) {
    float share = direction.x / (fabsf(direction.x) + fabsf(direction.y));
    return 1U << ((uint32_t)(8 * (direction.y >= 0 ? 1 - share : 3 + share) + 0.5F) % 32);
}

// A quick way to learn that a road in this direction would be too sharp.
KERNEL_FN bool node_has_road_toward(const Node *node, Vec direction) {
    uint32_t bit = bearing_bit(direction);
    return node->bearings & (bit | bit << 1 | bit >> 31 | bit >> 1 | bit << 31);
}

KERNEL_FN void node_attach(Node *node, Spot toward) {
    node->degree++;
    node->bearings |= bearing_bit(spot_to(node->at, toward));
}

typedef struct __attribute__((aligned(16))) {
    Spot a, b; // the places of `from` and `to`, kept here so that a search reads one record
    uint32_t from, to;
    uint32_t flags;
    uint32_t town; // the spawn point that a highway descends from
} Edge;

typedef struct {
    Node *nodes;
    Edge *edges;
    uint32_t node_count, edge_count;
} Graph;

// Half-edge 2e runs along edge e, and 2e + 1 against it. Its face is on its left.
KERNEL_FN uint32_t half_tail(const Edge *edges, uint32_t half) {
    return half & 1 ? edges[half / 2].to : edges[half / 2].from;
}

KERNEL_FN Spot half_start(const Edge *edges, uint32_t half) {
    return half & 1 ? edges[half / 2].b : edges[half / 2].a;
}

KERNEL_FN Spot half_end(const Edge *edges, uint32_t half) {
    return half_start(edges, half ^ 1);
}

// Half the width of a road's surface, in metres, in a city whose streets are `street_length` long.
KERNEL_FN float edge_half_width(uint32_t flags, float street_length) {
    return (flags & EDGE_HIGHWAY ? 8.0F : 4.0F) * MIN(street_length / 60, 1);
}

#define GRID_SLOTS 14

// An edge is listed in every cell of its bounding box. When it is split, the entries that it no longer
// needs stay, and do no harm.
typedef struct {
    uint32_t count;
    uint32_t spill; // the first of the entries beyond the slots, counted from 1
    uint32_t slots[GRID_SLOTS];
} GridCell;

typedef struct {
    uint32_t edge, next;
} GridSpill;

typedef struct {
    GridCell *cells;
    int32_t columns, rows;
    uint64_t scale; // cells per centimetre, times 2^32
    GridSpill *spills;
    uint32_t *spill_count; // past the capacity, entries were lost and the grid must be built again
    uint32_t spill_capacity;
} EdgeGrid;

typedef struct {
    int32_t west, south, east, north; // all included
} Box;

KERNEL_FN Box box_around(Spot a, Spot b, float margin) {
    int32_t extra = (int32_t)(margin * 100);
    Box box = {MIN(a.x, b.x) - extra, MIN(a.y, b.y) - extra, MAX(a.x, b.x) + extra, MAX(a.y, b.y) + extra};
    return box;
}

// The box round a corridor that runs from `from` to `to` metres along a heading.
KERNEL_FN Box box_along(Spot origin, Vec heading, float from, float to, float aside) {
    Box box =
        box_around(spot_move(origin, vec_scale(heading, from)), spot_move(origin, vec_scale(heading, to)), 0);
    int32_t across = (int32_t)(100 * aside * fabsf(heading.y)),
            up = (int32_t)(100 * aside * fabsf(heading.x));
    Box wide = {box.west - across, box.south - up, box.east + across, box.north + up};
    return wide;
}

KERNEL_FN int32_t grid_line(int32_t centimetres, uint64_t scale, int32_t lines) {
    int32_t line = (int32_t)((uint64_t)MAX(centimetres, 0) * scale >> 32);
    return MIN(line, lines - 1);
}

KERNEL_FN Box grid_cells_of(Box box, uint64_t scale, int32_t columns, int32_t rows) {
    Box cells = {grid_line(box.west, scale, columns), grid_line(box.south, scale, rows),
                 grid_line(box.east, scale, columns), grid_line(box.north, scale, rows)};
    return cells;
}

KERNEL_FN void grid_insert(const EdgeGrid *grid, uint32_t edge, Spot a, Spot b) {
    Box cells = grid_cells_of(box_around(a, b, 0), grid->scale, grid->columns, grid->rows);
    for (int32_t row = cells.south; row <= cells.north; row++) {
        for (int32_t column = cells.west; column <= cells.east; column++) {
            GridCell *cell = &grid->cells[row * grid->columns + column];
            uint32_t slot = atomic_add_u32(&cell->count, 1);
            if (slot < GRID_SLOTS) {
                cell->slots[slot] = edge;
                continue;
            }
            uint32_t spill = atomic_add_u32(grid->spill_count, 1);
            if (spill < grid->spill_capacity) {
                grid->spills[spill].edge = edge;
                grid->spills[spill].next = atomic_swap_u32(&cell->spill, spill + 1);
            }
        }
    }
}

#define SEARCH_BATCH 32

// Visits, once each and in no fixed order, the edges whose bounding boxes meet a box.
// It sifts a batch of entries at a time without branching, so that their loads overlap.
typedef struct {
    Box box, cells;
    int32_t column, row;
    uint32_t spill;
    uint32_t found[SEARCH_BATCH], found_count;
    uint32_t id; // of the edge in hand
    Edge edge;
} GridSearch;

KERNEL_FN void grid_search_begin(GridSearch *search, const EdgeGrid *grid, Box box) {
    search->box = box;
    search->cells = grid_cells_of(box, grid->scale, grid->columns, grid->rows);
    search->column = search->cells.west - 1;
    search->row = search->cells.south;
    search->found_count = search->spill = 0;
}

// Only the cell that holds the south-west corner of the overlap reports an edge.
KERNEL_FN bool grid_search_wants(const GridSearch *search, const EdgeGrid *grid, const Edge *edge) {
    Box own = box_around(edge->a, edge->b, 0), box = search->box;
    bool in_column = (search->column == search->cells.west) |
                     ((int32_t)((uint64_t)own.west * grid->scale >> 32) >= search->column);
    bool in_row = (search->row == search->cells.south) |
                  ((int32_t)((uint64_t)own.south * grid->scale >> 32) >= search->row);
    return in_column & in_row & (own.west <= box.east) & (own.east >= box.west) & (own.south <= box.north) &
           (own.north >= box.south);
}

KERNEL_FN void grid_search_fill(GridSearch *search, const EdgeGrid *grid, const Edge *edges) {
    uint32_t count = 0;
    while (count + GRID_SLOTS <= SEARCH_BATCH) {
        if (search->spill) {
            GridSpill spill = grid->spills[search->spill - 1];
            search->spill = spill.next;
            search->found[count] = spill.edge;
            count += grid_search_wants(search, grid, &edges[spill.edge]);
            continue;
        }
        if (search->column == search->cells.east && search->row == search->cells.north)
            break;
        bool row_ends = search->column == search->cells.east;
        search->column = row_ends ? search->cells.west : search->column + 1;
        search->row += row_ends;
        const GridCell *cell = &grid->cells[search->row * grid->columns + search->column];
        uint32_t slots = MIN(cell->count, GRID_SLOTS);
        search->spill = cell->spill;
        for (uint32_t slot = 0; slot < slots; slot++) {
            uint32_t id = cell->slots[slot];
            search->found[count] = id;
            count += grid_search_wants(search, grid, &edges[id]);
        }
    }
    search->found_count = count;
}

KERNEL_FN bool grid_search_next(GridSearch *search, const EdgeGrid *grid, const Edge *edges) {
    if (search->found_count == 0)
        grid_search_fill(search, grid, edges);
    if (search->found_count == 0)
        return false;
    search->id = search->found[--search->found_count];
    search->edge = edges[search->id];
    return true;
}

typedef struct {
    Graph graph;
    EdgeGrid grid;
} IndexArgs;

KERNEL_DECLARE(road_index_edges, IndexArgs);

// Marks the short highways that lead only to where they were stopped. One index for each node.
typedef struct {
    Graph graph;
    float longest; // metres
} PruneArgs;

KERNEL_DECLARE(road_prune_stubs, PruneArgs);

// Nodes are put in order of place and edges in order of their nodes; pruned edges and lone nodes go.
typedef struct {
    Graph graph, sorted;
    Spot size;
    uint8_t *node_is_used, *edge_is_used;
    uint32_t *order; // the old ids in their new order
    uint64_t *keys;
    uint32_t *new_node_ids;
} SortArgs;

KERNEL_DECLARE(road_mark_used, SortArgs); // for each old edge
KERNEL_DECLARE(road_key_nodes, SortArgs); // for each node that stays, like the next
KERNEL_DECLARE(road_move_nodes, SortArgs);
KERNEL_DECLARE(road_key_edges, SortArgs); // for each edge that stays, like the next
KERNEL_DECLARE(road_move_edges, SortArgs);
