#include "tests/bench/point_sets.h"

#define PAIR UPLOADED("closest_pair")

static const BenchCase cases[] = {
    {"pair uniform 1e6", PAIR, 5, "json png svg", NPY(DRAWN, UNIFORM, 1e6, 2)},
    {"pair normal 1e6", PAIR, 5, NPY(DRAWN, NORMAL, 1e6, 2)},
    {"pair line 1e6", PAIR, 5, NPY(DRAWN, LINE, 1e6, 2)},
    {"pair clustered 1e6", PAIR, 5, NPY(CLUSTERED, NORMAL, 1e6, 2)},
    {"pair 3d uniform 1e6", PAIR, 5, NPY(DRAWN, UNIFORM, 1e6, 3)},
    {"pair uniform 1e7", PAIR, 40, NPY(DRAWN, UNIFORM, 1e7, 2)},
    {"pair normal 1e7", PAIR, 40, NPY(DRAWN, NORMAL, 1e7, 2)},
    {"pair line 1e7", PAIR, 40, NPY(DRAWN, LINE, 1e7, 2)},
    {"pair clustered 1e7", PAIR, 40, NPY(CLUSTERED, NORMAL, 1e7, 2)},
    {"pair awkward lattice 1e6", PAIR, NPY(LATTICE, UNIFORM, 1e6, 2)},
    {"pair awkward repeats 1e6", PAIR, NPY(HALVING, UNIFORM, 1e6, 2)},
    {"pair awkward mixed scales 1e6", PAIR, NPY(MIXED, NORMAL, 1e6, 2)},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
