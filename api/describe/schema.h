// JSON Schema from a table of parameters. Beyond the standard's keywords it has "x-unit", "x-group" (the
// heading that a form folds the parameter under), "x-kind" (for color, set and input) and "x-choices".
#pragma once

#include "api/request/params.h"

// With `nullable`, the schema also allows null, which stands for the default.
json_t *param_schema(const Param *param, bool nullable);
json_t *params_schema(const Param *table);
