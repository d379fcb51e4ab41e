// Writes a level's labels as an array or a raster, and all its arrays as a result of their own.
#include "api/types/segment/writers.h"

#include "api/formats/arrays/npy_write.h"
#include "api/formats/arrays/safetensors.h"
#include "api/formats/gdal/tiff_write.h"
#include "api/formats/image/stored_place.h"
#include "kernels/math/math.h"

#define COARSE_PREFIX "coarse_"

typedef struct {
    const Regions *regions;
    int32_t *labels;
} Relabelling;

static void relabel_row(void *state, size_t row, int thread) {
    const Relabelling *work = state;
    size_t width = work->regions->width;
    for (size_t pixel = row * width; pixel < (row + 1) * width; pixel++)
        work->labels[pixel] = regions_label(work->regions, pixel);
}

// Only the finest level's labels are stored, so those of another are made in the arena.
static bool open_labels(const WriteCall *call, Regions *regions, Array *labels) {
    *labels = *result_find(call->result, "labels");
    if (segment_open_level(call, regions) && regions->ancestors) {
        Relabelling work = {regions, CONTEXT_NEW(call->context, int32_t, regions->width * regions->height)};
        if (work.labels)
            context_parallel(call->context, regions->height, relabel_row, &work);
        labels->data = work.labels;
    }
    return context_ok(call->context);
}

size_t segment_labels_memory(const Result *result, const void *options) {
    bool relabels = segment_level(result, options).ancestors != NULL;
    return (relabels ? array_bytes(result_find(result, "labels")) : 0) + SEGMENT_SPARE_MEMORY;
}

void segment_write_npy(const WriteCall *call) {
    Regions regions;
    Array labels;
    if (open_labels(call, &regions, &labels))
        npy_write_array(call->sink, &labels);
}

void segment_write_tiff(const WriteCall *call) {
    Regions regions;
    Array labels;
    Georeference georeference;
    stored_place_read(call->result, &georeference);
    if (open_labels(call, &regions, &labels))
        tiff_write_band(call->sink, &labels, &georeference);
}

size_t segment_tiff_memory(const Result *result, const void *options) {
    return segment_labels_memory(result, options) + tiff_write_memory(result_find(result, "labels"));
}

static bool is_of_other_levels(const Array *array) {
    return strncmp(array->name, COARSE_PREFIX, strlen(COARSE_PREFIX)) == 0 ||
           strcmp(array->name, "ancestors") == 0 || strcmp(array->name, "level_sizes") == 0 ||
           strcmp(array->name, "scales") == 0;
}

// What a level has in place of a stored array.
static Array level_array(Array stored, const Regions *regions, const Array *labels) {
    const struct {
        const char *name;
        const void *data;
        size_t rows;
    } own[] = {
        {"labels", labels->data, labels->rows},
        {"areas", regions->areas, regions->count},
        {"perimeters", regions->perimeters, regions->count},
        {"bboxes", regions->boxes, regions->count},
        {"means", regions->means, regions->count},
        {"stddevs", regions->deviations, regions->count},
        {"centroids", regions->centroids, regions->count},
        {"parents", regions->parents, regions->parents ? regions->count : 0},
        {"minima", regions->minima, regions->count},
        {"maxima", regions->maxima, regions->count},
        {"elongations", regions->elongations, regions->count},
        {"neighbors", regions->neighbors, regions->count},
        {"edges", regions->edges, regions->edge_count},
        {"borders", regions->borders, regions->edge_count},
    };
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (strcmp(stored.name, own[i].name) == 0) {
            stored.data = own[i].data;
            stored.rows = own[i].rows;
        }
    }
    return stored;
}

void segment_write_safetensors(const WriteCall *call) {
    Regions regions;
    Array labels;
    if (!open_labels(call, &regions, &labels))
        return;
    Result level = {0};
    for (const Array *array = call->result->arrays; array < call->result->arrays + call->result->count;
         array++)
        if (!is_of_other_levels(array))
            level.arrays[level.count++] = level_array(*array, &regions, &labels);
    ResultLabel label = {"segment"};
    result_digest(&level, label.digest);
    safetensors_write(call->sink, &level, &label);
}
