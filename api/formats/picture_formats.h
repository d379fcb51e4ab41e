// The lists of picture formats. To add one, define NAME_write_picture or NAME_write_drawing in NAME_write.c
// and add a line here. Every job type that offers a picture or a drawing then has it.
#pragma once

#include "api/io/sink.h"
#include "engine/draw/drawing.h"
#include "engine/image/picture.h"

// A line gives the name, the media type, and whether the format is text.
#define EACH_RASTER_FORMAT(X, ...) X(png, "image/png", false, __VA_ARGS__)
#define EACH_VECTOR_FORMAT(X, ...) X(svg, "image/svg+xml", true, __VA_ARGS__)

// The most that the writer of any raster format takes from the arena.
#define RASTER_WRITE_MEMORY ((size_t)24 << 20)

// A writer records a failure on the sink's context.
typedef void RasterWriter(Sink *sink, const Picture *picture);
typedef void VectorWriter(Sink *sink, const Drawing *drawing);

#define DECLARE_RASTER_WRITER(name, ...) RasterWriter name##_write_picture;
#define DECLARE_VECTOR_WRITER(name, ...) VectorWriter name##_write_drawing;
EACH_RASTER_FORMAT(DECLARE_RASTER_WRITER, )
EACH_VECTOR_FORMAT(DECLARE_VECTOR_WRITER, )
