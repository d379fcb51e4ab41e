// The graded ground and its masks, as rasters over the whole world. The city that these functions take is in
// host memory.
#pragma once

#include "engine/image/picture.h"
#include "engine/road/city.h"
#include "kernels/street_model/samples.h"

typedef struct {
    Channel channel;
    int width, height;
    bool is_float; // for heights; otherwise they are 16 bits over the city's height range
} ChannelView;

Picture street_channel(Context *context, const City *city, const ChannelView *view);

// What it takes from the arena at most, and roughly from one core.
size_t street_channel_memory(const City *city, const ChannelView *view);
double street_channel_cpu_ms(const City *city, const ChannelView *view);
