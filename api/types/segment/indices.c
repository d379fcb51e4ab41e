// An index becomes a column, and the columns of a GeoPackage ignore case. So names are compared without it.
#include "api/types/segment/indices.h"

#include "api/io/json.h"
#include "engine/image/image.h"
#include "kernels/math/math.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

static bool is_plain_name(const char *name) {
    size_t length = strlen(name);
    return length < SEGMENT_INDEX_NAME_SIZE && strspn(name, LETTERS) > 0 &&
           strspn(name, LETTERS DIGITS "_") == length;
}

// What follows `start` in the name; NULL if it begins otherwise.
static const char *after(const char *name, const char *start) {
    return strncasecmp(name, start, strlen(start)) == 0 ? name + strlen(start) : NULL;
}

// Whether a region has this name in any format.
static bool is_taken(const char *name) {
    static const char *const names[] = {
        "id",      "area",      "mean",        "stddev",     "bbox", "centroid", "parent",
        "level",   "perimeter", "compactness", "elongation", "min",  "max",      "neighbors",
        "area_m2", "fid",       "geom",        "geometry",   "x",    "y",        "wkt"};
    static const char *const for_each_band[] = {"mean_", "stddev_", "min_", "max_"};
    bool is_known = after(name, "bbox_") || after(name, "centroid_");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_known |= strcasecmp(name, names[i]) == 0;
    for (size_t i = 0; i < COUNT_OF(for_each_band); i++) {
        const char *band = after(name, for_each_band[i]);
        is_known |= band && band[0] && !band[strspn(band, DIGITS)];
    }
    return is_known;
}

static bool is_repeated(json_t *indices, const char *name) {
    void *earlier = json_object_iter(indices);
    while (strcasecmp(json_object_iter_key(earlier), name) != 0)
        earlier = json_object_iter_next(indices, earlier);
    return strcmp(json_object_iter_key(earlier), name) != 0;
}

// Counted from 1; 0 for anything that is no band's number.
static int band_at(const json_t *pair, size_t index) {
    const json_t *band = json_array_get(pair, index);
    return json_is_whole(band, 1, INT32_MAX) ? (int)json_number_value(band) : 0;
}

static void check_index(json_t *indices, const char *name, const json_t *pair, int bands, Faults *faults) {
    char path[sizeof "indices/" + SEGMENT_INDEX_NAME_SIZE];
    snprintf(path, sizeof path, "indices/%s", name);
    int one = band_at(pair, 0), other = band_at(pair, 1);
    if (is_taken(name))
        faults_add(faults, path, "has a name that a region already has; choose another");
    else if (is_repeated(indices, name))
        faults_add(faults, path, "differs from another index only in case, which GIS files ignore");
    else if (json_array_size(pair) != 2 || !one || !other)
        faults_add(faults, path, "must be [a, b], the numbers of two bands, counted from 1");
    else if (bands > 0 && MAX(one, other) > bands)
        faults_add(faults, path, "names band %d, but the image has %d band%s", MAX(one, other), bands,
                   bands == 1 ? "" : "s");
}

void segment_indices_check(json_t *indices, int bands, Faults *faults) {
    if (!json_is_object(indices) || json_object_size(indices) > SEGMENT_MAX_INDICES) {
        faults_add(faults, "indices", "must be an object of up to %d names, such as {\"ndvi\": [4, 3]}",
                   SEGMENT_MAX_INDICES);
        return;
    }
    const char *name;
    json_t *pair;
    json_object_foreach (indices, name, pair) {
        if (is_plain_name(name))
            check_index(indices, name, pair, bands, faults);
        else
            faults_add(faults, "indices",
                       "has a name that is not a letter followed by up to %d letters, digits and _",
                       SEGMENT_INDEX_NAME_SIZE - 2);
    }
}

static int compare_names(const void *one, const void *other) {
    return strcmp(((const BandIndex *)one)->name, ((const BandIndex *)other)->name);
}

size_t segment_indices_read(json_t *indices, BandIndex list[SEGMENT_MAX_INDICES]) {
    size_t count = 0;
    const char *name;
    json_t *pair;
    json_object_foreach (indices, name, pair) {
        list[count] = (BandIndex){.bands = {(uint32_t)band_at(pair, 0) - 1, (uint32_t)band_at(pair, 1) - 1}};
        snprintf(list[count++].name, SEGMENT_INDEX_NAME_SIZE, "%s", name);
    }
    qsort(list, count, sizeof *list, compare_names);
    return count;
}
