/* jitstress.h: choose JIT stress modes for each method, by name.
 *
 * MIT License. Copyright (c) 2026 The jitstress authors
 *
 * Permission is hereby granted, free of charge, to any person obtaining a copy
 * of this software and associated documentation files (the "Software"), to deal
 * in the Software without restriction, including without limitation the rights
 * to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
 * copies of the Software, and to permit persons to whom the Software is
 * furnished to do so, subject to the following conditions:
 *
 * The above copyright notice and this permission notice shall be included in all
 * copies or substantial portions of the Software.
 *
 * THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
 * IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
 * FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
 * AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
 * LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
 * OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
 * SOFTWARE.
 *
 * C99 or C++11. Once a selector is set up, any thread may use it. Names are
 * UTF-8. Identifiers that contain "impl" are private. docs/guides/embedding.md in the
 * jitstress repository is the guide. */
#ifndef JITSTRESS_H
#define JITSTRESS_H

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif
#ifdef _MSC_VER
#include <intrin.h>
#endif

#define JITSTRESS_MAX_MODES 1024

/* A row of a compiled-in table. The weight is a percentage. The key, unless it
 * is NULL, is hashed in place of the name, so that a rename moves nothing. */
typedef struct { const char *name; double weight; const char *key; } jitstress_mode;
/* A row of the table that a JIT declares to the harness. Its traits are 0, or any of: */
enum {
    JITSTRESS_PROCESS = 1,  /* on for all methods of a run, or for none */
    JITSTRESS_CURE = 2,     /* takes an optimisation away */
    JITSTRESS_REFERENCE = 4 /* process-wide, and turns the compiler off: a failure that stays is not the JIT's */
};
typedef struct { const char *name; double weight; int traits; const char *key; } jitstress_declaration;
/* A hashed method. It borrows its name. */
typedef struct { const char *name; uint64_t key; } jitstress_method;

enum { JITSTRESS_IMPL_MODE, JITSTRESS_IMPL_PAIR, JITSTRESS_IMPL_FORCE, JITSTRESS_IMPL_FORBID };
/* A mode, pair or rule. Entries are chained by their place, counted from 1. */
typedef struct { uint64_t hash; const char *text, *site; size_t next; int kind, mode; } jitstress_impl_entry;
/* A mode's key and window, scaled so that a draw needs no last shift. */
typedef struct { uint64_t key, start, width; } jitstress_impl_window;
typedef struct { uint64_t key, recorded; } jitstress_impl_slot;

/* A selector. A zeroed one answers "off". Only the first two fields are public. */
typedef struct {
    int mode_count;    /* modes are numbered from 0, in the order of the table or plan */
    const char *error; /* why setting up failed */
    int recording, file, declared_count;
    uint64_t seed, round, always[JITSTRESS_MAX_MODES / 64];
    jitstress_impl_window *windows;
    uint64_t *value_keys;
    jitstress_impl_entry *entries; /* the modes come first */
    size_t entry_count, *buckets, bucket_mask, last_rule;
    jitstress_impl_slot *seen;
    char *plan;
} jitstress;

/* ---- XXH64, with its own seed 0 ---- */

#define JITSTRESS_IMPL_P1 UINT64_C(0x9E3779B185EBCA87)
#define JITSTRESS_IMPL_P2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define JITSTRESS_IMPL_P3 UINT64_C(0x165667B19E3779F9)
#define JITSTRESS_IMPL_P4 UINT64_C(0x85EBCA77C2B2AE63)
#define JITSTRESS_IMPL_P5 UINT64_C(0x27D4EB2F165667C5)

static inline uint64_t jitstress_impl_rotate(uint64_t x, int by) { return x << by | x >> (64 - by); }
static inline uint64_t jitstress_impl_le32(const unsigned char *p) {
    return (uint32_t)p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}
