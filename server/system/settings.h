// Flags and their environment variables: one table, from which parsing and --help both come.
#pragma once

#include "server/system/text_list.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    COMMAND_SERVE = 1,
    COMMAND_RUN = 2,
    COMMAND_CHECK = 4,
    COMMAND_HEALTH = 8,
    COMMAND_TYPES = 16,
} Command;

// Text points into the arguments or the environment; lists are owned.
typedef struct {
    const char *host;
    int64_t port;
    const char *data;
    const char *database, *blobs; // NULL for those in the data folder
    const char *role;
    const char *device;
    int64_t threads;
    int64_t cpu_jobs; // 0: follows the cores
    TextList api_keys;
    const char *api_key_file;
    bool no_auth;
    TextList cors_origins;
    const char *public_url;
    TextList webhook_origins;
    const char *webhook_secret;
    const char *log_format;
    double retention; // seconds, as are the timeouts
    double job_timeout;
    double drain_timeout;
    double lease;
    int64_t max_queue;
    int64_t max_storage; // bytes; 0: by the disk
    int64_t max_memory;  // bytes

    TextList operands;
    TextList outputs;
    TextList views;
    bool quick;
    bool help;
} Settings;

// Reads defaults, then the environment, then `arguments`. On a mistake, says what it is on standard
// error and returns false. Call settings_free either way.
bool settings_read(Settings *settings, Command command, int count, char **arguments);
void settings_free(Settings *settings);

void settings_print_flags(FILE *file, Command command);
