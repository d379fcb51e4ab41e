#include "server/system/pool.h"

#include "api/io/allocate.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct PoolEntry {
    STAILQ_ENTRY(PoolEntry) link;
    PoolTask *task;
    void *argument;
} PoolEntry;

struct Pool {
    const char *name;
    pthread_mutex_t mutex;
    pthread_cond_t added;
    pthread_cond_t finished;
    STAILQ_HEAD(, PoolEntry) entries;
    int unfinished; // tasks waiting or running
    bool closing;
    int max_threads;
    int thread_count;
    pthread_t threads[];
};

static void *take_tasks(void *argument) {
    Pool *pool = argument;
    pthread_setname_np(pthread_self(), pool->name);
    pthread_mutex_lock(&pool->mutex);
    while (!pool->closing) {
        PoolEntry *entry = STAILQ_FIRST(&pool->entries);
        if (!entry) {
            pthread_cond_wait(&pool->added, &pool->mutex);
            continue;
        }
        STAILQ_REMOVE_HEAD(&pool->entries, link);
        pthread_mutex_unlock(&pool->mutex);
        entry->task(entry->argument);
        free(entry);
        pthread_mutex_lock(&pool->mutex);
        pool->unfinished--;
        pthread_cond_broadcast(&pool->finished);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

// A thread that cannot start is tried again with the next task.
static void add_thread(Pool *pool) {
    if (pthread_create(&pool->threads[pool->thread_count], NULL, take_tasks, pool) == 0)
        pool->thread_count++;
}

Pool *pool_create(const char *name, int max_threads) {
    Pool *pool = allocate(sizeof *pool + (size_t)max_threads * sizeof(pthread_t));
    pool->name = name;
    pool->max_threads = max_threads;
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->added, NULL);
    pthread_cond_init(&pool->finished, NULL);
    STAILQ_INIT(&pool->entries);
    add_thread(pool);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    pool_wait(pool, 0);
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->added);
    pthread_mutex_unlock(&pool->mutex);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    free(pool);
}

void pool_add(Pool *pool, PoolTask *task, void *argument) {
    PoolEntry *entry = allocate(sizeof *entry);
    entry->task = task;
    entry->argument = argument;
    pthread_mutex_lock(&pool->mutex);
    STAILQ_INSERT_TAIL(&pool->entries, entry, link);
    pool->unfinished++;
    if (pool->unfinished > pool->thread_count && pool->thread_count < pool->max_threads)
        add_thread(pool);
    pthread_cond_signal(&pool->added);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_wait(Pool *pool, int count) {
    pthread_mutex_lock(&pool->mutex);
    while (pool->unfinished > count)
        pthread_cond_wait(&pool->finished, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}
