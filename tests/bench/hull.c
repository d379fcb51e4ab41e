#include "tests/bench/point_sets.h"

#define HULL UPLOADED("hull")
#define GROUPS(rest) UPLOADED_WITH("hull", "\"group_by\": " rest)

static const Peer cgal = {"CGAL", "$PEERS/cgal", 1e-9};
static const Peer qhull = {"Qhull", "$PEERS/qhull", 1e-9};

static const BenchCase cases[] = {
    {"hull 2d uniform 1e6", HULL, NPY(DRAWN, UNIFORM, 1e6, 2)},
    {"hull 2d uniform 1e7", HULL, 8, "json png", NPY(DRAWN, UNIFORM, 1e7, 2), .tenth = "hull 2d uniform 1e6",
     .peers = {&cgal, &qhull}},
    {"hull 2d normal 1e7", HULL, 8, NPY(DRAWN, NORMAL, 1e7, 2), .peers = {&cgal, &qhull}},
    {"hull 2d ball 1e7", HULL, 8, NPY(DRAWN, BALL, 1e7, 2), .peers = {&cgal, &qhull}},
    {"hull 2d halving angles 1e7", HULL, 16, NPY(HALVING, UNIFORM, 1e7, 2)},
    {"hull 2d circle 1e6", HULL, 10, "json png svg geojson", NPY(DRAWN, SPHERE, 1e6, 2), .peers = {&cgal}},
    {"hull 2d drawn uniform 1e7", DRAWN("hull", "\"distribution\": \"uniform\", \"count\": 1e7"),
     .target_ms = 2},
    {"hull 2d drawn normal 1e7", DRAWN("hull", "\"distribution\": \"normal\", \"count\": 1e7"),
     .target_ms = 2},
    {"hull 2d drawn ball 1e7", DRAWN("hull", "\"distribution\": \"ball\", \"count\": 1e7"), .target_ms = 2},
    {"hull 3d ball 1e6", HULL, NPY(DRAWN, BALL, 1e6, 3), .peers = {&cgal, &qhull}},
    {"hull 3d ball 1e7", HULL, 60, "json png glb", NPY(DRAWN, BALL, 1e7, 3), .tenth = "hull 3d ball 1e6",
     .peers = {&qhull}},
    {"hull 3d sphere 1e5", HULL, NPY(DRAWN, SPHERE, 1e5, 3)},
    {"hull 3d sphere 1e6", HULL, 400, "json png obj glb stl", NPY(DRAWN, SPHERE, 1e6, 3),
     .tenth = "hull 3d sphere 1e5", .peers = {&qhull}},
    {"hull groups 2d 1e6", GROUPS("2"), 20, "json png geojson", GROUPED(2, false)},
    {"hull groups 2d 1e6, one huge", GROUPS("2"), 20, GROUPED(2, true)},
    {"hull groups geodesic 1e6", GROUPS("2, \"geodesic\": true"), 20, "png geojson", GROUPED(2, false)},
    {"hull groups 3d 1e6", GROUPS("3"), 20, "json png glb", GROUPED(3, false)},
    {"hull groups 3d 1e6, one huge", GROUPS("3"), 20, GROUPED(3, true)},
    {"hull awkward 2d line 1e6", HULL, NPY(DRAWN, LINE, 1e6, 2)},
    {"hull awkward 2d mixed scales 1e6", HULL, NPY(MIXED, NORMAL, 1e6, 2)},
    {"hull awkward 3d line 1e6", HULL, NPY(DRAWN, LINE, 1e6, 3)},
    {"hull awkward 3d lattice 1e6", HULL, NPY(LATTICE, UNIFORM, 1e6, 3)},
    {"hull awkward 3d mixed scales 1e6", HULL, NPY(MIXED, NORMAL, 1e6, 3)},
    {"hull csv 1e6, 39 MB", HULL, .make_input = point_set_csv,
     .argument = &(const PointSet){SET_DRAWN, DISTRIBUTION_UNIFORM, 1000000, 2}},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
