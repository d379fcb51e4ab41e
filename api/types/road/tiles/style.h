// A MapLibre style that draws the vector tiles as the street map's pictures look.
#pragma once

#include "api/types/format.h"

void city_write_style(const WriteCall *call);
