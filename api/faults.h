// Gathers the faults of a request into one problem. Job types see only faults_add, in params.h.
#pragma once

#include "api/params.h"
#include "api/problem.h"

#define FAULTS_MAX_LISTED 100

struct Faults {
    const char *parent; // the key that the names given are under, such as "params"; NULL at the top
    json_t *errors;
    size_t count; // also of those too many to list
};

// For a key as a user typed it, which unlike a path may hold any character.
void faults_add_key(Faults *faults, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Whether the parameter `name`, or something within it, has a fault.
bool faults_mention(const Faults *faults, const char *name);

// Returns true if there were none; else makes them a 422.
bool faults_finish(Faults *faults, Problem *problem);
