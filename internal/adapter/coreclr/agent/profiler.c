// The runtime makes the profiler from this library and calls Initialize, which
// ends with one of two records: "started", the handshake, or "refused".
#include "agent.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 8, NEWEST_VERSION = 10 };

static const guid unknown_id = {0, 0, 0, {0xC0, 0, 0, 0, 0, 0, 0, 0x46}};
static const guid callback_id = {0x176FBED1, 0xA55C, 0x4796, {0x98, 0xCA, 0xA9, 0xDA, 0x0E, 0xF8, 0x83, 0xE7}};
static const guid callback2_id = {0x8A8CC829, 0xCCF2, 0x49FE, {0xBB, 0xAE, 0x0F, 0x02, 0x22, 0x28, 0x07, 0x1A}};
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

static hresult on_inlining(object *self, void *caller, void *callee, int *should_inline) {
    (void)self, (void)caller;
    const struct compilation *root = current_compilation();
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

static bool same_id(const guid *a, const guid *b) { return memcmp(a, b, sizeof *a) == 0; }

static hresult query_profiler(object *self, const guid *id, object **result) {
    *result = same_id(id, &unknown_id) || same_id(id, &callback_id) || same_id(id, &callback2_id) ? self : NULL;
    return *result != NULL ? S_OK : E_NOINTERFACE;
}

static hresult query_factory(object *self, const guid *id, object **result) {
    (void)id;
    *result = self;
    return S_OK;
}

static hresult create_profiler(object *self, object *outer, const guid *id, object **result) {
    (void)self, (void)outer;
    return query_profiler(&profiler, id, result);
}

__attribute__((visibility("default"))) hresult DllGetClassObject(const guid *class_id, const guid *id, object **result) {
    (void)class_id;
    for (size_t i = 0; i < FACTORY_SLOTS; i++) {
        factory_vtable[i] = (slot)ignore;
    }
    factory_vtable[UNKNOWN_QUERY_INTERFACE] = (slot)query_factory;
    factory_vtable[FACTORY_CREATE_INSTANCE] = (slot)create_profiler;

    for (size_t i = 0; i < CALLBACK_SLOTS; i++) {
        profiler_vtable[i] = (slot)ignore;
    }
    profiler_vtable[UNKNOWN_QUERY_INTERFACE] = (slot)query_profiler;
    profiler_vtable[CALLBACK_INITIALIZE] = (slot)on_initialize;
    profiler_vtable[CALLBACK_JIT_COMPILATION_STARTED] = (slot)on_compilation_started;
    profiler_vtable[CALLBACK_JIT_COMPILATION_FINISHED] = (slot)on_compilation_finished;
    profiler_vtable[CALLBACK_CACHED_FUNCTION_SEARCH_STARTED] = (slot)on_precompiled_search;
    profiler_vtable[CALLBACK_JIT_INLINING] = (slot)on_inlining;
    profiler_vtable[CALLBACK_RUNTIME_SUSPEND_STARTED] = (slot)on_suspend_started;
    profiler_vtable[CALLBACK_RUNTIME_RESUME_STARTED] = (slot)on_resume_started;
    profiler_vtable[CALLBACK_GC_STARTED] = (slot)on_gc_started;
    profiler_vtable[CALLBACK_GC_FINISHED] = (slot)on_gc_finished;
    return query_factory(&factory, id, result);
}
