// Names the formats that people upload and that no reader of ours takes, so that a refusal can say what to
// convert the file to.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Looks only at the file's start. Returns a text that continues the sentence "params.NAME ...", or NULL for
// any other file. JSON is known by its words, so ask about JSON only once its reader has refused it.
const char *foreign_format(const uint8_t *bytes, size_t size);
