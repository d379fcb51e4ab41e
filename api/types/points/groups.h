// Writes the keys of a result whose points were grouped.
#pragma once

#include "api/types/format.h"

// clang-format off
#define KEYS_ARRAY {"keys", ARRAY_U8, "[bytes]", "With group_by: the groups' keys, as the text of a JSON list."}
// clang-format on

size_t groups_in(const Result *result);       // 0 unless the points were grouped
json_t *groups_summary(const Result *result); // that count, or NULL

// Writes a JSON object but for its closing brace: the members that `write` gives, or "groups" of such
// objects.
void groups_begin_json(const WriteCall *call, void (*write)(const WriteCall *call, size_t group));

// These two write nothing unless the points were grouped. Each ends with a comma.
void groups_write_key(const WriteCall *call, size_t group);  // as a member of a JSON object
void groups_write_cell(const WriteCall *call, size_t group); // of CSV

// The keys as plain text, in the arena. NULL if there are none, or more than `most`.
const char *const *groups_names(Context *context, const Result *result, size_t most);
