// Gathers all that is wrong with a request into one problem, in which each fault has its JSON pointer.
#pragma once

#include "api/request/problem.h"

#define FAULTS_MAX_LISTED 100

// It starts zeroed.
typedef struct {
    const char *parent; // the path that the faulty names are under, such as "params"; NULL at the top level
    json_t *errors;
    size_t count; // including those that were too many to list
} Faults;

// `name` is a parameter, or a path within one such as "spawn_points/3". The text continues the sentence
// "params.NAME ...". If a limit was passed, the text should name it.
void faults_add(Faults *faults, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The same for a key just as a user typed it. A slash in it is then only a character, and not a path.
void faults_add_key(Faults *faults, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Whether the parameter `name`, or something within it, has a fault.
bool faults_mention(const Faults *faults, const char *name);

// Returns true if there were no faults. Otherwise it moves them into `problem`, as a 422.
bool faults_finish(Faults *faults, Problem *problem);
