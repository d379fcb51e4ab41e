// Default parameters, with only the world enlarged.
#include "tests/bench/bench.h"

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"

static const BenchCase cases[] = {
    {"road default", CITY(""), 25, .formats = "png json obj glb svg geojson osm png?azimuth=30"},
    {"road default with buildings", CITY("\"buildings\": true"), .formats = "png obj png?azimuth=30"},
    {"road 10^5 edges", CITY("\"world_width\": 27500"), .formats = NULL},
    {"road 10^6 edges", CITY("\"world_width\": 86000"), 100, .formats = "json obj png"},
    {"road 10^7 edges", CITY("\"world_width\": 270000"), 1000, .formats = NULL},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
