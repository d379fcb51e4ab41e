// Default parameters, and then ever larger worlds of which most is built up, since country has few edges.
#include "tests/bench/bench.h"

#include "api/io/json.h"
#include "api/request/draft.h"
#include "api/request/input.h"
#include "api/request/run.h"

#define CITY(params) "{\"type\": \"road\", \"params\": {" params "}}"

#define REGION(width) CITY("\"world_width\": " #width ", \"urban_share\": 0.8, \"landscape\": \"river\"")

// A random network of about the default city's size. SUMO lists each road once for each direction.
static const Peer netgenerate = {
    "netgenerate",
    "command -v netgenerate >/dev/null || exit 127\n"
    "edges=$(netgenerate --rand --rand.iterations 1980 --seed 1 --no-internal-links --no-turnarounds "
    "--no-warnings -o stdout | grep -c '<edge ') && echo \"{\\\"edges\\\": $((edges / 2))}\"",
    0.1};

// A city to start from, and the format that it is given in.
typedef struct {
    const char *request, *format;
} Earlier;

static void write_earlier(Sink *sink, const void *argument) {
    const Earlier *earlier = argument;
    json_t *body = json_constant(earlier->request);
    PathSource source = path_source(".");
    Problem problem = {0};
    Request request;
    Run run;
    View view = {0};
    if (request_read(&request, body, &source.base, &problem)) {
        run_open(&run, &request, backend_cpu(), 0, 0);
        if (run_all(&run) &&
            view_read(&view, type_find_format(request.type, earlier->format, &problem), NULL, &problem))
            view_write(&view, &run.result, &run.label, request.params, NULL, sink);
        view_free(&view);
        run_close(&run);
    }
    request_free(&request);
    problem_clear(&problem);
    json_decref(body);
}

#define INPUT "\"existing_roads\": {\"path\": \"input\"}"
#define SITE "\"site\": {\"polygons\": [[[2750, 1750], [3250, 1750], [3250, 2250], [2750, 2250]]]}"
#define FROM(params, format)                                                                                 \
    .make_input = write_earlier, .argument = &(Earlier) {                                                    \
        CITY(params), format                                                                                 \
    }
// A town of about so many degrees to a side, as lines in GeoJSON.
#define TOWN_OF(degrees)                                                                                     \
    FROM("\"bounds\": [0, 0, " #degrees ", " #degrees "], \"urban_share\": 0.8, \"landscape\": \"plain\"",   \
         "geojson")

static const BenchCase cases[] = {
    {"road default", CITY(""), 20, .formats = "png json obj glb svg geojson gpkg osm png?azimuth=30",
     .peers = {&netgenerate}},
    {"road default with buildings", CITY("\"buildings\": true"), .formats = "png obj png?azimuth=30"},
    {"road 1e5 edges", REGION(22500), .formats = NULL},
    {"road 1e6 edges", REGION(70500), 80, .formats = "json obj png", .tenth = "road 1e5 edges"},
    {"road 1e7 edges", REGION(222000), 600, .formats = NULL, .tenth = "road 1e6 edges"},
    {"road country 1e6 edges", CITY("\"world_width\": 156000"), .formats = NULL},
    {"road regrow 500 m", CITY(INPUT ", " SITE ", \"pattern\": \"natural\""), 15, FROM("", "safetensors")},
    {"road regrow 500 m with buildings",
     CITY(INPUT ", " SITE ", \"pattern\": \"natural\", \"buildings\": true"), 15,
     FROM("\"buildings\": true", "safetensors")},
    {"road existing Porto Alegre",
     CITY("\"existing_roads\": {\"path\": \"../shared/scenes/porto_alegre/streets.osm.pbf\"}, \"bounds\": "
          "[-51.2545, -30.09137, -51.14837, -29.999]"),
     30},
    {"road existing 2e4 edges", CITY(INPUT), TOWN_OF(0.09)},
    {"road existing 2e5 edges", CITY(INPUT), TOWN_OF(0.285), .tenth = "road existing 2e4 edges"},
    {0},
};

int main(int count, char **arguments) {
    return bench_main(count, arguments, cases);
}
