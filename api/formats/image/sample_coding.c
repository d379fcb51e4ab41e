#include "api/formats/image/sample_coding.h"

#include "kernels/math/math.h"

#define INK_COUNT 4

typedef struct {
    const SampleCoding *coding;
    const Image *coded, *plain;
} Decoding;

static bool changes_levels(const SampleCoding *coding) {
    return coding->is_inverted || (coding->bits > 0 && coding->bits < 8);
}

static uint32_t level_of(const SampleCoding *coding, uint32_t sample) {
    uint32_t top = coding_top(coding);
    sample = coding->is_inverted ? top - sample : sample;
    return coding->bits < 8 ? sample * UINT8_MAX / top : sample;
}

void coding_describe(const SampleCoding *coding, Image *image) {
    if (coding->palette) {
        // Another entry may have the colour of the one for no data, so that one becomes transparent.
        image->has_alpha |= !isnan(image->nodata);
        image->type = SAMPLE_U8;
    }
    if (coding->palette || coding->is_inks) {
        image->bands = 3;
        image->nodata = NAN;
    } else if (changes_levels(coding)) {
        bool is_sample = image->nodata >= 0 && image->nodata <= coding_top(coding);
        image->nodata = is_sample ? (double)level_of(coding, (uint32_t)image->nodata) : NAN;
    }
}

static uint32_t get(const Image *image, size_t index) {
    return image->type == SAMPLE_U8 ? ((const uint8_t *)image->samples)[index]
                                    : ((const uint16_t *)image->samples)[index];
}

static void put(const Image *image, size_t index, uint32_t sample) {
    if (image->type == SAMPLE_U8)
        ((uint8_t *)image->samples)[index] = (uint8_t)sample;
    else
        ((uint16_t *)image->samples)[index] = (uint16_t)sample;
}

static void decode_pixel(const Decoding *pass, size_t pixel) {
    const SampleCoding *coding = pass->coding;
    const Image *coded = pass->coded, *plain = pass->plain;
    size_t first = pixel * (size_t)coded->bands;
    if (coding->palette) {
        uint32_t entry = get(coded, first);
        memcpy((uint8_t *)plain->samples + 3 * pixel, coding->palette[entry], 3);
        if (entry == coded->nodata)
            plain->alpha[pixel] = 0;
    } else if (coding->is_inks) {
        uint32_t top = coding_top(coding), light = top - get(coded, first + INK_COUNT - 1);
        for (size_t band = 0; band < 3; band++)
            put(plain, 3 * pixel + band, (top - get(coded, first + band)) * light / top);
    } else {
        for (size_t index = first; index < first + (size_t)coded->bands; index++)
            put(plain, index, level_of(coding, get(coded, index)));
    }
}

static void decode_row(void *state, size_t row, int thread) {
    const Decoding *pass = state;
    for (size_t pixel = row * pass->coded->width; pixel < (row + 1) * pass->coded->width; pixel++)
        decode_pixel(pass, pixel);
}

void coding_undo(Context *context, const SampleCoding *coding, Image *image) {
    bool makes_colors = coding->palette || coding->is_inks;
    if (!makes_colors && !changes_levels(coding))
        return;
    Image coded = *image;
    coding_describe(coding, image);
    if (makes_colors)
        image->samples = context_alloc_host(context, image_pixels(image), 3 * sample_size(image->type));
    if (image->has_alpha && !image->alpha)
        image->alpha = context_alloc_host_filled(context, image_pixels(image), 1, UINT8_MAX);
    context_parallel(context, image->height, decode_row, &(Decoding){coding, &coded, image});
    if (makes_colors)
        context_free(context, coded.samples);
}
