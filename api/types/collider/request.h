// A collider's parameters, and the way from them to its mesh.
#pragma once

#include "api/types/job_type.h"
#include "engine/collider/collider.h"

typedef struct {
    Input mesh;
    int64_t max_parts, max_vertices;
    double tolerance;
} ColliderParams;

extern const Param collider_params[];

void collider_settle(void *fields, Faults *faults);
Estimate collider_estimate(const void *fields);
const void *collider_load(Context *context, const void *fields);
void collider_run(Context *context, const void *fields, const void *loaded, Result *result);
