// Lists the tiles. A large world has millions, so a document holds a few levels, and its lowest tiles refer
// to further documents.
#include "api/io/json.h"
#include "api/types/road/tiles/tileset.h"
#include "engine/road/tileset/sketch.h"

#define BRANCH_LEVELS 3         // in a document, above the lowest ones
#define MOST_STREET_BYTES 1.9e6 // by a survey, of a tile that is not cut into quarters
#define COMPRESSION 4           // the least by which `compress` shrinks a street tile
#define BOX_STEPS 1e6           // in a metre; a half axis must keep its direction too
#define PATH_SIZE 64

typedef struct {
    const WriteCall *call;
    const TilesetOptions *options;
    City city;
    Earth earth;
    bool is_surveyed; // whether its tiles are small enough to be measured one by one
    City near;        // if they are, a sketch of them all
    TileSurvey world; // if not, what they go by
} Lister;

static json_t *describe_numbers(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t at = 0; at < count; at++)
        json_array_append_new(list, json_real(numbers[at]));
    return list;
}

// Not every viewer passes a document's query on.
static json_t *describe_content(const Lister *lister, TileKey key, const char *extension) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "3d/%d/%u/%u.%s", key.level, key.column, key.row, extension);
    json_t *url = tile_url(lister->call, path);
    const char *const switches[] = {lister->options->flat ? "flat" : NULL,
                                    lister->options->file.compress ? "compress" : NULL};
    for (size_t at = 0; at < COUNT_OF(switches); at++) {
        if (!switches[at])
            continue;
        const char *text = json_string_value(url);
        json_t *longer = json_sprintf("%s%c%s=true", text, strchr(text, '?') ? '&' : '?', switches[at]);
        json_decref(url);
        url = longer;
    }
    return json_pack("{so}", "uri", url);
}

static TileSurvey survey_of(const Lister *lister, TileKey key) {
    return lister->is_surveyed ? tile_survey(&lister->city, &lister->near, key)
                               : tile_survey_roughly(&lister->city, &lister->world, key);
}

static double error_of(const Lister *lister, double side) {
    return earth_stretch(&lister->earth) * tile_error(side);
}

static json_t *describe_tile(const Lister *lister, TileKey key, const TileSurvey *survey,
                             const char *extension) {
    double box[BOX_SIZE];
    earth_box(&lister->earth, survey->reach, survey->heights, box);
    for (size_t at = 0; at < BOX_SIZE; at++)
        box[at] = floor(box[at] * BOX_STEPS + 0.5) / BOX_STEPS;
    return json_pack("{s{so} sf so}", "boundingVolume", "box", describe_numbers(box, BOX_SIZE),
                     "geometricError", error_of(lister, tile_side(&lister->city, key.level)), "content",
                     describe_content(lister, key, extension));
}

static bool begins_branch(double side) {
    return side >= SURVEYED_TILE_SIDE && ilogb(side / SURVEYED_TILE_SIDE) % BRANCH_LEVELS == 0;
}

static bool is_crowded(const Lister *lister, double side, const TileSurvey *survey) {
    return side <= STREET_TILE_SIDE && side > SMALLEST_TILE_SIDE &&
           survey->bytes > MOST_STREET_BYTES * (lister->options->file.compress ? COMPRESSION : 1);
}

static json_t *describe_family(const Lister *lister, TileKey key, const TileSurvey *survey);

// The quarters of a crowded street tile take its place.
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the tree
static void add_children(const Lister *lister, TileKey parent, json_t *children) {
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        TileKey key = tile_child(parent, quarter);
        if (!tile_exists(&lister->city, key))
            continue;
        double side = tile_side(&lister->city, key.level);
        TileSurvey survey = survey_of(lister, key);
        if (is_crowded(lister, side, &survey))
            add_children(lister, key, children);
        else
            json_array_append_new(children, begins_branch(side) ? describe_tile(lister, key, &survey, "json")
                                                                : describe_family(lister, key, &survey));
    }
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the tree
static json_t *describe_family(const Lister *lister, TileKey key, const TileSurvey *survey) {
    json_t *tile = describe_tile(lister, key, survey, "glb");
    if (tile_side(&lister->city, key.level) > STREET_TILE_SIDE) {
        json_t *children = json_array();
        add_children(lister, key, children);
        json_object_set_new(tile, "children", children);
    }
    return tile;
}

// Only the first document places its tiles, and the others inherit that.
static void write_document(const WriteCall *call, TileKey key, bool is_first) {
    const City *city = tileset_city(call);
    double side = tile_side(city, key.level);
    Lister lister = {call, call->options, *city, tileset_earth(call), side <= SURVEYED_TILE_SIDE};
    if (lister.is_surveyed)
        lister.near = tile_sketch(call->context, call->atlas, key).near;
    else
        lister.world = tile_survey_world(call->atlas);
    if (!context_ok(call->context))
        return;
    TileSurvey survey = survey_of(&lister, key);
    json_t *root = describe_family(&lister, key, &survey);
    json_object_set_new(root, "refine", json_string("REPLACE"));
    if (is_first && !lister.earth.is_flat) {
        double matrix[SCENE_MATRIX_SIZE];
        earth_matrix(&lister.earth, matrix);
        json_object_set_new(root, "transform", describe_numbers(matrix, SCENE_MATRIX_SIZE));
    }
    // The document's own error is that of showing nothing.
    json_t *document = json_pack("{s{ss} sf so}", "asset", "version", "1.1", "geometricError",
                                 earth_stretch(&lister.earth) * side, "root", root);
    json_write(call->sink, document);
    json_decref(document);
}

void tileset_write_root(const WriteCall *call) {
    write_document(call, (TileKey){0}, true);
}

void tileset_write_branch(const WriteCall *call) {
    TileKey key;
    if (tileset_find_tile(call, &key))
        write_document(call, key, false);
}
