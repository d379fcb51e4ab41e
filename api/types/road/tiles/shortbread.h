// A sheet as a vector tile, in the layers of Shortbread 1.0 and three of our own.
#pragma once

#include "api/io/sink.h"
#include "engine/road/sheet/sheet.h"

#include <jansson.h>

// It takes memory from the sink's context, and writes nothing if the tile is empty.
void shortbread_write(Sink *sink, const CityAtlas *atlas, const EarthWorld *world, TileAddress address);

// The layers and their fields, as TileJSON's `vector_layers`.
json_t *shortbread_layers(void);
