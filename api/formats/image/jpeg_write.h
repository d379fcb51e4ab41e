// Writes a picture as a JPEG, without its alpha. It is for textures, where size counts for more than
// exactness.
#pragma once

#include "api/io/sink.h"
#include "engine/image/picture.h"

void jpeg_write_picture(Sink *sink, const Picture *picture);
