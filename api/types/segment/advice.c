#include "api/types/segment/advice.h"

#include "api/formats/gdal/projection.h"
#include "kernels/math/math.h"

#define WILD_SHARE 0.01    // of the pixels, at either end
#define SQUEEZED_SHARE 0.1 // of the range

// A file may mark gaps with a value that it does not declare. If the range is the data's own, that value is
// one of its ends, so pixels there are left out.
static bool is_at_an_end(const Tones *tones, double low, double high) {
    return tones->image.is_data && tones->image.type > SAMPLE_I8 &&
           (high == tones->range[0] || low == tones->range[1]);
}

void segment_advise_on_range(Context *context, const Tones *tones) {
    double lows[IMAGE_GLANCE], highs[IMAGE_GLANCE];
    size_t count = 0;
    for (size_t i = 0; i < tones->glance_count; i++) {
        lows[count] = tones->glance[i][0];
        highs[count] = tones->glance[i][1];
        count += !is_at_an_end(tones, lows[count], highs[count]);
    }
    if (count == 0)
        return;
    double low = image_quantile(lows, count, WILD_SHARE), high = image_quantile(highs, count, 1 - WILD_SHARE);
    if (low < high && high / 2 - low / 2 < SQUEEZED_SHARE * (tones->range[1] / 2 - tones->range[0] / 2))
        context_warn(context, "range_squeezed",
                     "costs run from %.6g to %.6g, but nearly all samples lie close together, so much will "
                     "merge; give value_range [%.6g, %.6g], or nodata if a value marks gaps",
                     tones->range[0], tones->range[1], low, high);
}

void segment_advise_on_place(Context *context, const Image *image) {
    Projection *projection = projection_of_middle(&image->georeference, image->width, image->height);
    if (image->georeference.has_transform && !projection)
        context_warn(context, "not_on_earth",
                     "the image names no coordinate system that can be placed on Earth, so GeoJSON will be "
                     "in pixels; the TIFF of labels still lies on the image");
    else if (image->notes.has_control_points)
        context_warn(
            context, "not_on_earth",
            "the image is placed by control points, which are not read, so GeoJSON will be in pixels; "
            "warp it to a grid first");
    projection_close(projection);
}
