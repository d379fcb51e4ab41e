// The data folder: made if need be, and locked against a second server.
#pragma once

#include <stdbool.h>

// Returns a descriptor that holds the lock until the process ends, or -1 after logging why.
int data_folder_lock(const char *path);

// The lock file holds the process id while a server runs and is emptied by a clean exit, which works
// even when the disk is full or the database is down.
bool data_folder_was_left_cleanly(int lock);
void data_folder_mark_in_use(int lock);
void data_folder_mark_clean(int lock);

// Makes `path` an empty folder. Sets errno on failure.
bool folder_reset(const char *path);
