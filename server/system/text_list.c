#include "server/system/text_list.h"

#include "api/io/allocate.h"

void text_list_add(TextList *list, const char *text, size_t length) {
    list->items = reallocate(list->items, (size_t)(list->count + 1) * sizeof *list->items);
    list->items[list->count++] = memcpy(allocate(length + 1), text, length);
}

void text_list_split(TextList *list, const char *text) {
    while (*text) {
        size_t length = strcspn(text, ", \t\r\n");
        if (length > 0)
            text_list_add(list, text, length);
        text += length > 0 ? length : 1;
    }
}

void text_list_free(TextList *list) {
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (TextList){0};
}
