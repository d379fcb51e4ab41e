#include "api/formats/image/image_advice.h"

#define GRADED_SHARE 0.2 // more than the soft edge of a mask has

bool image_has_graded_alpha(const Image *image) {
    size_t graded = 0, count = image_glance_count(image);
    for (size_t i = 0; image->alpha && i < count; i++) {
        uint8_t alpha = image->alpha[image_glance_pixel(image, i)];
        graded += alpha > 0 && alpha < UINT8_MAX;
    }
    return (double)graded > GRADED_SHARE * (double)count;
}

void image_warn_of_alpha(Context *context, const char *name, const char *remedy) {
    context_warn_each(context, "band_as_alpha",
                      "%s has a band of many values that its file calls alpha, and that was taken for "
                      "transparency; %s",
                      name, remedy);
}

void image_warn_of_pages(Context *context, const Image *image, const char *name, const char *remedy) {
    if (image->notes.pages_left_out > 0)
        context_warn_each(context, "pages_left_out", "%s has %d pages, and only the first was read; %s", name,
                          image->notes.pages_left_out + 1, remedy);
}
