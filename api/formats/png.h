// Writes a picture as PNG.
#pragma once

#include "api/sink.h"
#include "engine/picture.h"

// An opaque picture is stored without its alpha.
void png_write_picture(Sink *sink, const Picture *picture);
