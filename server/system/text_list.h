// A list that owns copies of its texts. It starts zeroed.
#pragma once

#include <stddef.h>

typedef struct {
    char **items;
    int count;
} TextList;

void text_list_add(TextList *list, const char *text, size_t length);
// Adds the items of `text`, which commas or white space separate.
void text_list_split(TextList *list, const char *text);
void text_list_free(TextList *list);