static inline uint64_t jitstress_impl_le64(const unsigned char *p) {
    return jitstress_impl_le32(p) | jitstress_impl_le32(p + 4) << 32;
}
static inline uint64_t jitstress_impl_absorb(uint64_t lane, uint64_t word) {
    return jitstress_impl_rotate(lane + word * JITSTRESS_IMPL_P2, 31) * JITSTRESS_IMPL_P1;
}
static inline uint64_t jitstress_impl_merge(uint64_t h, uint64_t lane) {
    return (h ^ jitstress_impl_absorb(0, lane)) * JITSTRESS_IMPL_P1 + JITSTRESS_IMPL_P4;
}
/* The final mixing step is spread, then mix, then a shift that leaves the upper
 * half alone. Spreading distributes over xor, so each key is spread only once. */
static inline uint64_t jitstress_impl_spread(uint64_t h) { return h ^ h >> 33; }
static inline uint64_t jitstress_impl_mix(uint64_t h) {
    h *= JITSTRESS_IMPL_P2;
    return (h ^ h >> 29) * JITSTRESS_IMPL_P3;
}

static inline uint64_t jitstress_impl_xxh64(const char *text, size_t size) {
    const unsigned char *p = (const unsigned char *)text;
    uint64_t h = JITSTRESS_IMPL_P5;
    size_t left = size;
    if (left >= 32) {
        uint64_t a = JITSTRESS_IMPL_P1 + JITSTRESS_IMPL_P2, b = JITSTRESS_IMPL_P2, c = 0, d = 0 - JITSTRESS_IMPL_P1;
        for (; left >= 32; p += 32, left -= 32) {
            a = jitstress_impl_absorb(a, jitstress_impl_le64(p));
            b = jitstress_impl_absorb(b, jitstress_impl_le64(p + 8));
            c = jitstress_impl_absorb(c, jitstress_impl_le64(p + 16));
            d = jitstress_impl_absorb(d, jitstress_impl_le64(p + 24));
        }
        h = jitstress_impl_rotate(a, 1) + jitstress_impl_rotate(b, 7) + jitstress_impl_rotate(c, 12) + jitstress_impl_rotate(d, 18);
        h = jitstress_impl_merge(jitstress_impl_merge(jitstress_impl_merge(jitstress_impl_merge(h, a), b), c), d);
    }
    for (h += size; left >= 8; p += 8, left -= 8)
        h = jitstress_impl_rotate(h ^ jitstress_impl_absorb(0, jitstress_impl_le64(p)), 27) * JITSTRESS_IMPL_P1 + JITSTRESS_IMPL_P4;
    for (; left >= 4; p += 4, left -= 4)
        h = jitstress_impl_rotate(h ^ jitstress_impl_le32(p) * JITSTRESS_IMPL_P1, 23) * JITSTRESS_IMPL_P2 + JITSTRESS_IMPL_P3;
    for (; left > 0; p++, left--) h = jitstress_impl_rotate(h ^ *p * JITSTRESS_IMPL_P5, 11) * JITSTRESS_IMPL_P1;
    h = jitstress_impl_mix(jitstress_impl_spread(h));
    return h ^ h >> 32;
}
static inline uint64_t jitstress_impl_hash(const char *name) { return jitstress_impl_xxh64(name, strlen(name)); }

/* ---- Recording ---- */

#ifdef _WIN32
static inline long jitstress_impl_pid(void) { return _getpid(); }
static inline int jitstress_impl_open(const char *path) { return _open(path, _O_WRONLY | _O_CREAT | _O_APPEND | _O_BINARY | _O_NOINHERIT, 0600); }
static inline int jitstress_impl_write(int file, const char *line, size_t size) { return _write(file, line, (unsigned)size) == (int)size; }
static inline void jitstress_impl_close(int file) { _close(file); }
#else
static inline long jitstress_impl_pid(void) { return (long)getpid(); }
static inline int jitstress_impl_open(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (file >= 0) fcntl(file, F_SETFD, FD_CLOEXEC); /* strict C99 hides O_CLOEXEC */
    return file;
}
static inline int jitstress_impl_write(int file, const char *line, size_t size) { return write(file, line, size) == (ssize_t)size; }
static inline void jitstress_impl_close(int file) { close(file); }
#endif

