#include "api/types/road/request.h"
#include "kernels/land/landscape.h"

#define FIELD(name) offsetof(RoadRequest, road.name)

#define NUMBERS(count)                                                                                       \
    "\"type\": \"array\", \"minItems\": " #count ", \"maxItems\": " #count                                   \
    ", \"items\": {\"type\": \"number\"}"

#define INLINE_MAP                                                                                           \
    "{\"anyOf\": [{\"type\": \"object\", \"required\": [\"polygons\"], \"properties\": {\"polygons\": {"     \
    "\"type\": \"array\", \"items\": {\"type\": \"array\", \"minItems\": 3, \"items\": {" NUMBERS(           \
        2) "}}},"                                                                                            \
           " \"invert\": {\"type\": \"boolean\"}}}, {\"type\": \"object\", \"required\": [\"type\"],"        \
           " \"description\": \"GeoJSON\", \"properties\": {\"type\": {\"type\": \"string\"}}}]}"

// clang-format off
#define BESIDE_MAP \
    "{\"invert\": {\"type\": \"boolean\", \"description\": \"Swaps black and white.\"}," \
    " \"at\": {\"type\": \"array\", \"minItems\": 1, \"items\": {" NUMBERS(2) "}," \
    "  \"description\": \"With a segment job: [column, row] in each region that is to be white.\"}," \
    " \"level\": {\"type\": \"integer\", \"minimum\": 0," \
    "  \"description\": \"With a segment job: which of its scales the regions are of, counted from 0.\"}," \
    " \"band\": {\"anyOf\": [{\"type\": \"integer\", \"minimum\": 1}, {\"type\": \"string\", \"enum\": [\"alpha\"]}]," \
    "  \"description\": \"Of a raster: the band to read, counted from 1, or alpha for where it has data.\"}," \
    " \"range\": {" NUMBERS(2) ", \"description\": \"The values that count as [black, white].\"}," \
    " \"encoding\": {\"type\": \"string\", \"enum\": [\"terrain_rgb\", \"terrarium\"]," \
    "  \"description\": \"Of elevation_map: how its colours hold the heights.\"}," \
    " \"layer\": {\"type\": \"string\", \"description\": \"Of a shape file: the layer to read.\"}," \
    " \"field\": {\"type\": \"string\", \"description\": \"Of shapes: the property that gives each its value.\"}," \
    " \"width\": {\"type\": \"number\", \"exclusiveMinimum\": 0," \
    "  \"description\": \"Of shapes: how wide lines are drawn, in metres.\"}}"

#define INLINE_ROADS \
    "{\"anyOf\": [{\"type\": \"object\", \"required\": [\"lines\"], \"additionalProperties\": false," \
    " \"properties\": {\"lines\": {\"type\": \"array\", \"minItems\": 1, \"maxItems\": 100000, \"items\": {" \
    "  \"type\": \"object\", \"required\": [\"points\"], \"additionalProperties\": false, \"properties\": {" \
    "   \"points\": {\"type\": \"array\", \"minItems\": 2, \"items\": {" NUMBERS(2) "}}," \
    "   \"class\": {\"type\": \"string\", \"default\": \"secondary\", \"enum\": [\"motorway\", \"trunk\"," \
    "    \"primary\", \"secondary\", \"tertiary\", \"unclassified\", \"residential\"]}," \
    "   \"name\": {\"type\": \"string\", \"maxLength\": 255}}}}}}," \
    " {\"type\": \"object\", \"required\": [\"type\"], \"description\": \"GeoJSON\"," \
    "  \"properties\": {\"type\": {\"type\": \"string\"}}}]}"

#define BESIDE_ROADS \
    "{\"layer\": {\"type\": \"string\", \"description\": \"Of a shape file: the layer to read.\"}," \
    " \"field\": {\"type\": \"string\", \"description\": \"Of shapes: the property that gives each its class.\"}}"

#define STROKES \
    "{\"type\": \"array\", \"maxItems\": 1000, \"items\": {\"type\": \"object\", \"additionalProperties\": false," \
    " \"required\": [\"map\", \"value\", \"points\", \"radius\"], \"properties\": {" \
    "  \"map\": {\"type\": \"string\", \"enum\": [\"water\", \"blockades\", \"population\"]}," \
    "  \"value\": {\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}," \
    "  \"points\": {\"type\": \"array\", \"minItems\": 1, \"maxItems\": 20000, \"items\": {" NUMBERS(2) "}}," \
    "  \"radius\": {\"type\": \"number\", \"minimum\": 0.1, \"maximum\": 5000}}}}"
// clang-format on

#define MAP(name, kind, heading, sentence)                                                                   \
    {                                                                                                        \
        name, PARAM_INPUT, offsetof(RoadRequest, maps[kind]),                                                \
            .description = (sentence), .schema = INLINE_MAP, .beside = BESIDE_MAP, .group = (heading)        \
    }

