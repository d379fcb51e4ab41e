// Writes a picture as PNG.
#pragma once

#include "api/sink.h"
#include "engine/picture.h"

#define PNG_WRITE_MEMORY ((size_t)20 << 20) // that it takes from the arena at most

// An opaque picture is stored without its alpha.
void png_write_picture(Sink *sink, const Picture *picture);
