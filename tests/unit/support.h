// For tests of job types: runs requests given as JSON text, by the path that `sprawl run` takes.
// A request may name files with {"path": ...}, and a stored result by the path of its safetensors.
#pragma once

// cmocka.h needs these four first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/request/run.h"

typedef struct {
    Request request;
    Run run;              // its `loading` and `computing` contexts hold the warnings
    const Result *result; // these three are NULL unless the job succeeded
    const char *digest;
    json_t *summary;
    Problem problem; // why the request was refused or the job failed, or why the last format did
    bool refused;    // before it ran
} TestJob;

// Runs the request that `format` makes, as printf would, on the CPU. The test fails unless it succeeds.
TestJob *test_run(int threads, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The same for a request that may be refused or fail.
TestJob *test_try(int threads, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Demands this digest of the request on several thread counts, and on the GPU if the machine has one.
void test_digest_is(const char *digest, const char *format, ...) __attribute__((format(printf, 2, 3)));

void test_job_free(TestJob *job);

bool test_warned(const TestJob *job, const char *code);

// A format's bytes, which the caller frees; `query` is like "width=64", or NULL. The test fails unless
// the format is written.
SinkMemory test_write(TestJob *job, const char *format, const char *query);

// The same, but on failure `bytes` is NULL and the job's `problem` says why.
SinkMemory test_try_write(TestJob *job, const char *format, const char *query);

// Demands the same bytes of the CPU, of the stand-in card of two_memories.h with more threads, and of the GPU
// if the machine has one.
void test_format_is_same_everywhere(TestJob *job, const char *format, const char *query);

// Demands that a format is written within the memory that it asks for.
void test_format_memory_suffices(TestJob *job, const char *format, const char *query);

// The scene that a mesh format would write, in the arena of a context on the CPU.
Scene test_scene(Context *context, TestJob *job, const char *format, const char *query);

// A path that reads as these bytes, good until sixteen more have been made.
const char *test_file(const void *bytes, size_t size);

// The path of ../shared/`name` (or under $SPRAWL_SHARED), good until sixteen more have been made.
// Skips the test if there is no such file.
const char *test_shared(const char *name);
