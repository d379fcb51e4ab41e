#include "engine/image.h"

#include <float.h>
#include <math.h>

bool image_is_void(const Image *image, size_t pixel, double nodata) {
    if (image->alpha && image->alpha[pixel] == 0)
        return true;
    if (image->type == SAMPLE_F32 && isfinite(nodata)) // the value was written in decimal, for a float
        nodata = fabs(nodata) < FLT_MAX ? (float)nodata : copysign(FLT_MAX, nodata);
    bool all_nodata = true;
    for (int band = 0; band < image->bands; band++) {
        double sample = image_sample(image, pixel, band);
        if (!isfinite(sample))
            return true;
        all_nodata &= sample == nodata;
    }
    return all_nodata;
}
