#include "server/cli/commands.h"

bool hardware_open(Hardware *hardware, Device device, const Settings *settings) {
    *hardware = (Hardware){
        .why_no_gpu = "--device is cpu",
        .always_gpu = device == DEVICE_GPU,
        .threads = (int)settings->threads,
        .memory = (size_t)settings->max_memory,
    };
    if (device != DEVICE_CPU)
        hardware->gpu = backend_gpu(&hardware->why_no_gpu);
    if (hardware->gpu || device != DEVICE_GPU)
        return true;
    fprintf(stderr, "sprawl: there is no GPU to use: %s\n", hardware->why_no_gpu);
    return false;
}
