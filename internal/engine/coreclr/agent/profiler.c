// The runtime makes the profiler from this library and calls Initialize, which
// ends with one of two records: "started", the handshake, or "refused".
#include "agent.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// .NET 11 moves setMethodAttribs to slot 4 of ICorJitInfo. Check each slot and
// flag of the JIT's in slots.h before raising the bound, here and in agent.go.
enum { OLDEST_VERSION = 8, NEWEST_VERSION = 10 };

static const guid info5_id = {0x07602928, 0xCE38, 0x4B83, {0x81, 0xE7, 0x74, 0xAD, 0xAF, 0x78, 0x12, 0x14}};

static hresult on_precompiled_search(object *self, void *function, int *use_precompiled) {
    (void)self;
    struct text method = {0};
    name_of(function, &method);
    *use_precompiled = !(modes_choose(&method).actions & ACTION_REJECT_PRECOMPILED);
    text_free(&method);
    return S_OK;
}

// The callee may never be compiled itself, so the veto is logged here.
static bool vetoes_inlining(void *callee) {
    struct text method = {0};
    name_of(callee, &method);
    struct choice choice = modes_choose(&method);
    bool veto = choice.actions & ACTION_DONT_INLINE;
    if (veto) {
        struct mode_set vetoing = {0};
        for (size_t i = 0; i < catalog.mode_count; i++) {
            if (set_has(&choice.modes, i) && (catalog.modes[i].actions & ACTION_DONT_INLINE)) {
                set_add(&vetoing, i);
            }
        }
        log_applied(&method, &vetoing, true);
    }
    text_free(&method);
    return veto;
}

static void remember_callee(struct compilation *root, void *function) {
    struct callee *callee = must(malloc(sizeof *callee));
    *callee = (struct callee){.function = function, .next = root->callees};
    name_of(function, &callee->name);
    root->callees = callee;
}

static hresult on_inlining(object *self, void *caller, void *callee, int *should_inline) {
    (void)self, (void)caller;
    struct compilation *root = current_compilation();
    if (root != NULL && catalog.lists_inlinees) {
        remember_callee(root, callee);
    }
    *should_inline = !(root != NULL && (root->choice.actions & ACTION_INLINE_NOTHING)) &&
                     !((catalog.actions & ACTION_DONT_INLINE) && vetoes_inlining(callee));
    return S_OK;
}

// Returns the folder of libcoreclr.so, or NULL.
static char *runtime_folder(object *info) {
    Dl_info runtime;
    const char *slash = dladdr(info->vtable, &runtime) != 0 ? strrchr(runtime.dli_fname, '/') : NULL;
    return slash != NULL ? must(strndup(runtime.dli_fname, (size_t)(slash - runtime.dli_fname))) : NULL;
}

// Only the events that the modes need are asked for, since each has a cost.
static const char *subscribe(object *info) {
    uint32_t events = MONITOR_JIT_COMPILATION | MONITOR_SUSPENDS;
    if (catalog.actions & ACTION_REJECT_PRECOMPILED) {
        events |= MONITOR_CACHE_SEARCHES;
    }
    hresult result = METHOD(info->vtable, INFO_SET_EVENT_MASK2, hresult, uint32_t, uint32_t)(info, events, HIGH_MONITOR_BASIC_GC);
    return result < 0 ? "it denied the profiler's events" : NULL;
}

static const char *start(object *services, const char *folder, char *version, size_t version_size) {
    object *info;
    uint16_t instance, major, minor, patch, revision;
    int kind;
    if (METHOD(services->vtable, UNKNOWN_QUERY_INTERFACE, hresult, const guid *, object **)(services, &info5_id, &info) < 0 ||
        METHOD(info->vtable, INFO_GET_RUNTIME_INFORMATION, hresult, uint16_t *, int *, uint16_t *, uint16_t *, uint16_t *,
               uint16_t *, uint32_t, uint32_t *, uint16_t *)(info, &instance, &kind, &major, &minor, &patch, &revision, 0, NULL, NULL) < 0) {
        return "it does not tell its version";
    }
    snprintf(version, version_size, "%u.%u.%u", major, minor, patch);
    if (major < OLDEST_VERSION || major > NEWEST_VERSION) {
        return "the agent knows the JIT interface of .NET 8, 9 and 10 only";
    }
    char *runtime = runtime_folder(info);
    if (runtime == NULL) {
        return "the folder of its runtime is unknown";
    }
    names_start(info);
    host_keep_environment();
    const char *problem = modes_load(folder);
    problem = problem != NULL ? problem : subscribe(info);
    problem = problem != NULL ? problem : compile_start(runtime, major);
    if (problem == NULL) {
        crash_start();
        log_fields("started", version, runtime);
        log_variables();
    }
    free(runtime);
    return problem;
}

