// A sheet as a picture, in the street map's style.
#pragma once

#include "engine/image/picture.h"
#include "engine/road/sheet/sheet.h"

// It is transparent where there is no world. The context is on the CPU.
Picture city_sheet_paint(Context *context, const CitySheet *sheet);
