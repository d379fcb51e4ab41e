// The memory that jobs, large parses and writers share. Each reserves what it may need before it starts,
// waiting its turn if need be, so that the process stays under --max-memory and nothing is killed for it.
#pragma once

#include "kernels/context.h"

typedef struct Budget Budget;

Budget *budget_create(size_t total);
void budget_destroy(Budget *budget);

// Blocks until `bytes`, at most the total, are free. Gives up if `context` is canceled or out of time.
bool budget_take(Budget *budget, size_t bytes, Context *context);
bool budget_try(Budget *budget, size_t bytes);
void budget_give(Budget *budget, size_t bytes);

// Makes every wait, now and later, give up.
void budget_close(Budget *budget);

size_t budget_total(const Budget *budget);
size_t budget_taken(Budget *budget);
