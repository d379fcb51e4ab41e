// The finest level's arrays have plain names. Those of all coarser levels lie end to end in arrays whose
// names begin with `coarse_`, and `level_sizes` says how many regions and edges each level has.
#include "engine/segment/regions.h"

#include "kernels/math/math.h"

#include <stdio.h>

size_t regions_level_count(const Result *result) {
    return MAX(result_rows(result, "level_sizes"), 1);
}

// A level's rows of an array, which begin at `first_row` among those of the coarser levels. NULL if absent.
static const void *rows_of(const Result *result, const char *name, size_t level, size_t first_row) {
    char full_name[ARRAY_NAME_SIZE];
    snprintf(full_name, sizeof full_name, "%s%s", level > 0 ? "coarse_" : "", name);
    const Array *array = result_find(result, full_name);
    if (!array)
        return NULL;
    return (const char *)array->data + first_row * MAX(array->columns, 1) * array_type_size(array->type);
}

Regions regions_of_level(const Result *result, size_t level) {
    const Array *labels = result_find(result, "labels");
    const uint32_t *sizes = result_data(result, "level_sizes");
    size_t finest_count = result_rows(result, "areas"), first = 0, first_edge = 0;
    for (size_t before = 1; before < level; before++) {
        first += sizes[2 * before];
        first_edge += sizes[2 * before + 1];
    }
    const int32_t *ancestors = result_data(result, "ancestors");
    bool is_coarsest = level + 1 == regions_level_count(result);
    return (Regions){.width = labels->columns,
                     .height = labels->rows,
                     .bands = result_find(result, "means")->columns,
                     .labels = labels->data,
                     .finest_count = finest_count,
                     .ancestors = level > 0 ? ancestors + (level - 1) * finest_count : NULL,
                     .count = level > 0 ? sizes[2 * level] : finest_count,
                     .areas = rows_of(result, "areas", level, first),
                     .perimeters = rows_of(result, "perimeters", level, first),
                     .boxes = rows_of(result, "bboxes", level, first),
                     .means = rows_of(result, "means", level, first),
                     .deviations = rows_of(result, "stddevs", level, first),
                     .centroids = rows_of(result, "centroids", level, first),
                     .parents = is_coarsest ? NULL : rows_of(result, "parents", level, first),
                     .minima = rows_of(result, "minima", level, first),
                     .maxima = rows_of(result, "maxima", level, first),
                     .elongations = rows_of(result, "elongations", level, first),
                     .neighbors = rows_of(result, "neighbors", level, first),
                     .edge_count = level > 0 ? sizes[2 * level + 1] : result_rows(result, "borders"),
                     .edges = rows_of(result, "edges", level, first_edge),
                     .borders = rows_of(result, "borders", level, first_edge),
                     .index_count = result_rows(result, "indices"),
                     .indices = result_data(result, "indices"),
                     .white = *(const uint32_t *)result_data(result, "white")};
}

double regions_compactness(const Regions *regions, size_t id) {
    double perimeter = regions->perimeters[id];
    return 4 * MATH_PI * regions->areas[id] / (perimeter * perimeter);
}

double regions_index(const Regions *regions, size_t index, size_t id) {
    const double *means = regions->means + id * regions->bands;
    double one = means[regions->indices[index].bands[0]], other = means[regions->indices[index].bands[1]];
    double difference = (one - other) / (one + other);
    return isfinite(difference) ? difference : NAN;
}
