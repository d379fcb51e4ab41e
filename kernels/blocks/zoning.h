// Gives each block its use.
//
// The ground inside a block says whether it is town, fields or woods. In a town, commerce and industry each
// have a score that changes smoothly over the map, so neighbours agree and districts form. Only parks and
// civic blocks, which stand alone in real towns too, are picked by chance.
#pragma once

#include "kernels/blocks/land_use.h"
#include "kernels/blocks/setting.h"
#include "kernels/road/faces.h"
#include "kernels/road/ground.h"

typedef struct {
    Graph graph;
    Faces faces;
    Ground ground;
    SettingGrid settings;
    uint64_t seed;
    float street_length;
    uint32_t *greatest_classes; // of the roads beside each block; zeros at first
    uint8_t *uses;
} ZoningArgs;

KERNEL_DECLARE(zoning_find_main_roads, ZoningArgs); // for each half-edge
KERNEL_DECLARE(zoning_choose_uses, ZoningArgs);     // for each block
