#include "tests/bench/point_sets.h"

#define PAIR UPLOADED("closest_pair")
#define PAIR_WITH(params) UPLOADED_WITH("closest_pair", params)
#define NEAREST PAIR_WITH("\"neighbors\": 1")

// The tree is unbalanced and is asked in its own order, both of which make it faster. It finds every
// point's nearest neighbour.
static const Peer tree = {"cKDTree",
                          PYTHON_PEER("scipy",
                                      "from scipy.spatial import cKDTree\n"
                                      "points = numpy.load(sys.stdin.buffer); began = clock()\n"
                                      "tree = cKDTree(points, balanced_tree=False)\n"
                                      "distance = tree.query(points[tree.indices], k=[2])[0].min()\n"
                                      "print(json.dumps(dict(ms=clock() - began, distance=distance)))"),
                          1e-12};

static const BenchCase cases[] = {
    {"pair uniform 1e6", PAIR, 5, "json png svg", NPY(DRAWN, UNIFORM, 1e6, 2), .peers = {&tree}},
    {"pair normal 1e6", PAIR, 5, NPY(DRAWN, NORMAL, 1e6, 2), .peers = {&tree}},
    {"pair line 1e6", PAIR, 5, NPY(DRAWN, LINE, 1e6, 2), .peers = {&tree}},
    {"pair clustered 1e6", PAIR, 5, NPY(CLUSTERED, NORMAL, 1e6, 2), .peers = {&tree}},
    {"pair 3d uniform 1e6", PAIR, 5, NPY(DRAWN, UNIFORM, 1e6, 3), .peers = {&tree}},
    {"pair uniform 1e7", PAIR, 40, NPY(DRAWN, UNIFORM, 1e7, 2), .tenth = "pair uniform 1e6"},
    {"pair normal 1e7", PAIR, 40, NPY(DRAWN, NORMAL, 1e7, 2), .tenth = "pair normal 1e6"},
    {"pair line 1e7", PAIR, 40, NPY(DRAWN, LINE, 1e7, 2), .tenth = "pair line 1e6"},
    {"pair clustered 1e7", PAIR, 40, NPY(CLUSTERED, NORMAL, 1e7, 2), .tenth = "pair clustered 1e6"},
    {"pair awkward lattice 1e6", PAIR, NPY(LATTICE, UNIFORM, 1e6, 2), .peers = {&tree}},
    {"pair awkward repeats 1e6", PAIR, NPY(HALVING, UNIFORM, 1e6, 2)},
    {"pair awkward mixed scales 1e6", PAIR, NPY(MIXED, NORMAL, 1e6, 2)},
    {"pair groups 1e6", PAIR_WITH("\"group_by\": 2"), 20, "json png geojson", GROUPED(2, false)},
    {"pair groups geodesic 1e6", PAIR_WITH("\"group_by\": 2, \"geodesic\": true"), 20, GROUPED(2, false)},
    {"neighbors uniform 1e6", NEAREST, 6, "json csv", NPY(DRAWN, UNIFORM, 1e6, 2), .peers = {&tree}},
    {"neighbors clustered 1e6", NEAREST, 6, NPY(CLUSTERED, NORMAL, 1e6, 2), .peers = {&tree}},
    {"neighbors 3d uniform 1e6", NEAREST, 6, NPY(DRAWN, UNIFORM, 1e6, 3), .peers = {&tree}},
    {"neighbors 3d clustered 1e6", NEAREST, 6, NPY(CLUSTERED, NORMAL, 1e6, 3), .peers = {&tree}},
    {"neighbors uniform 1e7", NEAREST, 60, NPY(DRAWN, UNIFORM, 1e7, 2), .tenth = "neighbors uniform 1e6"},
    {"neighbors clustered 1e7", NEAREST, 60, NPY(CLUSTERED, NORMAL, 1e7, 2),
     .tenth = "neighbors clustered 1e6"},
    {"neighbors 32 of 1e6", PAIR_WITH("\"neighbors\": 32"), NPY(DRAWN, UNIFORM, 1e6, 2)},
    {"neighbors awkward lattice 1e6", NEAREST, NPY(LATTICE, UNIFORM, 1e6, 2), .peers = {&tree}},
    {"neighbors awkward repeats 1e6", NEAREST, NPY(HALVING, UNIFORM, 1e6, 2)},
    {"neighbors awkward mixed scales 1e6", NEAREST, NPY(MIXED, NORMAL, 1e6, 2)},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
