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
    int32_t z;        // centimetres
    uint32_t born_of; // the edge that grew to it; ROAD_NONE at a spawn point
    uint16_t degree;
    bool on_highway;
    bool stranded; // a highway was stopped here by something in its way
} Node;

typedef struct {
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

// Visits, once each and in no fixed order, the edges whose bounding boxes meet a box.
typedef struct {
    Box box, cells;
    int32_t column, row;
    const GridCell *cell;
    uint32_t slots_left, spill;
    uint32_t id; // of the edge in hand
    Edge edge;
} GridSearch;

KERNEL_FN void grid_search_begin(GridSearch *search, const EdgeGrid *grid, Box box) {
    search->box = box;
    search->cells = grid_cells_of(box, grid->scale, grid->columns, grid->rows);
    search->column = search->cells.west - 1;
    search->row = search->cells.south;
    search->slots_left = search->spill = 0;
}

KERNEL_FN bool grid_search_next_entry(GridSearch *search, const EdgeGrid *grid) {
    while (search->slots_left == 0 && search->spill == 0) {
        if (++search->column > search->cells.east) {
            search->column = search->cells.west;
            if (++search->row > search->cells.north)
                return false;
        }
        search->cell = &grid->cells[search->row * grid->columns + search->column];
        search->slots_left = MIN(search->cell->count, GRID_SLOTS);
        search->spill = search->cell->spill;
    }
    if (search->slots_left > 0) {
        search->id = search->cell->slots[--search->slots_left];
    } else {
        search->id = grid->spills[search->spill - 1].edge;
        search->spill = grid->spills[search->spill - 1].next;
    }
    return true;
}

KERNEL_FN bool grid_search_next(GridSearch *search, const EdgeGrid *grid, const Edge *edges) {
    while (grid_search_next_entry(search, grid)) {
        search->edge = edges[search->id];
        Box own = box_around(search->edge.a, search->edge.b, 0), box = search->box;
        int32_t west = MAX(own.west, box.west), south = MAX(own.south, box.south);
        // Only the cell that holds the south-west corner of the overlap reports the edge.
        if ((west <= MIN(own.east, box.east)) & (south <= MIN(own.north, box.north)) &
            (grid_line(west, grid->scale, grid->columns) == search->column) &
            (grid_line(south, grid->scale, grid->rows) == search->row))
            return true;
    }
    return false;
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
