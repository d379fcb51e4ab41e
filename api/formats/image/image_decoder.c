#include "api/formats/image/image_decoder.h"

#include <stdarg.h>
#include <stdio.h>

bool decoder_fail(ImageDecoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!decoder->why[0])
        vsnprintf(decoder->why, sizeof decoder->why, format, arguments);
    va_end(arguments);
    return false;
}

bool decoder_check_band(ImageDecoder *decoder, int count) {
    return decoder->file->band <= count || decoder_fail(decoder, "has %d band%s, so there is no band %d",
                                                        count, count == 1 ? "" : "s", decoder->file->band);
}

bool decoder_begin_samples(ImageDecoder *decoder) {
    Image *image = decoder->image;
    image->has_alpha |= decoder->has_alpha_band;
    if (image_pixels(image) == 0 || image->bands < 1)
        return decoder_fail(decoder, "is an image with no pixels");
    if (image->bands > IMAGE_MAX_BANDS)
        return decoder_fail(decoder, "has %d bands, and the limit is %d; pick one with \"band\"",
                            image->bands, IMAGE_MAX_BANDS);
    if (!decoder->has_picked_band && !decoder_check_band(decoder, image->bands + decoder->has_alpha_band))
        return false;
    if (!decoder->context)
        return false;
    if (decoder->file->window.width > 0) {
        image->width = decoder->file->window.width;
        image->height = decoder->file->window.height;
    }
    decoder->is_too_large = image_pixels(image) > decoder_max_pixels(decoder->file);
    if (decoder->is_too_large)
        return decoder_fail(decoder, IMAGE_TOO_LARGE, image->width, image->height,
                            decoder_max_pixels(decoder->file) / 1000000);
    image->samples = context_alloc_host(decoder->context, image_pixels(image), decoder_pixel_size(decoder));
    return image->samples != NULL;
}