/* The swap stores value if the word holds expected, and returns what it held. */
#ifdef _MSC_VER
static inline uint64_t jitstress_impl_swap(uint64_t *word, uint64_t expected, uint64_t value) {
    return (uint64_t)_InterlockedCompareExchange64((volatile __int64 *)word, (__int64)value, (__int64)expected);
}
static inline uint64_t jitstress_impl_load(uint64_t *word) { return jitstress_impl_swap(word, 0, 0); }
#else
static inline uint64_t jitstress_impl_swap(uint64_t *word, uint64_t expected, uint64_t value) { return __sync_val_compare_and_swap(word, expected, value); }
static inline uint64_t jitstress_impl_load(uint64_t *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
#endif

/* Appends a record in one write, and returns whether it did. Only a line of kilobytes allocates. */
static inline int jitstress_impl_record(const jitstress *js, const char *kind, const char *const *fields, int count) {
    char small[4096], *line, *end;
    size_t size = strlen(kind) + 32;
    if (!js->recording) return 0;
    for (int i = 0; i < count; i++) size += 2 * strlen(fields[i]) + 1;
    if (!(line = size <= sizeof small ? small : (char *)malloc(size))) return 0;
    end = line + snprintf(line, size, "%s\t%ld", kind, jitstress_impl_pid());
    for (int i = 0; i < count; i++) {
        *end++ = '\t';
        for (const char *c = fields[i]; *c; c++) {
            char escape = *c == '\\' ? '\\' : *c == '\t' ? 't' : *c == '\n' ? 'n' : *c == '\r' ? 'r' : '\0';
            if (escape) *end++ = '\\';
            *end++ = escape ? escape : *c;
        }
    }
    *end++ = '\n';
    int written = jitstress_impl_write(js->file, line, (size_t)(end - line));
    if (line != small) free(line);
    return written;
}

static inline void jitstress_impl_measure(const jitstress *js, const char *kind, const char *name, double value) {
    char number[40], *comma;
    const char *fields[2] = {name, number};
    if (!js->recording) return;
    snprintf(number, sizeof number, "%.17g", value);
    if ((comma = strchr(number, ',')) != NULL) *comma = '.'; /* the host may have set a locale */
    jitstress_impl_record(js, kind, fields, 2);
}

/* Adds to a metric, such as 1 to compiled_methods for each compilation. Amounts are
 * summed over threads and processes, and survive a crash. */
static inline void jitstress_add(const jitstress *js, const char *metric, double amount) {
    jitstress_impl_measure(js, "add", metric, amount);
}

/* Sets this process's value of a metric, for a total that the JIT keeps itself. Processes are summed. */
static inline void jitstress_metric(const jitstress *js, const char *name, double value) {
    jitstress_impl_measure(js, "metric", name, value);
}

/* What has been recorded is kept in a series of tables, each four times the
 * last, so that a small program touches few pages. Slot 0 marks an overflow. */
enum { JITSTRESS_IMPL_FIRST = 1 << 10, JITSTRESS_IMPL_LAST = 1 << 22, JITSTRESS_IMPL_SLOTS = JITSTRESS_IMPL_LAST / 3 * 4 };

/* Finds or claims the slot for a key, without a lock. */
static inline jitstress_impl_slot *jitstress_impl_slot_of(const jitstress *js, uint64_t key) {
    const char *full = "too many methods to record; the limit is about four million";
    jitstress_impl_slot *table = js->seen + 1;
    key += !key;
    for (size_t size = JITSTRESS_IMPL_FIRST; size <= JITSTRESS_IMPL_LAST; table += size, size *= 4) {
        for (size_t probe = 0; probe < (size < JITSTRESS_IMPL_LAST ? 8u : 1024u); probe++) {
            jitstress_impl_slot *slot = &table[(key + probe) & (size - 1)];
            uint64_t held = jitstress_impl_load(&slot->key);
            if (!held) held = jitstress_impl_swap(&slot->key, 0, key);
            if (!held || held == key) return slot;
        }
    }
    if (!jitstress_impl_swap(&js->seen->key, 0, 1)) jitstress_impl_record(js, "error", &full, 1);
    return NULL;
}

/* Records a fact about a name unless it is on file. Fact 0 is a method, 1 a
 * mode, and 2+i mode i on a method. Marking it only after the write
 * means that no thread can act on a decision, and crash, before it is on file. */
static inline void jitstress_impl_once(const jitstress *js, uint64_t key, int fact, const char *kind, const char *const *fields, int count) {
    jitstress_impl_slot *slot = jitstress_impl_slot_of(js, key + (uint64_t)(fact / 64) * JITSTRESS_IMPL_P1);
    uint64_t bit = (uint64_t)1 << fact % 64, held;
    if (!slot || jitstress_impl_load(&slot->recorded) & bit || !jitstress_impl_record(js, kind, fields, count)) return;
    do held = jitstress_impl_load(&slot->recorded);
    while (jitstress_impl_swap(&slot->recorded, held, held | bit) != held);
}

/* ---- Deciding ---- */

static inline const char *jitstress_mode_name(const jitstress *js, int mode) { return js->entries[mode].text; }

static inline int jitstress_impl_find(const jitstress *js, const char *name) {
    uint64_t hash = jitstress_impl_hash(name);
    for (size_t at = js->buckets[hash & js->bucket_mask]; at; at = js->entries[at - 1].next) {
        const jitstress_impl_entry *entry = &js->entries[at - 1];
        if (entry->kind == JITSTRESS_IMPL_MODE && entry->hash == hash && !strcmp(entry->text, name)) return entry->mode;
    }
    return -1;
}

/* Returns a mode's number. An unknown mode is -1, which is always off, and the harness reports it. */
static inline int jitstress_find(const jitstress *js, const char *name) {
    if (js->seen) jitstress_impl_once(js, jitstress_impl_hash(name), 1, "mode", &name, 1);
    return js->mode_count ? jitstress_impl_find(js, name) : -1;
}

/* Hashes a method's name, and tells the harness that the method exists. */
static inline jitstress_method jitstress_method_of(const jitstress *js, const char *name) {
    jitstress_method method = {name, js->mode_count || js->seen ? jitstress_impl_hash(name) : 0};
    if (js->seen) jitstress_impl_once(js, method.key, 0, "method", &name, 1);
    return method;
}

/* In a pattern, * stands for any text and every other character for itself. */
static inline int jitstress_impl_match(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') after_star = ++pattern, retry = name;
        else if (*pattern == *name) pattern++, name++;
        else if (after_star) pattern = after_star, name = ++retry;
        else return 0;
    }
    return !pattern[strspn(pattern, "*")];
}

