#include "api/request/params.h"

#include <string.h>

const Param *params_find(const Param *table, const char *name) {
    FOR_EACH_PARAM (param, table)
        if (strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

void params_free(const Param *table, void *fields) {
    FOR_EACH_PARAM (param, fields ? table : NULL) {
        if (param->kind == PARAM_INPUT)
            json_decref((json_t *)((Input *)param_field(param, fields))->value);
        else if (param->kind == PARAM_JSON)
            json_decref(*(json_t **)param_field(param, fields));
    }
}
