#include "engine/segment/levels.h"

#include "kernels/math/math.h"

#include <float.h>

#define TOP_LEVEL 65535.0
#define CHUNK 65536      // pixels that a thread takes at a time
#define RANGE_MARGIN 8   // how far outside the range samples keep levels of their own, in widths of the range
#define BYTE_TO_WORD 257 // what an editor multiplies by to save 8 bits as 16
#define MAX_GAIN 1e6

typedef struct {
    double low, high;
    bool has_void, has_fine_steps;
} Survey;

typedef struct {
    const Levels *levels;
    double nodata;
    uint8_t *is_void;
    Survey *surveys; // for each chunk
    void *out;
} LevelsPass;

static void survey_chunk(void *state, size_t chunk, int thread) {
    const LevelsPass *pass = state;
    const Image *image = &pass->levels->image;
    Survey survey = {DBL_MAX, -DBL_MAX, false, image->type != SAMPLE_U16};
    size_t end = MIN((chunk + 1) * CHUNK, image_pixels(image));
    survey.has_void = image_find_voids(image, pass->nodata, chunk * CHUNK, end - chunk * CHUNK,
                                       pass->is_void + chunk * CHUNK);
    for (size_t pixel = chunk * CHUNK; pixel < end; pixel++) {
        for (int band = 0; band < image->bands && !pass->is_void[pixel]; band++) {
            double sample = image_sample(image, pixel, band);
            survey.low = MIN(survey.low, sample);
            survey.high = MAX(survey.high, sample);
            survey.has_fine_steps = survey.has_fine_steps || (int)sample % BYTE_TO_WORD != 0;
        }
    }
    pass->surveys[chunk] = survey;
}

static Survey survey_image(Context *context, LevelsPass *pass, size_t chunks) {
    Survey all = {DBL_MAX, -DBL_MAX, false, false};
    pass->is_void = CONTEXT_NEW_HOST(context, uint8_t, image_pixels(&pass->levels->image));
    pass->surveys = CONTEXT_NEW_HOST(context, Survey, chunks);
    context_parallel(context, chunks, survey_chunk, pass);
    for (size_t i = 0; i < chunks && context_ok(context); i++) {
        all.low = MIN(all.low, pass->surveys[i].low);
        all.high = MAX(all.high, pass->surveys[i].high);
        all.has_void |= pass->surveys[i].has_void;
        all.has_fine_steps |= pass->surveys[i].has_fine_steps;
    }
    if (all.low > all.high)
        all.low = all.high = 0;
    return all;
}

static void convert_chunk(void *state, size_t chunk, int thread) {
    const LevelsPass *pass = state;
    const Levels *levels = pass->levels;
    const Image *image = &levels->image;
    size_t bands = (size_t)image->bands, end = MIN((chunk + 1) * CHUNK, image_pixels(image)) * bands;
    for (size_t i = chunk * CHUNK * bands; i < end; i++) {
        // In halves, because the difference of two doubles may be too large for one.
        double half = sample_at(image->samples, image->type, i) / 2 - levels->offset / 2;
        double level = half / levels->step * 2 + 0.5;
        if (levels->is_wide)
            ((uint16_t *)pass->out)[i] = (uint16_t)CLAMP(level, 0.0, TOP_LEVEL);
        else
            ((uint8_t *)pass->out)[i] = (uint8_t)CLAMP(level, 0.0, 255.0);
    }
}

static void choose_range(Levels *levels, const Survey *survey, const double given[2]) {
    const Image *image = &levels->image;
    double low = image->type == SAMPLE_I8 ? -128 : 0;
    double high = image->type == SAMPLE_U16 ? TOP_LEVEL : low + 255;
    if (!isnan(given[0])) {
        low = given[0];
        high = given[1];
    } else if (image->is_data && image->type > SAMPLE_I8) {
        low = survey->low;
        high = survey->high;
    }
    levels->range[0] = low;
    levels->range[1] = high;
}

static void choose_levels(Levels *levels, const Survey *survey) {
    SampleType type = levels->image.type;
    bool is_widened = type == SAMPLE_U16 && !survey->has_fine_steps;
    levels->is_wide = type > SAMPLE_I8 && !is_widened;
    levels->step = is_widened ? BYTE_TO_WORD : 1;
    levels->offset = type == SAMPLE_U8 || type == SAMPLE_U16 ? 0 : survey->low;
    levels->is_rounded = type >= SAMPLE_F32 || survey->high - survey->low > TOP_LEVEL;
    if (!levels->is_rounded)
        return;
    // A few samples far outside the range must not use up the levels that the range itself needs.
    double margin = RANGE_MARGIN * (levels->range[1] - levels->range[0]);
    levels->offset = MAX(survey->low, levels->range[0] - margin);
    double high = MIN(survey->high, levels->range[1] + margin);
    double step = high / TOP_LEVEL - levels->offset / TOP_LEVEL;
    levels->step = step > 0 ? step : 1;
}

void levels_prepare(Context *context, Levels *levels, double nodata, const double range[2]) {
    const Image *image = &levels->image;
    size_t chunks = (image_pixels(image) + CHUNK - 1) / CHUNK;
    LevelsPass pass = {.levels = levels, .nodata = nodata};
    Survey survey = {0};
    if (image->type != SAMPLE_U8 || image->alpha || !isnan(nodata))
        survey = survey_image(context, &pass, chunks);
    levels->is_void = survey.has_void ? pass.is_void : NULL;
    choose_range(levels, &survey, range);
    choose_levels(levels, &survey);
    levels->levels = image->samples;
    if (image->type == SAMPLE_U8 || (image->type == SAMPLE_U16 && levels->is_wide))
        return;
    levels->levels = pass.out =
        context_alloc_host(context, image_pixels(image) * (size_t)image->bands, levels->is_wide ? 2 : 1);
    context_parallel(context, chunks, convert_chunk, &pass);
}

size_t levels_memory(const Image *image) {
    size_t copy = image->type == SAMPLE_U8 ? 0 : 2 * (size_t)image->bands;
    return image_pixels(image) * (1 + copy) + ((size_t)1 << 20);
}

double levels_gain(const Levels *levels) {
    double half_range = levels->range[1] / 2 - levels->range[0] / 2;
    return half_range > 0 ? MIN(127.5 * levels->step / half_range, MAX_GAIN) : 1;
}
