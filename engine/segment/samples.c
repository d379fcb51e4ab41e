// Each band is summed by one thread in reading order, so that the sums round alike on every machine. Coarser
// levels are worked out from the finest one's regions.
#include "engine/segment/samples.h"

#include "engine/segment/regions.h"
#include "kernels/runtime/progress.h"

#define PIXELS_BETWEEN_REPORTS ((size_t)1 << 21)

typedef struct {
    double sum, squares; // of the samples, and of their differences from the mean
    double low, high;
} SampleTally;

typedef struct {
    Regions finest, level;
    SampleTally *tallies; // all regions of one band, then of the next, so that threads share no cache line
    bool has_means;
    Strip strip;
    size_t first_pixel, end_pixel; // of the strip
} SamplePass;

static void clear_tallies(const SamplePass *pass) {
    for (size_t i = 0; i < pass->level.count * pass->level.bands; i++)
        pass->tallies[i] = (SampleTally){0, 0, INFINITY, -INFINITY};
}

static void tally_pixels(void *state, size_t band, int thread) {
    const SamplePass *pass = state;
    const Regions *regions = &pass->finest;
    const int32_t *labels = regions->labels + pass->strip.top * regions->width;
    for (size_t pixel = pass->first_pixel; pixel < pass->end_pixel; pixel++) {
        if (labels[pixel] < 0)
            continue;
        size_t region = (size_t)labels[pixel];
        SampleTally *tally = &pass->tallies[band * regions->count + region];
        double sample = image_sample(&pass->strip.rows, pixel, (int)band);
        if (pass->has_means) {
            double difference = sample - regions->means[region * regions->bands + band];
            tally->squares += difference * difference;
        } else {
            tally->sum += sample;
            tally->low = MIN(tally->low, sample);
            tally->high = MAX(tally->high, sample);
        }
    }
}

static void tally_image(Context *context, const Tones *tones, SamplePass *pass) {
    while (strip_next(context, &tones->image, &tones->reader, &pass->strip)) {
        size_t pixels = image_pixels(&pass->strip.rows);
        for (pass->first_pixel = 0; pass->first_pixel < pixels; pass->first_pixel = pass->end_pixel) {
            pass->end_pixel = MIN(pass->first_pixel + PIXELS_BETWEEN_REPORTS, pixels);
            progress_keep_up(context);
            context_parallel(context, pass->finest.bands, tally_pixels, pass);
        }
    }
}

static void tally_finest_regions(void *state, size_t band, int thread) {
    const SamplePass *pass = state;
    const Regions *finest = &pass->finest, *level = &pass->level;
    for (size_t region = 0; region < finest->count; region++) {
        size_t ancestor = (size_t)level->ancestors[region], own = region * finest->bands + band;
        SampleTally *tally = &pass->tallies[band * level->count + ancestor];
        double area = finest->areas[region], deviation = finest->deviations[own];
        if (pass->has_means) {
            double difference = finest->means[own] - level->means[ancestor * level->bands + band];
            tally->squares += area * (deviation * deviation + difference * difference);
        } else {
            tally->sum += area * finest->means[own];
            tally->low = MIN(tally->low, finest->minima[own]);
            tally->high = MAX(tally->high, finest->maxima[own]);
        }
    }
}

// The result is still the job's own, so its arrays may be written.
static void store_tallies(const SamplePass *pass) {
    const Regions *level = &pass->level;
    for (size_t index = 0; index < level->count * level->bands; index++) {
        size_t region = index / level->bands, band = index % level->bands;
        const SampleTally *tally = &pass->tallies[band * level->count + region];
        ((double *)level->means)[index] = tally->sum / level->areas[region];
        ((double *)level->deviations)[index] = sqrt(tally->squares / level->areas[region]);
        ((double *)level->minima)[index] = tally->low;
        ((double *)level->maxima)[index] = tally->high;
    }
}

void segment_measure_samples(Context *context, const Tones *tones, Result *result) {
    SamplePass pass = {regions_of(result)};
    pass.tallies = CONTEXT_NEW_HOST(context, SampleTally, pass.finest.count * pass.finest.bands);
    for (size_t level = 0; level < regions_level_count(result) && context_ok(context); level++) {
        pass.level = regions_of_level(result, level);
        clear_tallies(&pass);
        for (int turn = 0; turn < 2; turn++) {
            pass.has_means = turn == 1;
            if (level == 0)
                tally_image(context, tones, &pass);
            else
                context_parallel(context, pass.level.bands, tally_finest_regions, &pass);
            store_tallies(&pass);
        }
    }
}
