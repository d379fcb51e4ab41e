#include "server/system/clock.h"

#include <stdio.h>
#include <time.h>

int64_t clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * MICROSECONDS + now.tv_nsec / 1000;
}

static struct timespec to_timespec(double seconds) {
    time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
}

void clock_sleep(double seconds) {
    struct timespec span = to_timespec(seconds);
    nanosleep(&span, NULL);
}

void clock_format(int64_t time, char text[TIMESTAMP_SIZE]) {
    time_t seconds = (time_t)(time / MICROSECONDS);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    size_t length = strftime(text, TIMESTAMP_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(text + length, TIMESTAMP_SIZE - length, ".%03dZ", (int)(time % MICROSECONDS / 1000));
}

json_t *clock_json(int64_t time) {
    if (time == 0)
        return json_null();
    char text[TIMESTAMP_SIZE];
    clock_format(time, text);
    return json_string_nocheck(text);
}

void clock_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds) {
    struct timespec until = to_timespec(clock_steady() + seconds);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}
