// What users are told when the store fails them. Each function returns false.
#pragma once

#include "api/request/problem.h"
#include "server/store/records/records.h"

// The 503 or 507 for a database that has failed.
bool store_problem(Problem *problem, StoreStatus status);

bool disk_full_problem(Problem *problem);
