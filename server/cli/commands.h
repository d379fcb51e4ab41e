// The program's commands. Each returns its exit status.
#pragma once

#include "api/request/request.h"
#include "server/system/settings.h"

enum {
    EXIT_FAILED = 1, // the job, the check or the server
    EXIT_USAGE = 2,  // a bad call or request
};

int command_serve(const Settings *settings);
int command_run(const Settings *settings);
int command_check(const Settings *settings);
int command_health(const Settings *settings);
int command_types(const Settings *settings);

// Finds the GPU unless `device` is DEVICE_CPU. False if it is DEVICE_GPU and there is none to use.
bool hardware_open(Hardware *hardware, Device device, const Settings *settings);
