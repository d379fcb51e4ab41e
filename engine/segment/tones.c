#include "engine/segment/tones.h"

#include "kernels/math/math.h"

#include <float.h>

#define TOP_TONE 65535.0
#define CHUNK 16384      // pixels that a thread takes at a time
#define RANGE_MARGIN 8   // how far outside the range samples keep tones of their own, in widths of the range
#define BYTE_TO_WORD 257 // what an editor multiplies by to save 8 bits as 16
#define MAX_GAIN 1e6

typedef struct {
    double low, high;
    bool has_void, has_fine_steps;
} Survey;

typedef struct {
    const Image *rows;
    double nodata;
    Survey *surveys; // for each chunk
} SurveyPass;

static void survey_chunk(void *state, size_t chunk, int thread) {
    const SurveyPass *pass = state;
    const Image *rows = pass->rows;
    Survey survey = {DBL_MAX, -DBL_MAX, false, rows->type != SAMPLE_U16};
    size_t first = chunk * CHUNK, count = MIN(CHUNK, image_pixels(rows) - first);
    uint8_t is_void[CHUNK];
    survey.has_void = image_find_voids(rows, pass->nodata, first, count, is_void);
    for (size_t i = 0; i < count; i++) {
        for (int band = 0; band < rows->bands && !is_void[i]; band++) {
            double sample = image_sample(rows, first + i, band);
            survey.low = MIN(survey.low, sample);
            survey.high = MAX(survey.high, sample);
            survey.has_fine_steps = survey.has_fine_steps || (int)sample % BYTE_TO_WORD != 0;
        }
    }
    pass->surveys[chunk] = survey;
}

static void survey_rows(Context *context, const Image *rows, double nodata, Survey *all) {
    size_t chunks = (image_pixels(rows) + CHUNK - 1) / CHUNK;
    SurveyPass pass = {rows, nodata, CONTEXT_NEW_HOST(context, Survey, chunks)};
    context_parallel(context, chunks, survey_chunk, &pass);
    for (size_t i = 0; i < chunks && context_ok(context); i++) {
        all->low = MIN(all->low, pass.surveys[i].low);
        all->high = MAX(all->high, pass.surveys[i].high);
        all->has_void |= pass.surveys[i].has_void;
        all->has_fine_steps |= pass.surveys[i].has_fine_steps;
    }
    context_free(context, pass.surveys);
}

static void glance_at(Tones *tones, const Strip *strip) {
    const Image *image = &tones->image, *rows = &strip->rows;
    for (size_t i = 0; i < image_glance_count(image); i++) {
        size_t pixel = image_glance_pixel(image, i) - (size_t)strip->top * image->width;
        uint8_t is_void;
        if (pixel >= image_pixels(rows) || image_find_voids(rows, tones->nodata, pixel, 1, &is_void))
            continue;
        double *ends = tones->glance[tones->glance_count++];
        ends[0] = ends[1] = image_sample(rows, pixel, 0);
        for (int band = 1; band < rows->bands; band++) {
            ends[0] = MIN(ends[0], image_sample(rows, pixel, band));
            ends[1] = MAX(ends[1], image_sample(rows, pixel, band));
        }
    }
}

static Survey survey_image(Context *context, Tones *tones) {
    Survey all = {DBL_MAX, -DBL_MAX, false, false};
    for (Strip strip = {0}; strip_next(context, &tones->image, &tones->reader, &strip);) {
        if (strip.rows.type != SAMPLE_U8 || strip.rows.alpha || !isnan(tones->nodata))
            survey_rows(context, &strip.rows, tones->nodata, &all);
        glance_at(tones, &strip);
    }
    if (all.low > all.high)
        all.low = all.high = 0;
    return all;
}

static void choose_range(Tones *tones, const Survey *survey, const double given[2]) {
    const Image *image = &tones->image;
    double low = image->type == SAMPLE_I8 ? -128 : 0;
    double high = image->type == SAMPLE_U16 ? TOP_TONE : low + 255;
    if (!isnan(given[0])) {
        low = given[0];
        high = given[1];
    } else if (image->is_data && image->type > SAMPLE_I8) {
        low = survey->low;
        high = survey->high;
    }
    tones->range[0] = low;
    tones->range[1] = high;
}

static void choose_tones(Tones *tones, const Survey *survey) {
    SampleType type = tones->image.type;
    bool is_widened = type == SAMPLE_U16 && !survey->has_fine_steps;
    tones->is_wide = type > SAMPLE_I8 && !is_widened;
    tones->step = is_widened ? BYTE_TO_WORD : 1;
    tones->offset = type == SAMPLE_U8 || type == SAMPLE_U16 ? 0 : survey->low;
    tones->is_rounded = type >= SAMPLE_F32 || survey->high - survey->low > TOP_TONE;
    if (!tones->is_rounded)
        return;
    // A few samples far outside the range must not use up the tones that the range itself needs.
    double margin = RANGE_MARGIN * (tones->range[1] - tones->range[0]);
    tones->offset = MAX(survey->low, tones->range[0] - margin);
    double high = MIN(survey->high, tones->range[1] + margin);
    double step = high / TOP_TONE - tones->offset / TOP_TONE;
    tones->step = step > 0 ? step : 1;
}

