// Each band is summed by one thread in reading order, so that the sums round alike on every machine.
#include "engine/segment/samples.h"

#include "kernels/math/math.h"
#include "kernels/runtime/progress.h"

#define PIXELS_BETWEEN_REPORTS ((size_t)1 << 21)

typedef struct {
    const Image *image;
    const int32_t *labels;
    const uint32_t *areas;
    size_t region_count;
    const double *means; // NULL while the samples themselves are summed, and not their squared differences
    double *sums;        // all regions of one band, then of the next, so that threads share no cache line
    size_t first_pixel, end_pixel;
} SampleSums;

static void sum_band(void *state, size_t band, int thread) {
    const SampleSums *pass = state;
    size_t bands = (size_t)pass->image->bands;
    double *sums = pass->sums + band * pass->region_count;
    for (size_t pixel = pass->first_pixel; pixel < pass->end_pixel; pixel++) {
        if (pass->labels[pixel] < 0)
            continue;
        size_t region = (size_t)pass->labels[pixel];
        double sample = image_sample(pass->image, pixel, (int)band);
        if (pass->means) {
            double difference = sample - pass->means[region * bands + band];
            sums[region] += difference * difference;
        } else {
            sums[region] += sample;
        }
    }
}

// Writes the sum for each band of each region, divided by the region's area.
static void average_regions(Context *context, SampleSums *pass, double *averages) {
    size_t bands = (size_t)pass->image->bands, pixels = image_pixels(pass->image);
    memset(pass->sums, 0, pass->region_count * bands * sizeof *pass->sums);
    for (pass->first_pixel = 0; pass->first_pixel < pixels; pass->first_pixel = pass->end_pixel) {
        pass->end_pixel = MIN(pass->first_pixel + PIXELS_BETWEEN_REPORTS, pixels);
        progress_keep_up(context);
        context_parallel(context, bands, sum_band, pass);
    }
    for (size_t region = 0; region < pass->region_count; region++)
        for (size_t band = 0; band < bands; band++)
            averages[region * bands + band] =
                pass->sums[band * pass->region_count + region] / pass->areas[region];
}

void segment_measure_samples(Context *context, const Image *image, Result *result) {
    SampleSums pass = {.image = image,
                       .labels = result_data(result, "labels"),
                       .areas = result_data(result, "areas"),
                       .region_count = result_rows(result, "areas")};
    size_t values = pass.region_count * (size_t)image->bands;
    double *means = (double *)result_data(result, "means");
    double *deviations = (double *)result_data(result, "stddevs");
    pass.sums = CONTEXT_NEW_HOST(context, double, values);
    if (!pass.sums)
        return;
    average_regions(context, &pass, means);
    pass.means = means;
    average_regions(context, &pass, deviations);
    for (size_t i = 0; i < values; i++)
        deviations[i] = sqrt(deviations[i]);
}
