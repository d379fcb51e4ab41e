// Writes a drawing as SVG: a group for each layer, in pixels, to a hundredth.
#pragma once

#include "api/sink.h"
#include "engine/drawing.h"

void svg_write_drawing(Sink *sink, const Drawing *drawing);
