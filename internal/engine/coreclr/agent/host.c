// A JIT gets its memory and its settings from a host. This one answers with the
// knobs of some modes, and otherwise from the environment, as the runtime's does.
#include "agent.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const prefixes[] = {"DOTNET_", "COMPlus_"}; // the first wins

// The runtime's variables without their prefixes, as they were at start-up.
// A JIT asks for over a hundred settings each time that it gets a new host.
static char **settings;
static size_t setting_count;

void host_keep_environment(void) {
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        size_t length = strlen(prefixes[i]);
        for (char **variable = environ; *variable != NULL; variable++) {
            if (strncmp(*variable, prefixes[i], length) == 0) {
                settings = must(realloc(settings, (setting_count + 1) * sizeof *settings));
                settings[setting_count++] = must(strdup(*variable + length));
            }
        }
    }
}

const char *environment_setting(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < setting_count; i++) {
        if (strncmp(settings[i], name, length) == 0 && settings[i][length] == '=' && settings[i][length + 1] != '\0') {
            return settings[i] + length + 1;
        }
    }
    return NULL;
}

// Strings are UTF-16 up to .NET 9 and UTF-8 from .NET 10. Names of settings are
// ASCII and longer than one letter, so the second byte tells which.
static bool is_utf16(const char *name) { return name[1] == '\0'; }

// Where several modes set one knob, their values are joined with spaces. That
// suits the knobs that hold lists, and of several numbers the first counts.
static struct text look_up(const struct host *host, const char *asked) {
    char name[128];
    size_t length = 0;
    for (size_t step = is_utf16(asked) ? 2 : 1; asked[length * step] != '\0' && length < sizeof name - 1; length++) {
        name[length] = asked[length * step];
    }
    name[length] = '\0';
    if (host->on_read != NULL) {
        host->on_read(name);
    }

    struct text value = {0};
    for (size_t i = 0; i < host->knob_count; i++) {
        const struct knob *knob = &host->knobs[i];
        if (set_has(&host->modes, knob->mode) && strcmp(knob->name, name) == 0) {
            text_append(&value, value.length > 0 ? " " : "");
            text_append(&value, knob->value);
        }
    }
    const char *inherited = value.bytes == NULL ? environment_setting(name) : NULL;
    if (inherited != NULL) {
        text_append(&value, inherited);
    }
    return value;
}

static int get_int(struct host *host, const char *name, int fallback) {
    struct text value = look_up(host, name);
    if (value.bytes == NULL) {
        return fallback;
    }
    char *end;
    int number = (int)strtoul(value.bytes, &end, 16);
    bool parsed = end != value.bytes;
    text_free(&value);
    return parsed ? number : fallback;
}

static void *get_string(struct host *host, const char *name) {
    struct text value = look_up(host, name);
    if (value.bytes == NULL || !is_utf16(name)) {
        return value.bytes;
    }
    uint16_t *wide = utf16_from_utf8(value.bytes);
    text_free(&value);
    return wide;
}

static void *allocate(struct host *host, size_t size) {
    (void)host;
    return must(malloc(size));
}

static void *allocate_slab(struct host *host, size_t size, size_t *actual_size) {
    *actual_size = size;
    return allocate(host, size);
}

static void release(struct host *host, void *block) {
    (void)host;
    free(block);
}

static void release_slab(struct host *host, void *slab, size_t size) {
    (void)size;
    release(host, slab);
}

const slot host_vtable[HOST_SLOTS] = {
    [HOST_ALLOCATE_MEMORY] = (slot)allocate,
    [HOST_FREE_MEMORY] = (slot)release,
    [HOST_GET_INT_CONFIG_VALUE] = (slot)get_int,
    [HOST_GET_STRING_CONFIG_VALUE] = (slot)get_string,
    [HOST_FREE_STRING_CONFIG_VALUE] = (slot)release,
    [HOST_ALLOCATE_SLAB] = (slot)allocate_slab,
    [HOST_FREE_SLAB] = (slot)release_slab,
};
