// Stands for an application's own profiler. It welcomes all inlining and all
// precompiled code, against which the agent's vetoes must hold, and says when
// it is first told of a compilation.
#include "../agent/slots.h"

#include <stdio.h>
#include <stdlib.h>

static int compilations;
static slot profiler_vtable[CALLBACK_SLOTS], factory_vtable[FACTORY_SLOTS];
static object profiler = {profiler_vtable}, factory = {factory_vtable};

static hresult ignore(void) { return S_OK; }

static hresult query(object *self, const guid *id, object **result) {
    *result = self;
    return S_OK;
}

static hresult create(object *self, object *outer, const guid *id, object **result) { return query(&profiler, id, result); }

static hresult on_initialize(object *self, object *services) {
    static const guid info5_id = {0x07602928, 0xCE38, 0x4B83, {0x81, 0xE7, 0x74, 0xAD, 0xAF, 0x78, 0x12, 0x14}};
    object *info;
    METHOD(services->vtable, UNKNOWN_QUERY_INTERFACE, hresult, const guid *, object **)(services, &info5_id, &info);
    return METHOD(info->vtable, INFO_SET_EVENT_MASK2, hresult, uint32_t, uint32_t)(info, MONITOR_JIT_COMPILATION | MONITOR_CACHE_SEARCHES, 0);
}

static hresult on_compilation(void) {
    if (__atomic_add_fetch(&compilations, 1, __ATOMIC_RELAXED) == 1) {
        fputs("the other profiler saw a compilation\n", stderr);
    }
    return S_OK;
}

static hresult on_search(object *self, void *function, int *use_precompiled) {
    *use_precompiled = 1;
    return S_OK;
}

static hresult on_inlining(object *self, void *caller, void *callee, int *should_inline) {
    *should_inline = 1;
    return S_OK;
}

static hresult load_as_notification_only(object *self, int *answer) {
    *answer = getenv("THEIRS_IS_NOTIFIED") != NULL;
    return S_OK;
}

hresult DllGetClassObject(const guid *class_id, const guid *id, object **result) {
    for (int i = 0; i < CALLBACK_SLOTS; i++) {
        profiler_vtable[i] = factory_vtable[i % FACTORY_SLOTS] = (slot)ignore;
    }
    profiler_vtable[UNKNOWN_QUERY_INTERFACE] = factory_vtable[UNKNOWN_QUERY_INTERFACE] = (slot)query;
    factory_vtable[FACTORY_CREATE_INSTANCE] = (slot)create;
    profiler_vtable[CALLBACK_INITIALIZE] = (slot)on_initialize;
    profiler_vtable[CALLBACK_JIT_COMPILATION_STARTED] = (slot)on_compilation;
    profiler_vtable[CALLBACK_CACHED_FUNCTION_SEARCH_STARTED] = (slot)on_search;
    profiler_vtable[CALLBACK_JIT_INLINING] = (slot)on_inlining;
    profiler_vtable[CALLBACK_LOAD_AS_NOTIFICATION_ONLY] = (slot)load_as_notification_only;
    return query(&factory, id, result);
}
