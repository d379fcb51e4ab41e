#include "engine/coral/mould/crests.h"

#define USUAL_MAZE_SIDE 132
#define LEAST_MAZE_SIDE 44
#define MAZE_STEPS 3600
#define RIDGE_CELLS 2.15F // a ridge's radius, in the cells at the maze's pole
#define ON_RIDGE 0.24F    // of the substance that marks them
#define CLIMBS 6
#define CLIMB_RATE 3.0F

typedef struct {
    const MazeCell *cells; // in host memory
    int32_t side;
} Maze;

MazeArgs crests_start(Context *context, uint64_t seed, float richness) {
    int32_t side = MAX(math_round(USUAL_MAZE_SIDE * sqrtf(richness)), LEAST_MAZE_SIDE);
    size_t count = (size_t)side * (size_t)side;
    MazeArgs args = {side,
                     MAZE_STEPS,
                     seed,
                     CONTEXT_NEW(context, MazeCell, count),
                     CONTEXT_NEW(context, MazeCell, count),
                     CONTEXT_NEW(context, float, count)};
    maze_grow(context, count, &args);
    return args;
}

static float ridge_at(const Maze *maze, float x, float y) {
    float last = (float)maze->side - 1.001F;
    x = CLAMP(x, 0.0F, last);
    y = CLAMP(y, 0.0F, last);
    const MazeCell *upper = maze->cells + (size_t)y * (size_t)maze->side + (size_t)x,
                   *lower = upper + maze->side;
    float across = x - floorf(x);
    return (float)math_mix(math_mix(upper[0].ridge, upper[1].ridge, across),
                           math_mix(lower[0].ridge, lower[1].ridge, across), y - floorf(y));
}

// Moves a point of the grid up to the crest of its ridge. Ridges are wider where the cells are smaller.
static void climb(const Maze *maze, float stretch, float point[2]) {
    for (int step = 0; step < CLIMBS; step++) {
        float east =
            ridge_at(maze, point[0] + stretch, point[1]) - ridge_at(maze, point[0] - stretch, point[1]);
        float south =
            ridge_at(maze, point[0], point[1] + stretch) - ridge_at(maze, point[0], point[1] - stretch);
        point[0] += CLIMB_RATE * stretch * east;
        point[1] += CLIMB_RATE * stretch * south;
    }
}

// Crests get a bead in each square of a grid that is about as fine all over the dome.
static bool take_square(uint8_t *taken, int32_t side, Vec3 toward) {
    float out = sqrtf(toward.x * toward.x + toward.z * toward.z);
    float spread = out > 0 ? (float)(math_atan2(out, toward.y) / (0.55 * MATH_PI)) / out : 0;
    int32_t column = math_floor((0.5F + 0.5F * spread * toward.x) * (float)side);
    int32_t row = math_floor((0.5F + 0.5F * spread * toward.z) * (float)side);
    uint8_t *square = &taken[CLAMP(row, 0, side - 1) * side + CLAMP(column, 0, side - 1)];
    bool was_free = !*square;
    *square = true;
    return was_free;
}

static void trace_crests(const Maze *maze, uint8_t *taken, Crests *crests) {
    for (int32_t row = 0; row < maze->side; row++) {
        for (int32_t column = 0; column < maze->side; column++) {
            float point[] = {(float)column, (float)row};
            float x = maze_place(maze->side, point[0]), z = maze_place(maze->side, point[1]);
            if (x * x + z * z > MAZE_REACH * MAZE_REACH || ridge_at(maze, point[0], point[1]) < ON_RIDGE)
                continue;
            climb(maze, 1 + x * x + z * z, point);
            x = maze_place(maze->side, point[0]);
            z = maze_place(maze->side, point[1]);
            Vec3 toward = vec3_scale(vec3(2 * x, 1 - x * x - z * z, 2 * z), 1 / (1 + x * x + z * z));
            if (take_square(taken, maze->side, toward))
                crests->directions[crests->count++] = toward;
        }
    }
}

Crests crests_finish(Context *context, const MazeArgs *args) {
    size_t count = (size_t)args->side * (size_t)args->side;
    Maze maze = {context_fetch(context, args->cells, count * sizeof(MazeCell)), args->side};
    Crests crests = {CONTEXT_NEW_HOST(context, Vec3, count), 0,
                     (float)(maze.side - 1) / (4 * MAZE_REACH * RIDGE_CELLS)};
    uint8_t *taken = CONTEXT_NEW_HOST(context, uint8_t, count);
    if (context_ok(context))
        trace_crests(&maze, memset(taken, 0, count), &crests);
    const void *const spent[] = {taken, maze.cells, args->spare, args->spreads};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
    return crests;
}