/* Decides up to 64 modes of one block, from mode first on, which becomes bit 0. A NULL site is any site. */
static inline uint64_t jitstress_impl_decide(const jitstress *js, jitstress_method method, const char *site, int first, int count) {
    uint64_t key = jitstress_impl_spread(method.key), on = 0, ruled = 0, forced = 0;
    for (const jitstress_impl_window *w = js->windows + first + count; w != js->windows + first;) {
        w--;
        on += on + (jitstress_impl_mix(key ^ w->key) - w->start < w->width);
    }
    on |= js->always[first / 64] >> first % 64 & UINT64_MAX >> (64 - count);
    if (js->entry_count == (size_t)js->mode_count) return on;
    for (size_t at = js->buckets[method.key & js->bucket_mask]; at; at = js->entries[at - 1].next) {
        const jitstress_impl_entry *pair = &js->entries[at - 1];
        if (pair->kind == JITSTRESS_IMPL_PAIR && pair->mode >= first && pair->mode < first + count && !strcmp(pair->text, method.name) &&
            (!site || !pair->site || !strcmp(pair->site, site)))
            on |= (uint64_t)1 << (pair->mode - first);
    }
    for (size_t at = js->last_rule; at; at = js->entries[at - 1].next) {
        const jitstress_impl_entry *rule = &js->entries[at - 1];
        uint64_t bit = rule->mode >= first && rule->mode < first + count ? (uint64_t)1 << (rule->mode - first) : 0;
        if (!(bit & ~ruled) || !jitstress_impl_match(rule->text, method.name)) continue;
        ruled |= bit;
        if (rule->kind == JITSTRESS_IMPL_FORCE) forced |= bit;
    }
    return (on & ~ruled) | forced;
}

