// Time. Stored times are microseconds since 1970 (UTC); deadlines go by clock_ms.
#pragma once

#include "kernels/runtime/context.h"

#include <jansson.h>
#include <pthread.h>
#include <stdint.h>

#define MICROSECONDS 1000000
#define TIMESTAMP_SIZE 32
#define CANCEL_CHECK_SECONDS 0.02 // a cancel signals no condition, so waits look for one this often

int64_t clock_now(void);

// clock_ms in seconds.
static inline double clock_steady(void) {
    return clock_ms() / 1000;
}

void clock_sleep(double seconds);

// "2026-01-02T03:04:05.678Z"
void clock_format(int64_t time, char text[TIMESTAMP_SIZE]);
// The same as a JSON string, or null for 0.
json_t *clock_json(int64_t time);

// Waits on `condition` until it is signalled or `seconds` have passed.
void clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds);
