#include "agent.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

// The runtime announces the end of every collection, but not the start or the
// generation of a young one that begins a background collection.
hresult on_gc_finished(object *self) {
    (void)self;
    log_number("gc", 1);
    return S_OK;
}

// The runtime's own lock admits one suspension at a time.
static uint64_t pause_started;

hresult on_suspend_started(object *self, int reason) {
    (void)self;
    pause_started = reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREP ? nanoseconds_on(CLOCK_MONOTONIC) : 0;
    return S_OK;
}

hresult on_resume_started(object *self) {
    (void)self;
    if (pause_started != 0) {
        log_number("pause", nanoseconds_on(CLOCK_MONOTONIC) - pause_started);
    }
    pause_started = 0;
    return S_OK;
}

// Settings do not tell the flavour: they come from several files, and with one
// core the runtime overrules them. Only Server GC has threads of this name.
void gc_log_flavor(void) {
    glob_t threads;
    if (glob("/proc/self/task/*/comm", GLOB_NOSORT, NULL, &threads) != 0) {
        return;
    }
    bool server = false;
    for (size_t i = 0; i < threads.gl_pathc && !server; i++) {
        char name[32];
        FILE *file = fopen(threads.gl_pathv[i], "re");
        if (file != NULL) {
            server = fgets(name, sizeof name, file) != NULL && strcmp(name, ".NET Server GC\n") == 0;
            fclose(file);
        }
    }
    globfree(&threads);
    log_fields("flavor", server ? "Server" : "Workstation", NULL);
}