/* Decides 64 modes at once: bit i is mode 64*block + i. It records nothing, so
 * call jitstress_applied for each mode before acting on it. */
static inline uint64_t jitstress_decide(const jitstress *js, jitstress_method method, int block) {
    if (block < 0 || block >= (js->mode_count + 63) / 64) return 0;
    int left = js->mode_count - 64 * block;
    return jitstress_impl_decide(js, method, NULL, 64 * block, left < 64 ? left : 64);
}

/* Tells the harness that a mode is on for a method. */
static inline void jitstress_applied(const jitstress *js, jitstress_method method, int mode) {
    if (!js->seen || mode < 0 || mode >= js->mode_count) return;
    const char *fields[2] = {jitstress_mode_name(js, mode), method.name};
    jitstress_impl_once(js, method.key, 2 + mode, "on", fields, 2);
}

/* Decides one mode for a method, and records it if it is on. */
static inline int jitstress_on(const jitstress *js, jitstress_method method, int mode) {
    if (mode < 0 || mode >= js->mode_count || !jitstress_impl_decide(js, method, NULL, mode, 1)) return 0;
    jitstress_applied(js, method, mode);
    return 1;
}

/* The same for one site in the method, such as one transformation. A method that draws a mode has it
 * at every site, and jitstress reduce then finds the sites that a failure needs. A site's name
 * must be the same in every run, whatever was decided at the others. */
static inline int jitstress_on_at(const jitstress *js, jitstress_method method, int mode, const char *site) {
    if (!site || !*site) return jitstress_on(js, method, mode);
    if (mode < 0 || mode >= js->mode_count || !jitstress_impl_decide(js, method, site, mode, 1)) return 0;
    const char *fields[3] = {jitstress_mode_name(js, mode), method.name, site};
    if (js->seen) jitstress_impl_once(js, jitstress_impl_absorb(method.key, jitstress_impl_hash(site)), 2 + mode, "on", fields, 3);
    return 1;
}

/* A uniform number for a method and a mode, such as how many registers to use. It changes with the seed
 * and the round, does not depend on whether the mode is on, and is kept by a repro. With no stress it is 0. */
static inline uint64_t jitstress_value(const jitstress *js, jitstress_method method, int mode) {
    if (mode < 0 || mode >= js->mode_count) return 0;
    uint64_t h = jitstress_impl_mix(jitstress_impl_spread(method.key ^ js->value_keys[mode]));
    return h ^ h >> 32;
}

/* jitstress_on by names alone, which hashes both on each call. */
static inline int jitstress_enabled(const jitstress *js, const char *method, const char *mode) {
    return jitstress_on(js, jitstress_method_of(js, method), jitstress_find(js, mode));
}

/* ---- Setting up. Private steps return what went wrong, or NULL. ---- */

/* Frees a selector that no thread is using, and leaves it off. */
static inline void jitstress_close(jitstress *js) {
    if (js->recording) jitstress_impl_close(js->file);
    free(js->windows), free(js->value_keys), free(js->entries), free(js->buckets), free(js->seen), free(js->plan);
    memset(js, 0, sizeof *js);
}

