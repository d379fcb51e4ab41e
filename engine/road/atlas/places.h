// A city's places by where they are, and by the scale from which a map has room for their names.
#pragma once

#include "engine/road/atlas/box_tree.h"
#include "engine/road/city.h"

// The context is on the CPU.
BoxTree place_tree_build(Context *context, const City *city);

size_t place_tree_memory(const City *city);
