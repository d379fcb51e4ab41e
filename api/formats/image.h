// Reads PNG, JPEG and TIFF, told apart by their content.
#pragma once

#include "api/params.h"
#include "engine/image.h"

// Whether the bytes begin as one of the three does.
bool image_has_signature(const uint8_t *bytes, size_t size);

// Reads the header alone, and checks the limits. On failure adds a fault to the parameter `name`.
bool image_read_header(const uint8_t *bytes, size_t size, Image *image, const char *name, Faults *faults);

// Reads it all into the arena of a CPU context. A failure's message names the parameter.
bool image_read(Context *context, const uint8_t *bytes, size_t size, Image *image, const char *name);

// The memory that image_read needs at most, from the header.
size_t image_read_memory(const Image *image);