static hresult on_initialize(object *self, object *services) {
    (void)self;
    const char *folder = getenv("JITSTRESS_AGENT_DIR");
    if (folder == NULL || !log_open(folder)) {
        return E_CANCEL_ACTIVATION;
    }
    char version[32] = "of unknown version";
    const char *problem = start(services, folder, version, sizeof version);
    if (problem != NULL) {
        log_fields("refused", version, problem);
        return E_CANCEL_ACTIVATION;
    }
    return S_OK;
}

// Stands for every method that needs no answer, whatever its arguments.
static hresult ignore(void) { return S_OK; }

static slot profiler_vtable[CALLBACK_SLOTS], factory_vtable[FACTORY_SLOTS];
static object profiler = {profiler_vtable}, factory = {factory_vtable};

// Both objects answer to any interface, since their tables ignore what they do not know.
static hresult query_interface(object *self, const guid *id, object **result) {
    (void)id;
    *result = self;
    return S_OK;
}

static hresult create_profiler(object *self, object *outer, const guid *id, object **result) {
    (void)self, (void)outer;
    return query_interface(&profiler, id, result);
}

// A process has one main profiler, and any number that are only notified. As
// one of those, the agent leaves the main place to the application's own.
static hresult load_as_notification_only(object *self, int *answer) {
    (void)self;
    *answer = true;
    return S_OK;
}

__attribute__((visibility("default"))) hresult DllGetClassObject(const guid *class_id, const guid *id, object **result) {
    (void)class_id;
    for (size_t i = 0; i < FACTORY_SLOTS; i++) {
        factory_vtable[i] = (slot)ignore;
    }
    factory_vtable[UNKNOWN_QUERY_INTERFACE] = (slot)query_interface;
    factory_vtable[FACTORY_CREATE_INSTANCE] = (slot)create_profiler;

    for (size_t i = 0; i < CALLBACK_SLOTS; i++) {
        profiler_vtable[i] = (slot)ignore;
    }
    profiler_vtable[UNKNOWN_QUERY_INTERFACE] = (slot)query_interface;
    profiler_vtable[CALLBACK_INITIALIZE] = (slot)on_initialize;
    profiler_vtable[CALLBACK_JIT_COMPILATION_STARTED] = (slot)on_compilation_started;
    profiler_vtable[CALLBACK_JIT_COMPILATION_FINISHED] = (slot)on_compilation_finished;
    profiler_vtable[CALLBACK_REJIT_COMPILATION_STARTED] = (slot)on_compilation_started;
    profiler_vtable[CALLBACK_REJIT_COMPILATION_FINISHED] = (slot)on_compilation_finished;
    profiler_vtable[CALLBACK_LOAD_AS_NOTIFICATION_ONLY] = (slot)load_as_notification_only;
    profiler_vtable[CALLBACK_CACHED_FUNCTION_SEARCH_STARTED] = (slot)on_precompiled_search;
    profiler_vtable[CALLBACK_JIT_INLINING] = (slot)on_inlining;
    profiler_vtable[CALLBACK_RUNTIME_SUSPEND_STARTED] = (slot)on_suspend_started;
    profiler_vtable[CALLBACK_RUNTIME_RESUME_STARTED] = (slot)on_resume_started;
    profiler_vtable[CALLBACK_GC_FINISHED] = (slot)on_gc_finished;
    return query_interface(&factory, id, result);
}
