// An index of the road graph: a grid over the world, which finds the edges near a place.
#pragma once

#include "kernels/road/graph.h"

#define GRID_SLOTS 14

// An edge is listed in every cell that its bounding box touches. When an edge is split it keeps all its
// entries, since a search tests each edge that it finds anyway. The entries that do not fit a cell's slots
// spill into a linked list.
typedef struct {
    uint32_t count;
    uint32_t spill; // the head of the cell's list of spills, counted from 1; 0 for none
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
    // If this passes the capacity, entries were lost and the grid must be built again.
    uint32_t *spill_count;
    uint32_t spill_capacity;
} EdgeGrid;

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

// A search for the edges whose bounding boxes meet a box. It finds each once, in no fixed order. It tests a
// batch of entries at a time without branching, so that their loads from memory overlap.
typedef struct {
    Box box, cells;
    int32_t column, row;
    int32_t stride; // from one of its cells to the next, row by row
    uint32_t spill;
    uint32_t found[SEARCH_BATCH], found_count;
    uint32_t id; // of the edge that grid_search_next found last
    Edge edge;
} GridSearch;

// The squad's threads share the cells, so that each edge is found by one of them.
KERNEL_FN void grid_search_share(GridSearch *search, const EdgeGrid *grid, Box box, Squad squad) {
    search->box = box;
    search->cells = grid_cells_of(box, grid->scale, grid->columns, grid->rows);
    search->stride = (int32_t)squad.size;
    search->column = search->cells.west + (int32_t)squad.rank - search->stride;
    search->row = search->cells.south;
    search->found_count = search->spill = 0;
}

KERNEL_FN void grid_search_begin(GridSearch *search, const EdgeGrid *grid, Box box) {
    grid_search_share(search, grid, box, squad_of_one());
}

// Moves on to the next cell. Returns false if there is none.
KERNEL_FN bool grid_search_advance(GridSearch *search) {
    Box cells = search->cells;
    for (search->column += search->stride; search->column > cells.east; search->row++)
        search->column -= cells.east - cells.west + 1;
    return search->row <= cells.north;
}

// An edge may be listed in several of the cells that are searched, and once split, in some that it has left.
// So that it is found only once, it counts only in the cell that holds the south-west corner of its overlap
// with the box.
KERNEL_FN bool grid_search_wants(const GridSearch *search, const EdgeGrid *grid, const Edge *edge) {
    Box own = box_around(edge->a, edge->b, 0), box = search->box;
    bool in_column = grid_line(MAX(own.west, box.west), grid->scale, grid->columns) == search->column;
    bool in_row = grid_line(MAX(own.south, box.south), grid->scale, grid->rows) == search->row;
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
        if (!grid_search_advance(search))
            break;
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
