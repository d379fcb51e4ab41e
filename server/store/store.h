// Everything that a server keeps: in its own data folder, or in a cluster's database and blobs.
#pragma once

#include "server/store/changes.h"
#include "server/store/quota.h"
#include "server/system/settings.h"

#include <limits.h>
#include <pthread.h>

// Whether the blob store works. See blob_health.h.
typedef struct {
    atomic_bool is_in_doubt; // a call has failed since the last probe
    atomic_bool is_down;     // the last probe failed
    double next_probe_at, pause;
    pthread_mutex_t mutex; // guards `reason`
    char reason[BLOB_REASON_SIZE];
} BlobHealth;

typedef struct {
    Records *records; // jobs, files, and which blobs they hold
    Blobs *blobs;     // the bytes of uploads and results
    Changes *changes; // the news that a job has changed
    Cache *cache;     // formats that have been written
    Quota *quota;     // the disk space that all of these take

    BlobHealth blob_health;
    pthread_mutex_t sweep_mutex;
    char scratch_folder[PATH_MAX];
} Store;

// Checks --role, --database and --blobs against each other. Says what is wrong on standard error.
bool store_check_settings(const Settings *settings);

typedef struct {
    const Settings *settings;
    bool is_shared; // among several keys
    ChangeListener *listener;
    void *user;
} StoreSetup;

// Logs the cause of a failure. Call store_close either way.
bool store_open(Store *store, const StoreSetup *setup);
void store_close(Store *store);