static inline int jitstress_impl_fail(jitstress *js, const char *error) {
    jitstress_impl_record(js, "error", &error, 1);
    jitstress_close(js);
    js->error = error;
    return -1;
}

static inline const char *jitstress_impl_reserve(jitstress *js, size_t entries) {
    while (js->bucket_mask < entries) js->bucket_mask = 2 * js->bucket_mask + 1;
    js->buckets = (size_t *)calloc(js->bucket_mask + 1, sizeof *js->buckets);
    js->entries = (jitstress_impl_entry *)calloc(entries + 1, sizeof *js->entries);
    js->windows = (jitstress_impl_window *)calloc(JITSTRESS_MAX_MODES, sizeof *js->windows);
    js->value_keys = (uint64_t *)calloc(JITSTRESS_MAX_MODES, sizeof *js->value_keys);
    return js->buckets && js->entries && js->windows && js->value_keys ? NULL : "out of memory";
}

static inline const char *jitstress_impl_add(jitstress *js, int kind, int mode, const char *text, const char *site) {
    uint64_t hash = jitstress_impl_hash(text);
    size_t *chain = kind >= JITSTRESS_IMPL_FORCE ? &js->last_rule : &js->buckets[hash & js->bucket_mask];
    jitstress_impl_entry entry = {hash, text, site, *chain, kind, mode};
    if (mode < 0) return "the plan has a rule or pair for a mode that it does not list";
    js->entries[js->entry_count] = entry;
    *chain = ++js->entry_count;
    return NULL;
}

/* Adds a mode, or gives one that was declared its weight in the plan. */
static inline const char *jitstress_impl_add_mode(jitstress *js, const char *name, uint64_t points, const char *key) {
    int known = jitstress_impl_find(js, name), mode = known < 0 ? js->mode_count : known;
    if (mode == JITSTRESS_MAX_MODES) return "more than 1024 modes";
    if (known >= js->declared_count) return "a mode is listed twice";
    uint64_t width = ((points << 32) + 9999) / 10000, length = points ? (9999 + points) / points : 1;
    size_t size = 16 + strlen(key);
    char *input = (char *)malloc(size + 1);
    if (!input) return "out of memory";
    for (int i = 0; i < 8; i++) input[i] = (char)(js->seed >> 8 * i), input[8 + i] = (char)(js->round / length >> 8 * i);
    memcpy(input + 16, key, size - 16 + 1);
    jitstress_impl_window window = {jitstress_impl_spread(jitstress_impl_xxh64(input, size)), js->round % length * width << 32, width << 32};
    for (int i = 0; i < 8; i++) input[8 + i] = (char)(js->round >> 8 * i);
    js->value_keys[mode] = jitstress_impl_xxh64(input, size + 1); /* with the key's NUL */
    free(input);
    js->windows[mode] = window;
    js->always[mode / 64] |= width >> 32 << mode % 64; /* a full width does not fit a window */
    return known < 0 ? jitstress_impl_add(js, JITSTRESS_IMPL_MODE, js->mode_count++, name, NULL) : NULL;
}

static inline const char *jitstress_impl_points(double weight, uint64_t *points) {
    int valid = weight >= 0 && weight <= 100;
    *points = valid ? (uint64_t)(weight * 100 + 0.5) : 0;
    double rounding = weight * 100 - (double)*points;
    return !valid || rounding > 1e-6 || rounding < -1e-6 ? "a weight is not a percentage with at most two decimals" : NULL;
}

static inline const char *jitstress_impl_key(const char *name, const char *key) { return key && *key ? key : name; }

/* Sets a selector up from a table, whose names it borrows, with no harness.
 * Returns 0, or -1 with js->error set and every mode off. */
