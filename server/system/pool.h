// A pool of threads that take tasks in order. Threads start when needed, up to a limit.
#pragma once

typedef struct Pool Pool;
typedef void PoolTask(void *argument);

Pool *pool_create(const char *name, int max_threads);
// Runs the tasks that are left, then frees the pool.
void pool_destroy(Pool *pool);

void pool_add(Pool *pool, PoolTask *task, void *argument);
// Blocks until at most `count` tasks are waiting or running.
void pool_wait(Pool *pool, int count);
