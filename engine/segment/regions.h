// A stored segmentation, as its writers read it.
#pragma once

#include "engine/result.h"

typedef struct {
    size_t width, height, bands;
    const int32_t *labels; // -1 for no data
    size_t count;
    const uint32_t *areas, *perimeters, *boxes;
    const double *means, *deviations, *centroids;
    size_t edge_count;
    const uint32_t *edges, *borders;
    uint32_t white; // the sample that a picture shows as white; 0 for measurements
} Regions;

static inline Regions regions_of(const Result *result) {
    const Array *labels = result_find(result, "labels");
    return (Regions){.width = labels->columns,
                     .height = labels->rows,
                     .bands = result_find(result, "means")->columns,
                     .labels = labels->data,
                     .count = result_rows(result, "areas"),
                     .areas = result_data(result, "areas"),
                     .perimeters = result_data(result, "perimeters"),
                     .boxes = result_data(result, "bboxes"),
                     .means = result_data(result, "means"),
                     .deviations = result_data(result, "stddevs"),
                     .centroids = result_data(result, "centroids"),
                     .edge_count = result_rows(result, "borders"),
                     .edges = result_data(result, "edges"),
                     .borders = result_data(result, "borders"),
                     .white = *(const uint32_t *)result_data(result, "white")};
}

// -1 outside the image too.
static inline int32_t regions_label_at(const Regions *regions, int64_t x, int64_t y) {
    bool is_inside = (size_t)x < regions->width && (size_t)y < regions->height;
    return is_inside ? regions->labels[(size_t)y * regions->width + (size_t)x] : -1;
}
