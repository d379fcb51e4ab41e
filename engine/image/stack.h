// Puts the bands of several images of one size together, as one image.
//
// If they agree on their no-data value, the stack has it too. Otherwise a pixel has no data where any of them
// has none. Where any of them is transparent, so is the stack.
#pragma once

#include "engine/image/image.h"

// Adds an image's header to that of the stack, which starts zeroed.
void stack_describe(Image *stack, const Image *image);

size_t stack_memory(const Image *stack);

// Allocates the samples of a stack that has been described.
void stack_open(Context *context, Image *stack);

// Copies an image's bands in, from `first_band` on.
void stack_add(Context *context, const Image *stack, int first_band, const Image *image);