static inline int jitstress_init(jitstress *js, const jitstress_mode *modes, int count, uint64_t seed, uint64_t round) {
    uint64_t points;
    memset(js, 0, sizeof *js);
    js->seed = seed, js->round = round;
    const char *error = jitstress_impl_reserve(js, count > 0 ? (size_t)count : 0);
    for (const jitstress_mode *mode = modes; !error && count-- > 0; mode++) {
        error = jitstress_impl_points(mode->weight, &points);
        if (!error) error = jitstress_impl_add_mode(js, mode->name, points, jitstress_impl_key(mode->name, mode->key));
    }
    return error ? jitstress_impl_fail(js, error) : 0;
}

/* Splits and unescapes a line in place. Returns the number of fields, or 0 if it is malformed. */
static inline int jitstress_impl_split(char **cursor, char *fields[4]) {
    char *in = *cursor, *out = in;
    int count = 1;
    for (fields[0] = out; *(in += in[0] == '\r' && in[1] == '\n') != '\n'; in++, out++) {
        if (!*in || (*in == '\t' && count == 4)) return 0;
        if (*in == '\t') *out = '\0', fields[count++] = out + 1;
        else if (*in != '\\') *out = *in;
        else if (in++, !(*out = *in == '\\' ? '\\' : *in == 't' ? '\t' : *in == 'n' ? '\n' : *in == 'r' ? '\r' : '\0')) return 0;
    }
    *out = '\0';
    *cursor = in + 1;
    return count;
}

static inline int jitstress_impl_number(const char *text, uint64_t most, uint64_t *value) {
    const char *c = text;
    for (*value = 0; *c >= '0' && *c <= '9' && *value <= (most - (uint64_t)(*c - '0')) / 10; c++) *value = *value * 10 + (uint64_t)(*c - '0');
    return c != text && !*c;
}

static inline const char *jitstress_impl_parse(jitstress *js, char *cursor, const char *end, const jitstress_declaration *declared, int declared_count) {
    const char *malformed = "the plan is malformed", *error = NULL;
    char *f[4];
    uint64_t points;
    size_t lines = 0;
    if (jitstress_impl_split(&cursor, f) != 2 || strcmp(f[0], "jitstress-plan")) return malformed;
    if (strcmp(f[1], "1")) return "the plan is not of version 1; update this target's copy of jitstress.h";
    if (jitstress_impl_split(&cursor, f) != 2 || strcmp(f[0], "seed") || !jitstress_impl_number(f[1], UINT64_MAX, &js->seed)) return malformed;
    if (jitstress_impl_split(&cursor, f) != 2 || strcmp(f[0], "round") || !jitstress_impl_number(f[1], UINT64_MAX, &js->round)) return malformed;
    for (const char *c = cursor; c < end; c++) lines += *c == '\n';
    error = jitstress_impl_reserve(js, lines + (declared_count > 0 ? (size_t)declared_count : 0));
    for (int i = 0; !error && i < declared_count; i++) {
        jitstress_find(js, declared[i].name); /* so that the harness can report one that its catalog lacks */
        error = jitstress_impl_add_mode(js, declared[i].name, 0, jitstress_impl_key(declared[i].name, declared[i].key));
    }
    js->declared_count = js->mode_count;
    while (!error && cursor < end) {
        int count = jitstress_impl_split(&cursor, f), modes_only = js->entry_count == (size_t)js->mode_count;
        if (count == 4 && !strcmp(f[0], "mode") && modes_only && jitstress_impl_number(f[2], 10000, &points)) error = jitstress_impl_add_mode(js, f[1], points, f[3]);
        else if (count == 3 && !strcmp(f[0], "pair")) error = jitstress_impl_add(js, JITSTRESS_IMPL_PAIR, jitstress_impl_find(js, f[1]), f[2], NULL);
        else if (count == 4 && !strcmp(f[0], "site") && *f[3]) error = jitstress_impl_add(js, JITSTRESS_IMPL_PAIR, jitstress_impl_find(js, f[1]), f[2], f[3]);
        else if (count == 3 && !strcmp(f[0], "force")) error = jitstress_impl_add(js, JITSTRESS_IMPL_FORCE, jitstress_impl_find(js, f[1]), f[2], NULL);
        else if (count == 3 && !strcmp(f[0], "forbid")) error = jitstress_impl_add(js, JITSTRESS_IMPL_FORBID, jitstress_impl_find(js, f[1]), f[2], NULL);
        else error = malformed;
    }
    return error;
}

