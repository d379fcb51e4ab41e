// Which of OpenStreetMap's features a map takes when no layer is named.
#pragma once

#include "api/formats/vector/shapes.h"
#include "engine/road/params.h"

// The keys that the rules look at, for a list of strings.
#define SHAPE_TAG_KEYS "natural", "waterway", "landuse", "leisure", "aeroway", "building", "tunnel"

bool shape_tags_have_rule(MapKind kind);
bool shape_tags_take(MapKind kind, ShapeProperties tags);
bool shape_tags_are_coast(ShapeProperties tags);
