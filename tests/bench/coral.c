#include "tests/bench/bench.h"

#define CORAL(params) "{\"type\": \"coral\", \"params\": {" params "}}"

// The two grow different colonies, and a colony's radius varies by 4%.
#define ONE_WALKER(particles)                                                                                \
    &(const Peer) {                                                                                          \
        "one walker", "$PEERS/dla " #particles, 0.15                                                         \
    }

static const BenchCase cases[] = {
    {"coral 2e4", CORAL(""), .formats = "png glb", .peers = {ONE_WALKER(20000)}},
    {"coral 1e5", CORAL("\"particles\": 1e5"), 200,
     .formats =
         "json png obj glb ply stl stl?size=80&min_thickness=1.2&base=true glb?style=voxels glb?style=cubes",
     .peers = {ONE_WALKER(100000)}},
    {"coral 1e6", CORAL("\"particles\": 1e6"), 150, .formats = "png glb", .tenth = "coral 1e5"},
    {"coral 1e7", CORAL("\"particles\": 1e7"), .target_ms = 1000, .formats = "png glb", .tenth = "coral 1e6"},
    {"coral sticking 0.001", CORAL("\"sticking_probability\": 0.001"), .target_ms = 0},
    {"coral far seeds", CORAL("\"particles\": 1e5, \"seeds\": [[-4096, 0, 0], [4096, 4096, 4096]]"),
     .target_ms = 0},
    {"coral far spawn", CORAL("\"particles\": 1e5, \"spawn_distance\": 1e6"), .target_ms = 0},
    {"coral branching", CORAL("\"form\": \"branching\""), .formats = "png"},
    {"coral table", CORAL("\"form\": \"table\""), .formats = "png"},
    {"coral fan", CORAL("\"form\": \"fan\""), .formats = "png"},
    {"coral massive", CORAL("\"form\": \"massive\""), .formats = "png"},
    {"coral column", CORAL("\"form\": \"column\""), .formats = "png"},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
