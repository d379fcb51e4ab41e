// dla PARTICLES: the textbook's aggregation. One walker takes one lattice step at a time, and jumps only
// well outside the colony's sphere.
#include "tests/bench/peers/peer.h"

#include "kernels/math/random.h"

#include <math.h>
#include <stdbool.h>

enum {
    SIDE = 512, // of the grid, which holds over 10^5 particles
    HALF = SIDE / 2,
};

typedef struct {
    int along[3];
} LatticeCell;

static bool touches_colony[SIDE][SIDE][SIDE];
static uint64_t draws;

static bool *touch_at(LatticeCell cell) {
    return &touches_colony[cell.along[0] + HALF][cell.along[1] + HALF][cell.along[2] + HALF];
}

static double squared_length(LatticeCell cell) {
    double x = cell.along[0], y = cell.along[1], z = cell.along[2];
    return x * x + y * y + z * z;
}

static LatticeCell beside(LatticeCell cell, uint64_t face) {
    cell.along[face / 2] += face % 2 ? 1 : -1;
    return cell;
}

static LatticeCell on_sphere(LatticeCell centre, double radius) {
    double y = 2 * random_unit(++draws, 0) - 1, turn = 2 * M_PI * random_unit(draws, 1);
    double ring = radius * sqrt(1 - y * y);
    return (LatticeCell){{centre.along[0] + (int)lround(ring * cos(turn)),
                          centre.along[1] + (int)lround(radius * y),
                          centre.along[2] + (int)lround(ring * sin(turn))}};
}

static LatticeCell walk(double reach) {
    double launch = reach + 4, near = reach + 6;
    LatticeCell at = on_sphere((LatticeCell){0}, launch);
    for (;;) {
        double squared = squared_length(at);
        if (squared > near * near) {
            double out = sqrt(squared);
            at = out > 30 * launch ? on_sphere((LatticeCell){0}, launch) : on_sphere(at, out - reach - 2);
        } else if (*touch_at(at)) {
            return at;
        } else {
            at = beside(at, random_mix(++draws) % 6);
        }
    }
}

int main(int count, char **arguments) {
    long particles = count == 2 ? strtol(arguments[1], NULL, 10) : 1;
    double began = peer_clock_ms(), reach = 0, sums[3] = {0}, squares = 0;
    for (long i = 0; i < particles; i++) {
        LatticeCell at = i ? walk(reach) : (LatticeCell){0};
        reach = fmax(reach, sqrt(squared_length(at)));
        if (reach + 8 > HALF) {
            fputs("dla: the colony has outgrown its grid\n", stderr);
            return 1;
        }
        for (int face = 0; face < 6; face++)
            *touch_at(beside(at, face)) = true;
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += at.along[axis];
        squares += squared_length(at);
    }
    double ms = peer_clock_ms() - began, n = (double)particles;
    double spread = squares - (sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]) / n;
    printf("{\"ms\": %f, \"radius_of_gyration\": %f}\n", ms, sqrt(spread / n));
    return 0;
}
