// Turns the value of a parameter that takes a file into an Input, however the user gave it.
#pragma once

#include "api/formats/arrays/safetensors.h"
#include "api/io/mapping.h"
#include "api/request/params.h"

#define INPUT_MAX_FILE ((int64_t)4 << 30)
#define INPUT_WHY_SIZE 400

typedef enum {
    REFERENCE_FILE,
    REFERENCE_JOB,
    REFERENCE_PATH,
    REFERENCE_KINDS,
} ReferenceKind;

// Finds the file that a reference names: in the server's store, or for `sprawl run` in the file system.
typedef struct InputSource {
    // Returns a descriptor, which the caller closes. On failure it returns -1, and `why` continues the
    // sentence "params.NAME ...".
    int (*open)(struct InputSource *source, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]);
} InputSource;

// A source that opens only {"path": ...}. A relative path starts at `folder`.
typedef struct {
    InputSource base;
    const char *folder;
} PathSource;

PathSource path_source(const char *folder);

// The memory behind an open Input.
typedef struct InputBacking {
    Mapping mapping;
    uint8_t *decoded; // the bytes of a data: URL
    Result *result;
    ResultLabel label;
    Input *items; // of a list, each with its backing
    struct InputBacking *item_backings;
    size_t count;
} InputBacking;

// Fills in `input` from its `value`, or adds a fault. It returns false only if the value is a reference and
// `source` is NULL, which leaves the input as INPUT_NONE.
bool input_open(const Param *param, Input *input, InputBacking *backing, InputSource *source, Faults *faults);
void input_close(InputBacking *backing);

size_t input_mapped_bytes(const InputBacking *backing);

// The path of a list's item within the parameters, as faults take it.
typedef struct {
    char text[64];
} InputName;

InputName input_item_name(const char *list, size_t index);

// Stores bytes as a file. Returns its id, or NULL if it cannot.
typedef const char *InputKeeper(void *keeper, const void *bytes, size_t size);

// If the input came as a data: URL or as bulky inline JSON, this stores it through `keep` and replaces its
// `value` with a reference to the new file. Returns false if it could not be stored.
bool input_keep(const Param *param, Input *input, const InputBacking *backing, InputKeeper *keep,
                void *keeper);