static bool are_samples_tones(const Tones *tones) {
    return tones->image.type == SAMPLE_U8 || (tones->image.type == SAMPLE_U16 && tones->is_wide);
}

static size_t pixel_size(const Tones *tones) {
    return (size_t)tones->image.bands * (tones->is_wide ? sizeof(uint16_t) : sizeof(uint8_t));
}

static void convert_samples(const Tones *tones, const Image *rows, size_t first, size_t count, void *out) {
    for (size_t i = 0; i < count; i++) {
        // In halves, because the difference of two doubles may be too large for one.
        double half = sample_at(rows->samples, rows->type, first + i) / 2 - tones->offset / 2;
        double tone = half / tones->step * 2 + 0.5;
        if (tones->is_wide)
            ((uint16_t *)out)[i] = (uint16_t)CLAMP(tone, 0.0, TOP_TONE);
        else
            ((uint8_t *)out)[i] = (uint8_t)CLAMP(tone, 0.0, 255.0);
    }
}

typedef struct {
    const Tones *tones;
    const Strip *strip;
    const PixelWindow *window;
    ToneRoom room;
} CutPass;

static void cut_chunk(void *state, size_t chunk, int thread) {
    const CutPass *pass = state;
    const Tones *tones = pass->tones;
    const PixelWindow *window = pass->window;
    const Image *rows = &pass->strip->rows;
    size_t bands = (size_t)rows->bands, size = pixel_size(tones);
    size_t end = MIN((chunk + 1) * CHUNK, (size_t)window->width * window->height);
    for (size_t to = chunk * CHUNK, count; to < end; to += count) {
        size_t x = to % window->width, y = to / window->width;
        size_t from = (window->top + y - pass->strip->top) * rows->width + window->left + x;
        count = MIN(window->width - x, end - to);
        if (pass->room.is_void)
            image_find_voids(rows, tones->nodata, from, count, pass->room.is_void + to);
        if (pass->room.tones && are_samples_tones(tones))
            memcpy(pass->room.tones + to * size, (const char *)rows->samples + from * size, count * size);
        else if (pass->room.tones)
            convert_samples(tones, rows, from * bands, count * bands, pass->room.tones + to * size);
    }
}

void tones_survey(Context *context, Tones *tones, double nodata, const double range[2]) {
    tones->nodata = nodata;
    Survey survey = survey_image(context, tones);
    tones->has_void = survey.has_void;
    choose_range(tones, &survey, range);
    choose_tones(tones, &survey);
}

static uint8_t *room_for_voids(Context *context, const Tones *tones, size_t pixels) {
    return tones->has_void ? CONTEXT_NEW_HOST(context, uint8_t, pixels) : NULL;
}

ToneRoom tones_make_room(Context *context, const Tones *tones, size_t pixels) {
    return (ToneRoom){context_alloc_host(context, pixels, pixel_size(tones)),
                      room_for_voids(context, tones, pixels)};
}

void tones_cut(Context *context, const Tones *tones, const Strip *strip, ToneRoom room, PixelWindow *window) {
    window->image_width = tones->image.width;
    window->image_height = tones->image.height;
    window->tones = room.tones;
    window->has_wide_tones = tones->is_wide;
    window->is_void = room.is_void;
    context_parallel(context, ((size_t)window->width * window->height + CHUNK - 1) / CHUNK, cut_chunk,
                     &(CutPass){tones, strip, window, room});
}

void tones_cut_whole(Context *context, Tones *tones) {
    const Image *image = &tones->image;
    ToneRoom room = are_samples_tones(tones)
                        ? (ToneRoom){.is_void = room_for_voids(context, tones, image_pixels(image))}
                        : tones_make_room(context, tones, image_pixels(image));
    tones->whole = (PixelWindow){.width = image->width, .height = image->height};
    tones_cut(context, tones, &(Strip){*image}, room, &tones->whole);
    if (!room.tones)
        tones->whole.tones = image->samples;
}

size_t tones_window_memory(const Image *image, size_t pixels) {
    return pixels * (1 + MIN(sample_size(image->type), sizeof(uint16_t)) * (size_t)image->bands);
}

double tones_gain(const Tones *tones) {
    double half_range = tones->range[1] / 2 - tones->range[0] / 2;
    return half_range > 0 ? MIN(127.5 * tones->step / half_range, MAX_GAIN) : 1;
}
