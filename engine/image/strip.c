#include "engine/image/strip.h"

#include "kernels/math/math.h"

bool strip_cover(Context *context, const Image *image, const StripReader *reader, uint32_t top,
                 uint32_t bottom, Strip *strip) {
    if (image->samples) {
        *strip = (Strip){*image};
    } else if (context_ok(context) && (top < strip->top || bottom > strip->top + strip->rows.height)) {
        strip_close(context, image, strip);
        strip->top = top;
        uint32_t count = MIN(MAX(bottom - top, reader->least_rows), image->height - top);
        reader->read(context, reader->source, top, count, &strip->rows);
    }
    return context_ok(context);
}

bool strip_next(Context *context, const Image *image, const StripReader *reader, Strip *strip) {
    uint32_t top = strip->top + strip->rows.height;
    if (top < image->height && strip_cover(context, image, reader, top, top + 1, strip))
        return true;
    strip_close(context, image, strip);
    return false;
}

void strip_close(Context *context, const Image *image, Strip *strip) {
    if (!image->samples) {
        context_free(context, strip->rows.samples);
        context_free(context, strip->rows.alpha);
    }
    *strip = (Strip){0};
}
