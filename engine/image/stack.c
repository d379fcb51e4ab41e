#include "engine/image/stack.h"

#include "kernels/math/math.h"

#define CHUNK 4096 // pixels that a thread takes at a time

// Bytes fit in any wider type, and 16 bits in a float.
static SampleType type_for_both(SampleType one, SampleType other) {
    SampleType narrow = MIN(one, other), wide = MAX(one, other);
    if (narrow == wide || (narrow == SAMPLE_U8 && wide == SAMPLE_U16))
        return wide;
    return narrow <= SAMPLE_I16 && (wide <= SAMPLE_I16 || wide == SAMPLE_F32) ? SAMPLE_F32 : SAMPLE_F64;
}

static bool has_same_nodata(const Image *one, const Image *other) {
    return one->nodata == other->nodata || (isnan(one->nodata) && isnan(other->nodata));
}

void stack_describe(Image *stack, const Image *image) {
    if (stack->bands == 0) {
        *stack = *image;
        return;
    }
    stack->bands += image->bands;
    stack->type = type_for_both(stack->type, image->type);
    stack->is_data |= image->is_data;
    stack->has_alpha |= image->has_alpha || !has_same_nodata(stack, image);
    stack->nodata = has_same_nodata(stack, image) ? stack->nodata : NAN;
    if (!georeference_is_on_earth(&stack->georeference) && image->georeference.has_transform)
        stack->georeference = image->georeference;
}

size_t stack_memory(const Image *stack) {
    return image_pixels(stack) * (sample_size(stack->type) * (size_t)stack->bands + stack->has_alpha);
}

void stack_open(Context *context, Image *stack) {
    size_t pixels = image_pixels(stack);
    stack->samples = context_alloc_host(context, pixels, sample_size(stack->type) * (size_t)stack->bands);
    stack->alpha = stack->has_alpha ? context_alloc_host_filled(context, pixels, 1, UINT8_MAX) : NULL;
}

typedef struct {
    const Image *stack, *image;
    size_t first_band;
} StackPass;

static void copy_sample(const Image *stack, size_t to, const Image *image, size_t from) {
    size_t size = sample_size(stack->type);
    if (stack->type == image->type && size == sizeof(uint16_t)) // as satellites' bands are; it needs no call
        ((uint16_t *)stack->samples)[to] = ((const uint16_t *)image->samples)[from];
    else if (stack->type == image->type)
        memcpy((char *)stack->samples + to * size, (const char *)image->samples + from * size, size);
    else if (stack->type == SAMPLE_U16)
        ((uint16_t *)stack->samples)[to] = ((const uint8_t *)image->samples)[from];
    else if (stack->type == SAMPLE_F32)
        ((float *)stack->samples)[to] = (float)sample_at(image->samples, image->type, from);
    else
        ((double *)stack->samples)[to] = sample_at(image->samples, image->type, from);
}

static void add_chunk(void *state, size_t chunk, int thread) {
    const StackPass *pass = state;
    const Image *stack = pass->stack, *image = pass->image;
    size_t bands = (size_t)image->bands, first = chunk * CHUNK,
           count = MIN(CHUNK, image_pixels(stack) - first);
    for (size_t pixel = first; pixel < first + count; pixel++)
        for (size_t band = 0; band < bands; band++)
            copy_sample(stack, pixel * (size_t)stack->bands + pass->first_band + band, image,
                        pixel * bands + band);
    uint8_t is_void[CHUNK];
    if (stack->alpha &&
        image_find_voids(image, isnan(stack->nodata) ? image->nodata : NAN, first, count, is_void))
        for (size_t i = 0; i < count; i++)
            stack->alpha[first + i] *= !is_void[i];
}

void stack_add(Context *context, const Image *stack, int first_band, const Image *image) {
    context_parallel(context, (image_pixels(stack) + CHUNK - 1) / CHUNK, add_chunk,
                     &(StackPass){stack, image, (size_t)first_band});
}
