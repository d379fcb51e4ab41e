#include "kernels/road/edge_grid.h"

KERNEL(road_index_edges, IndexArgs) {
    grid_insert(&a->grid, i, a->graph.edges[i].a, a->graph.edges[i].b);
}
