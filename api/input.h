// Turns the value of a parameter that takes a file into an Input, however the user gave it.
#pragma once

#include "api/formats/safetensors.h"
#include "api/mapping.h"
#include "api/params.h"

#define INPUT_MAX_FILE ((int64_t)4 << 30)
#define INPUT_WHY_SIZE 400

typedef enum {
    REFERENCE_FILE,
    REFERENCE_JOB,
    REFERENCE_PATH,
    REFERENCE_KINDS,
} ReferenceKind;

// Whoever can find what a reference names: the server's store, or the file system for `sprawl run`.
typedef struct InputSource {
    // Returns a descriptor for the caller to close; or -1, with the rest of the sentence
    // "params.NAME ..." in `why`.
    int (*open)(struct InputSource *source, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]);
} InputSource;

// Knows only {"path": ...}, relative to `folder`.
typedef struct {
    InputSource base;
    const char *folder;
} PathSource;

PathSource path_source(const char *folder);

// The memory behind an open Input.
typedef struct {
    Mapping mapping;
    uint8_t *decoded; // of a data: URL
    Result *result;
    ResultLabel label;
} InputBacking;

// Fills in `input` from its `value`. With no `source` a reference is left as INPUT_NONE, and the
// function returns false.
bool input_open(const Param *param, Input *input, InputBacking *backing, InputSource *source, Faults *faults);
void input_close(InputBacking *backing);

// Stores bytes as a file. Returns its id, or NULL if it cannot.
typedef const char *InputKeeper(void *keeper, const void *bytes, size_t size);

// If the input came as a data: URL or as bulky inline JSON, has it kept and makes its `value` a reference.
bool input_keep(const Param *param, Input *input, const InputBacking *backing, InputKeeper *keep,
                void *keeper);
