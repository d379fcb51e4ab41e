#pragma once

#include "api/types/format.h"

extern const Format collider_formats[];
