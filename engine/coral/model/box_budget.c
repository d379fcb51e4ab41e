// The side of the cells is sought by bisection. In a dense coral a whole layer of cells can come or go at one
// side, and the count then jumps past the budget. If so, the finer lattice is kept without its youngest
// cells.
#include "engine/coral/model/box_budget.h"

#include "engine/coral/model/boxes.h"
#include "engine/coral/model/thinning.h"
#include "engine/scene/mesh_edit.h"

#define CELL_HALVINGS 12 // of the range in which the side of a cell is sought
#define GOOD_SHARE 0.9   // of the budget, at which a search ends

typedef struct {
    float side;
    uint32_t most_cells; // the oldest stay, so each is still joined to its parent
    uint32_t triangle_count;
} BoxLattice;

// What this allocates stays in the arena.
static BoxArgs open_lattice(Context *context, const CoralShape *shape, const Skeleton *skeleton,
                            BoxLattice lattice) {
    Skeleton shown = *skeleton;
    if (lattice.side > 1) {
        float least_size = 1 + skeleton->pruning * ((float)math_pow(1 / lattice.side, PRUNING_POWER) - 1);
        Skeleton pruned = skeleton_pruned(context, skeleton, least_size);
        shown = skeleton_thinned(context, &pruned, lattice.side);
        context_free(context, pruned.balls);
    }
    shown.count = shown.particle_count = MIN(shown.count, lattice.most_cells);
    return boxes_open(context, shape, &shown, skeleton_cells(context, &shown, lattice.side), lattice.side);
}

static BoxLattice try_lattice(Context *context, const CoralShape *shape, const Skeleton *skeleton, float side,
                              uint32_t most_cells) {
    uint64_t mark = context_mark(context);
    BoxArgs boxes = open_lattice(context, shape, skeleton, (BoxLattice){side, most_cells});
    BoxLattice tried = {side, boxes.cell_count, boxes_count_triangles(context, &boxes)};
    context_release(context, mark);
    return tried;
}

static BoxLattice drop_youngest_cells(Context *context, const CoralShape *shape, const Skeleton *skeleton,
                                      BoxLattice over) {
    BoxLattice under = {over.side};
    while (over.most_cells - under.most_cells > 1 && context_ok(context)) {
        BoxLattice tried =
            try_lattice(context, shape, skeleton, over.side, (under.most_cells + over.most_cells) / 2);
        if (tried.triangle_count > shape->max_triangles)
            over = tried;
        else
            under = tried;
    }
    return under;
}

static BoxLattice find_lattice(Context *context, const CoralShape *shape, const Skeleton *skeleton) {
    uint32_t budget = shape->max_triangles, all = skeleton->count;
    BoxLattice under = try_lattice(context, shape, skeleton, 1, all), over = under;
    if (under.triangle_count <= budget)
        return under;
    while (under.triangle_count > budget) {
        over = under;
        under = try_lattice(context, shape, skeleton, 2 * over.side, all);
    }
    for (int halving = 0; halving < CELL_HALVINGS && under.triangle_count < GOOD_SHARE * budget; halving++) {
        BoxLattice tried = try_lattice(context, shape, skeleton, (over.side + under.side) / 2, all);
        if (tried.triangle_count > budget)
            over = tried;
        else
            under = tried;
    }
    bool is_enough = under.triangle_count >= SCENE_LEAST_BUDGET_SHARE * budget;
    return is_enough ? under : drop_youngest_cells(context, shape, skeleton, over);
}

Mesh box_budget_mesh(Context *context, const CoralShape *shape, const Skeleton *skeleton) {
    BoxLattice lattice = find_lattice(context, shape, skeleton);
    BoxArgs boxes = open_lattice(context, shape, skeleton, lattice);
    Mesh mesh = boxes_make(context, &boxes, 0, boxes.cell_count);
    mesh_scale(context, &mesh, lattice.side);
    return mesh;
}