static inline const char *jitstress_impl_read_plan(jitstress *js, const char *path, const jitstress_declaration *declared, int declared_count) {
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : -1;
    int whole = size >= 0 && size <= 1L << 30 && !fseek(file, 0, SEEK_SET) && (js->plan = (char *)calloc((size_t)size + 1, 1)) != NULL &&
                fread(js->plan, 1, (size_t)size, file) == (size_t)size;
    if (file) fclose(file);
    if (!whole) return "cannot read the plan file, or it is over 1 GiB";
    if (js->recording && !(js->seen = (jitstress_impl_slot *)calloc(JITSTRESS_IMPL_SLOTS, sizeof *js->seen))) return "out of memory";
    return jitstress_impl_parse(js, js->plan, js->plan + size, declared, declared_count);
}

/* Sets a selector up from a plan file, and records nothing. Returns as jitstress_init does. */
static inline int jitstress_load(jitstress *js, const char *path) {
    memset(js, 0, sizeof *js);
    const char *error = jitstress_impl_read_plan(js, path, NULL, 0);
    return error ? jitstress_impl_fail(js, error) : 0;
}

/* Records the JIT's modes and ends the process, which was started only for that. */
static inline const char *jitstress_impl_declare(const jitstress *js, const jitstress_declaration *modes, int count) {
    for (const jitstress_declaration *mode = modes; mode < modes + count; mode++) {
        char number[24];
        uint64_t points;
        const char *fields[6] = {mode->name, number, jitstress_impl_key(mode->name, mode->key)}, *error = jitstress_impl_points(mode->weight, &points);
        int used = 3;
        if (error) return error;
        snprintf(number, sizeof number, "%d", (int)points);
        if (mode->traits & JITSTRESS_PROCESS) fields[used++] = "process";
        if (mode->traits & JITSTRESS_CURE) fields[used++] = "cure";
        if (mode->traits & JITSTRESS_REFERENCE) fields[used++] = "reference";
        if (!jitstress_impl_record(js, "declare", fields, used)) return "cannot write the file that JITSTRESS_RECORD names";
    }
    _Exit(3);
}

/* Sets a selector up as the harness asks. The table, whose names it borrows, is the JIT's catalog unless
 * the harness is given another, and a mode's number is its place in it. To learn the table, the harness
 * starts the JIT once more, and this call then ends that process.
 * Returns 1 under the harness; 0 outside it, with every mode off; or -1 with js->error set and every mode off. */
static inline int jitstress_start(jitstress *js, const jitstress_declaration *modes, int count) {
    const char *plan = getenv("JITSTRESS_PLAN"), *record = getenv("JITSTRESS_RECORD"), *declare = getenv("JITSTRESS_DECLARE"), *version = "1", *error;
    memset(js, 0, sizeof *js);
    if (record && *record) {
        js->recording = (js->file = jitstress_impl_open(record)) >= 0;
        if (!jitstress_impl_record(js, "hello", &version, 1)) return jitstress_impl_fail(js, "cannot write the file that JITSTRESS_RECORD names");
        if (count > 0 && declare && *declare) return jitstress_impl_fail(js, jitstress_impl_declare(js, modes, count));
    }
    if (!plan || !*plan) return js->recording;
    return (error = jitstress_impl_read_plan(js, plan, modes, count)) != NULL ? jitstress_impl_fail(js, error) : 1;
}

/* The same for a JIT that declares nothing, and so looks its modes up with jitstress_find. */
static inline int jitstress_from_env(jitstress *js) { return jitstress_start(js, NULL, 0); }

#endif
