#include "kernels/coral/maze.h"

#include "kernels/math/noise.h"

#define FEED 0.055F
#define KILL 0.0615F
#define SLOWEST_SPREAD 0.24F // at the pole; any faster would be unstable at the equator
#define SOWING_RATE 0.11F    // of the noise that sows the first ridges, for each cell
#define SOWN_ABOVE 0.55F
#define TRACE 1e-9F // keeps the numbers from becoming denormal, which is slow

KERNEL_FN MazeCell sow(const MazeArgs *a, uint32_t cell) {
    uint32_t row = cell / (uint32_t)a->side, column = cell % (uint32_t)a->side;
    bool is_sown = noise_2d((uint32_t)(a->seed * 0x9e3779b97f4a7c15ULL >> 32), SOWING_RATE * (float)column,
                            SOWING_RATE * (float)row) > SOWN_ABOVE;
    MazeCell sown = {is_sown ? 0.5F : 1, is_sown ? 0.3F : 0};
    return sown;
}

KERNEL_FN float spread_in(const MazeArgs *a, uint32_t cell) {
    uint32_t row = cell / (uint32_t)a->side, column = cell % (uint32_t)a->side;
    float x = maze_place(a->side, (float)column), y = maze_place(a->side, (float)row);
    float stretch = 1 + MIN(x * x + y * y, MAZE_REACH * MAZE_REACH);
    return SLOWEST_SPREAD * stretch * stretch;
}

// Nothing flows through the grid's sides.
KERNEL_FN MazeCell react(const MazeArgs *a, const MazeCell *cells, uint32_t index) {
    int32_t side = a->side, row = (int32_t)(index / (uint32_t)side), column = (int32_t)index - row * side;
    int32_t left = -(column > 0), right = column + 1 < side;
    const MazeCell *at = cells + index, *up = at - (row > 0 ? side : 0),
                   *down = at + (row + 1 < side ? side : 0);
    float food = 0.2F * (at[left].food + at[right].food + up->food + down->food) +
                 0.05F * (up[left].food + up[right].food + down[left].food + down[right].food) - at->food;
    float ridge = 0.2F * (at[left].ridge + at[right].ridge + up->ridge + down->ridge) +
                  0.05F * (up[left].ridge + up[right].ridge + down[left].ridge + down[right].ridge) -
                  at->ridge;
    float spread = a->spreads[index], eaten = at->food * at->ridge * at->ridge;
    MazeCell next = {at->food + spread * food - eaten + FEED * (1 - at->food),
                     at->ridge + 0.5F * spread * ridge + eaten - (FEED + KILL) * at->ridge + TRACE};
    return next;
}

TEAM_KERNEL(maze_grow, MazeArgs) {
    uint32_t count = (uint32_t)(a->side * a->side);
    TEAM_FOR (cell, count) {
        a->cells[cell] = sow(a, cell);
        a->spreads[cell] = spread_in(a, cell);
    }
    for (uint32_t step = 0; step < a->steps; step++) {
        team_sync(team);
        const MazeCell *from = step % 2 ? a->spare : a->cells;
        MazeCell *to = step % 2 ? a->cells : a->spare;
        TEAM_FOR (cell, count)
            to[cell] = react(a, from, cell);
    }
}
