#include "agent.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must(void *allocated) {
    if (allocated == NULL) {
        fputs("jitstress agent: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

void text_append_bytes(struct text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 128;
        text->bytes = must(realloc(text->bytes, text->capacity));
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append(struct text *text, const char *string) { text_append_bytes(text, string, strlen(string)); }

void text_free(struct text *text) {
    free(text->bytes);
    *text = (struct text){0};
}

struct text path_in(const char *folder, const char *file) {
    struct text path = {0};
    text_append(&path, folder);
    text_append(&path, "/");
    text_append(&path, file);
    return path;
}

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00, FIRST_PAIRED = 0x10000 };

void text_append_utf16(struct text *text, const uint16_t *string) {
    static const unsigned char lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    for (; *string != 0; string++) {
        uint32_t point = *string;
        if ((point & SURROGATE_MASK) == HIGH_SURROGATE && (string[1] & SURROGATE_MASK) == LOW_SURROGATE) {
            point = FIRST_PAIRED + ((point - HIGH_SURROGATE) << 10) + (*++string - LOW_SURROGATE);
        }
        int trailing = (point >= 0x80) + (point >= 0x800) + (point >= FIRST_PAIRED);
        char bytes[4];
        for (int i = trailing; i > 0; i--, point >>= 6) {
            bytes[i] = (char)(0x80 | (point & 0x3F));
        }
        bytes[0] = (char)(lead[trailing] | point);
        text_append_bytes(text, bytes, (size_t)trailing + 1);
    }
}

uint16_t *utf16_from_utf8(const char *string) {
    uint16_t *result = must(calloc(strlen(string) + 1, sizeof *result));
    uint16_t *out = result;
    for (const unsigned char *in = (const unsigned char *)string; *in != 0;) {
        int trailing = (*in >= 0xC0) + (*in >= 0xE0) + (*in >= 0xF0);
        uint32_t point = *in++ & (trailing > 0 ? 0x3Fu >> trailing : 0xFFu);
        for (; trailing > 0 && (*in & 0xC0) == 0x80; trailing--) {
            point = point << 6 | (*in++ & 0x3F);
        }
        if (point >= FIRST_PAIRED) {
            *out++ = (uint16_t)(HIGH_SURROGATE + ((point - FIRST_PAIRED) >> 10));
            point = LOW_SURROGATE + (point & 0x3FF);
        }
        *out++ = (uint16_t)point;
    }
    return result;
}
