#include "tests/bench/bench.h"

#define CORAL(params) "{\"type\": \"coral\", \"params\": {" params "}}"

// The two grow different colonies, and a colony's radius varies by 4%.
#define ONE_WALKER(particles)                                                                                \
    &(const Peer) {                                                                                          \
        "one walker", "$PEERS/dla " #particles, 0.15                                                         \
    }

#define FORM(form, particles) CORAL("\"form\": \"" form "\", \"particles\": " particles)

// clang-format off
#define FORM_CASES(form, its_formats) \
    {form " 2e4", FORM(form, "2e4"), 50, .formats = (its_formats)}, \
    {form " 1e5", FORM(form, "1e5"), .target_ms = 0}, \
    {form " 1e6", FORM(form, "1e6"), 250, .tenth = form " 1e5"}, \
    {form " 1e7", FORM(form, "1e7"), 1500, .tenth = form " 1e6"}
// clang-format on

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
    FORM_CASES("branching", "png"),
    FORM_CASES("table", "png"),
    FORM_CASES("fan", "png"),
    FORM_CASES("massive", "png"),
    FORM_CASES("column", "png"),
    FORM_CASES("staghorn", "png"),
    FORM_CASES("brain", "png"),
    FORM_CASES("cauliflower", "png"),
    FORM_CASES("plate", "png"),
    FORM_CASES("reef", "png png?surface=polyps glb?max_triangles=300000&compress=true&surface=polyps"),
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