static const char *const pattern_names[] = {
    [PATTERN_MIXED] = "mixed",
    [PATTERN_NATURAL] = "natural",
    [PATTERN_RASTER] = "raster",
    [PATTERN_RADIAL] = "radial",
    NULL,
};

static const char *const landscape_names[] = {
    [LANDSCAPE_COAST] = "coast",
    [LANDSCAPE_RIVER] = "river",
    [LANDSCAPE_ISLAND] = "island",
    [LANDSCAPE_LAKE] = "lake",
    [LANDSCAPE_VALLEY] = "valley",
    [LANDSCAPE_PLAIN] = "plain",
    NULL,
};

const Param road_params[] = {
    {"seed", PARAM_INTEGER, FIELD(seed), "0", 0, PARAM_MAX_SEED,
     .description = "Picks the city, and with no map at all its landscape too."},
    {"pattern", PARAM_CHOICE, FIELD(pattern), "\"mixed\"", .choices = pattern_names,
     .description = "How roads run where no pattern map decides: winding, in a grid, in rings and spokes, or "
                    "a patchwork of the three."},
    {"landscape", PARAM_CHOICE, FIELD(landscape), .choices = landscape_names,
     .description =
         "The water, hills and woods to invent: with no maps the seed picks one, and beside maps it "
         "supplies those that are missing and adds to their water and blockades."},
    {"urban_share", PARAM_NUMBER, FIELD(urban_share), NULL, 0.01, 1,
     .description =
         "About how much of the dry land an invented population builds up: by default a 5 km world "
         "is one city, and a large one mostly country."},
    {"world_width", PARAM_NUMBER, FIELD(world_width), NULL, ROAD_MIN_WORLD, ROAD_MAX_WORLD, "metres",
     .description = "From west to east: the size of bounds by default, or else 5000."},
    {"world_height", PARAM_NUMBER, FIELD(world_height), NULL, ROAD_MIN_WORLD, ROAD_MAX_WORLD, "metres",
     .description = "From south to north: by default it follows the shape of bounds or of the first map, or "
                    "else is the width."},
    {"street_length", PARAM_NUMBER, FIELD(street_length), "100", 10, 2000, "metres",
     .description =
         "The usual side of a block; it is shorter where people are dense and longer where they are few."},
    {"buildings", PARAM_BOOLEAN, FIELD(buildings), "false",
     .description = "Cuts the blocks into lots and builds on them."},
    {"max_building_height", PARAM_NUMBER, FIELD(max_building_height), NULL, 3, 1000, "metres",
     .description = "No building is taller; by default only its use and the size of its place limit it."},

    MAP("population_density_map", MAP_POPULATION, "Maps",
        "Where people live, most on white; invented by default."),
    MAP("water_bodies_map", MAP_WATER, "Maps",
        "Water, where it is half white or more; only bridges cross it."),
    MAP("blockades_map", MAP_BLOCKADES, "Maps",
        "Ground that no road may touch, where it is half white or more."),
    MAP("elevation_map", MAP_ELEVATION, "Maps", "The height of the ground."),
    {"elevation_range", PARAM_JSON, offsetof(RoadRequest, elevation_range), .unit = "metres", .group = "Maps",
     .schema = "{" NUMBERS(2) "}",
     .description = "The heights of [black, white]; by default the samples of a TIFF, a JPEG 2000 or an "
                    "ASCII grid are heights, and any other map runs from 0 to 100."},
    MAP("natural_pattern_map", MAP_NATURAL, "Maps", "Where roads wind."),
    MAP("raster_pattern_map", MAP_RASTER, "Maps", "Where roads form a grid."),
    MAP("radial_pattern_map", MAP_RADIAL, "Maps",
        "Where roads form rings and spokes about their spawn point."),

    {"existing_roads", PARAM_INPUT, offsetof(RoadRequest, existing_roads), .group = "Steering",
     .schema = INLINE_ROADS, .beside = BESIDE_ROADS,
     .description = "Roads that stay as they are, and that new ones join: a file of lines, lines in metres, "
                    "or an earlier job, which also brings its world."},
    MAP("site", MAP_SITE, "Steering",
        "New roads and buildings keep to its white, and an earlier job's streets there are grown again."),
    {"edits", PARAM_JSON, offsetof(RoadRequest, edits), .unit = "metres", .group = "Steering",
     .schema = STROKES,
     .description =
         "Brush strokes of water, blockades or population over the landscape or the maps, in order."},

    {"spawn_points", PARAM_JSON, offsetof(RoadRequest, spawn_points), .unit = "metres", .group = "World",
     .schema = "{\"type\": \"array\", \"maxItems\": 10000, \"items\": {" NUMBERS(2) "}}",
     .description = "Each [x, y] that highways start from; by default the invented places, or the peaks of a "
                    "given population."},
    {"bounds", PARAM_JSON, offsetof(RoadRequest, bounds), .unit = "degrees", .group = "World",
     .schema = "{" NUMBERS(4) "}",
     .description = "The world's [west, south, east, north] on Earth; by default those of the first map that "
                    "has a place."},
    {"max_edges", PARAM_INTEGER, FIELD(max_edges), "20000000", 1, ROAD_MAX_EDGES, .group = "World",
     .description = "Growth stops at this many edges, with a warning."},

    {"highway_length", PARAM_NUMBER, FIELD(highway_length), "80", 10, 2000, "metres", .group = "Highways",
     .description = "The length of one segment of a highway."},
    {"highway_branching_distance", PARAM_NUMBER, FIELD(highway_branching_distance), "800", 50, 50000,
     "metres", .group = "Highways",
     .description = "How far a highway runs between branches, and so the size of a cell."},
    {"max_highway_derivation", PARAM_INTEGER, FIELD(max_highway_derivation), "10000", 1, 1e6, "generations",
     .group = "Highways", .description = "How many generations of highway grow from a spawn point."},
    {"max_highway_branch_depth", PARAM_INTEGER, FIELD(max_highway_branch_depth), "10000", 1, 1e6, "segments",
     .group = "Highways", .description = "How far a highway runs from where it branched off."},

    {"sampling_arc", PARAM_NUMBER, FIELD(sampling_arc), "60", 0, 360, "degrees", .group = "Highway goals",
     .description = "The width of the fan of rays with which a highway looks for people."},
    {"min_sampling_ray_length", PARAM_NUMBER, FIELD(min_sampling_ray_length), NULL, 0, 50000, "metres",
     .group = "Highway goals",
     .description =
         "Where a ray takes its first sample: 100 by default, or the ray's end if that is nearer."},
    {"max_sampling_ray_length", PARAM_NUMBER, FIELD(max_sampling_ray_length), NULL, 1, 50000, "metres",
     .group = "Highway goals",
     .description = "Where a ray takes its last sample, and its goal lies: 700 by default, or the first if "
                    "that is further."},
    {"min_sampling_weight", PARAM_NUMBER, FIELD(min_sampling_weight), "0.04", 0, 1, .group = "Highway goals",
     .description =
         "The least mean density along a ray that makes a goal; without a goal no highway branches off."},
    {"goal_distance_threshold", PARAM_NUMBER, FIELD(goal_distance_threshold), "400", 0, 50000, "metres",
     .group = "Highway goals",
     .description = "A goal this near is reached, and the highway looks for the next."},
    {"max_highway_goal_deviation", PARAM_NUMBER, FIELD(max_highway_goal_deviation), "12", 0, 90, "degrees",
     .group = "Highway goals", .description = "How far one segment may turn toward its goal and pattern."},

    {"max_street_derivation", PARAM_INTEGER, FIELD(max_street_derivation), "80", 0, 1e6, "generations",
     .group = "Streets",
     .description = "How many generations of street grow from a highway; 0 gives highways only."},
    {"max_street_branch_depth", PARAM_INTEGER, FIELD(max_street_branch_depth), "40", 1, 1e6, "segments",
     .group = "Streets", .description = "How far a street runs from where it branched off."},
    {"street_branching_delay", PARAM_INTEGER, FIELD(street_branching_delay), "2", 0, 1000, "generations",
     .group = "Streets",
     .description = "How long a side street waits, which lets through streets grow long first."},
    {"min_block_area", PARAM_NUMBER, FIELD(min_block_area), "20000", 0, 1e12, "square metres",
     .group = "Streets", .description = "The smallest cell between highways that is given streets."},

    {"snap_radius", PARAM_NUMBER, FIELD(snap_radius), "25", 0, 1000, "metres", .group = "All roads",
     .description = "A road that ends this near a junction or a dead end joins it."},
    {"min_road_length", PARAM_NUMBER, FIELD(min_road_length), NULL, 1, 1000, "metres", .group = "All roads",
     .description =
         "The shortest edge: 12 by default, or a fifth of a shorter street_length or highway_length."},
    {"max_obstacle_deviation_angle", PARAM_NUMBER, FIELD(max_obstacle_deviation_angle), "70", 0, 180,
     "degrees", .group = "All roads",
     .description = "How far a road may turn to avoid water, a blockade or a steep slope."},
    {"max_bridge_length", PARAM_NUMBER, FIELD(max_bridge_length), "400", 0, 10000, "metres",
     .group = "All roads", .description = "The longest bridge that a highway may build; 0 for none."},
    {"max_grade", PARAM_NUMBER, FIELD(max_grade), "0.15", 0.001, 100, .group = "All roads",
     .description = "The steepest edge, as rise over run."},
    {0},
};

const char *road_map_name(MapKind kind) {
    const Param *param = road_params;
    while (param->offset != offsetof(RoadRequest, maps) + kind * sizeof(Input))
        param++;
    return param->name;
}
