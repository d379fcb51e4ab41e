#include "engine/image/image.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A no-data value this large is near the end of the floats, and people write it with only six digits.
#define HUGE_NODATA 1e30
#define HUGE_NODATA_TOLERANCE 1e-5

// With the type a constant, the compiler makes a plain loop of each of these.
#define FOR_SAMPLE_TYPE(type, work, ...)                                                                     \
    ((type) == SAMPLE_U8    ? work(SAMPLE_U8, __VA_ARGS__)                                                   \
     : (type) == SAMPLE_U16 ? work(SAMPLE_U16, __VA_ARGS__)                                                  \
     : (type) == SAMPLE_I16 ? work(SAMPLE_I16, __VA_ARGS__)                                                  \
     : (type) == SAMPLE_F32 ? work(SAMPLE_F32, __VA_ARGS__)                                                  \
                            : work(type, __VA_ARGS__))
#define FOR_ONE_TYPE static inline __attribute__((always_inline))

FOR_ONE_TYPE void get_samples(SampleType type, const void *from, size_t first, size_t count,
                              double *samples) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        samples[i] = sample_at(from, type, first + i);
}

void image_get_samples(const Image *image, size_t first, size_t count, double *samples) {
    FOR_SAMPLE_TYPE(image->type, get_samples, image->samples, first, count, samples);
}

static double tolerance_of(double nodata) {
    return isfinite(nodata) && fabs(nodata) > HUGE_NODATA ? fabs(nodata) * HUGE_NODATA_TOLERANCE : 0;
}

FOR_ONE_TYPE void mark_samples(SampleType type, const Image *image, double nodata, size_t first, size_t count,
                               uint8_t *is_void) {
    double tolerance = tolerance_of(nodata);
    const void *samples = image->samples;
    size_t bands = (size_t)image->bands;
    for (size_t i = 0; i < count; i++) {
        bool is_nodata = true, is_finite = true;
        for (size_t index = (first + i) * bands; index < (first + i + 1) * bands; index++) {
            double sample = sample_at(samples, type, index);
            is_nodata &= fabs(sample - nodata) <= tolerance;
            is_finite &= type < SAMPLE_F32 || isfinite(sample);
        }
        is_void[i] = is_nodata || !is_finite;
    }
}

// Most runs of pixels have no sample that is even near the no-data value, which floats can tell quickly.
FOR_ONE_TYPE bool has_suspects(SampleType type, const void *samples, double nodata, size_t first,
                               size_t end) {
    if (type < SAMPLE_F32 && isnan(nodata))
        return false;
    if (type == SAMPLE_F64 || fabs(nodata) > FLT_MAX)
        return true;
    float mark = (float)nodata, tolerance = (float)(2 * tolerance_of(nodata));
    int suspects = 0;
#pragma omp simd reduction(| : suspects)
    for (size_t i = first; i < end; i++) {
        float sample = (float)sample_at(samples, type, i);
        suspects |= (fabsf(sample - mark) <= tolerance) | !(fabsf(sample) <= FLT_MAX);
    }
    return suspects;
}

bool image_find_voids(const Image *image, double nodata, size_t first, size_t count, uint8_t *is_void) {
    if (image->type == SAMPLE_F32 && isfinite(nodata)) // the value was written in decimal, for a float
        nodata = fabs(nodata) < FLT_MAX ? (float)nodata : copysign(FLT_MAX, nodata);
    size_t bands = (size_t)image->bands;
    if (FOR_SAMPLE_TYPE(image->type, has_suspects, image->samples, nodata, first * bands,
                        (first + count) * bands))
        FOR_SAMPLE_TYPE(image->type, mark_samples, image, nodata, first, count, is_void);
    else
        memset(is_void, false, count);
    for (size_t i = 0; image->alpha && i < count; i++)
        is_void[i] |= image->alpha[first + i] == 0;
    return memchr(is_void, true, count) != NULL;
}

// Steps of the golden ratio fall in with no pattern of rows or columns.
size_t image_glance_pixel(const Image *image, size_t index) {
    const uint32_t golden_step = 0x9e3779b9;
    uint64_t fraction = (uint32_t)(index * golden_step);
    return image_pixels(image) <= IMAGE_GLANCE ? index : (size_t)(fraction * image_pixels(image) >> 32);
}

static int compare_values(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

double image_quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)(share * (double)(count - 1) + 0.5)];
}
