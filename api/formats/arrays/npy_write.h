// Writes an array in NumPy's format, version 1.0.
#pragma once

#include "api/io/sink.h"
#include "engine/result.h"

void npy_write_array(Sink *sink, const Array *array);
