// Default parameters, and then ever larger worlds of which most is built up, since country has few edges.
#include "tests/bench/bench.h"

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"

#define REGION(width) CITY("\"world_width\": " #width ", \"urban_share\": 0.8, \"landscape\": \"river\"")

// A random network of about the default city's size. SUMO lists each road once for each direction.
static const Peer netgenerate = {
    "netgenerate",
    "command -v netgenerate >/dev/null || exit 127\n"
    "edges=$(netgenerate --rand --rand.iterations 2700 --seed 1 --no-internal-links --no-turnarounds "
    "--no-warnings -o stdout | grep -c '<edge ') && echo \"{\\\"edges\\\": $((edges / 2))}\"",
    0.1};

static const BenchCase cases[] = {
    {"road default", CITY(""), 20, .formats = "png json obj glb svg geojson gpkg osm png?azimuth=30",
     .peers = {&netgenerate}},
    {"road default with buildings", CITY("\"buildings\": true"), .formats = "png obj png?azimuth=30"},
    {"road 1e5 edges", REGION(22500), .formats = NULL},
    {"road 1e6 edges", REGION(70500), 80, .formats = "json obj png", .tenth = "road 1e5 edges"},
    {"road 1e7 edges", REGION(222000), 600, .formats = NULL, .tenth = "road 1e6 edges"},
    {"road country 1e6 edges", CITY("\"world_width\": 156000"), .formats = NULL},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
