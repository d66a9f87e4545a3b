// The parts of CoreCLR's binary interfaces that the agent uses.
//
// The runtime's headers are C++ and do not ship with it, so methods are named
// here by their place in a virtual table. The profiling and metadata interfaces
// never change. The JIT's interfaces may change in any major release, and what
// is said of them here holds for .NET 8, 9 and 10.
#ifndef SLOTS_H
#define SLOTS_H

#include <stdint.h>

typedef int32_t hresult;
#define S_OK ((hresult)0)
#define E_CANCEL_ACTIVATION ((hresult)0x80131375)

// Any function converts to this type and back without a warning.
typedef void (*slot)(void);

// A C++ or COM object begins with a pointer to its virtual table.
typedef struct {
    const slot *vtable;
} object;

// Before its first slot, a C++ table has an offset and the type's description.
enum { VTABLE_PREFIX = 2 };

// METHOD gives a slot the type of a function that takes the object first.
#define METHOD(table, index, result, ...) ((result(*)(object *, ##__VA_ARGS__))(table)[index])

typedef struct {
    uint32_t a;
    uint16_t b, c;
    uint8_t d[8];
} guid;

enum { // IUnknown and IClassFactory
    UNKNOWN_QUERY_INTERFACE = 0,
    UNKNOWN_RELEASE = 2,
    FACTORY_CREATE_INSTANCE = 3,
    FACTORY_SLOTS = 5,
};

enum { // ICorProfilerCallback11
    CALLBACK_INITIALIZE = 3,
    CALLBACK_SHUTDOWN = 4,
    CALLBACK_JIT_COMPILATION_STARTED = 23,
    CALLBACK_JIT_COMPILATION_FINISHED = 24,
    CALLBACK_CACHED_FUNCTION_SEARCH_STARTED = 25,
    CALLBACK_JIT_INLINING = 28,
    CALLBACK_RUNTIME_SUSPEND_STARTED = 42,
    CALLBACK_RUNTIME_RESUME_STARTED = 45,
    CALLBACK_GC_FINISHED = 75,
    CALLBACK_REJIT_COMPILATION_STARTED = 83, // of a method that another profiler rewrote
    CALLBACK_REJIT_COMPILATION_FINISHED = 85,
    CALLBACK_LOAD_AS_NOTIFICATION_ONLY = 97,
    CALLBACK_SLOTS = 128, // more than it has
};

enum { // ICorProfilerInfo5
    INFO_GET_FUNCTION_INFO = 15,
    INFO_GET_MODULE_METADATA = 21,
    INFO_GET_RUNTIME_INFORMATION = 67,
    INFO_GET_MODULE_INFO2 = 70,
    INFO_SET_EVENT_MASK2 = 82,
};

enum { // COR_PRF_MONITOR, COR_PRF_HIGH_MONITOR and COR_PRF_SUSPEND_REASON
    MONITOR_JIT_COMPILATION = 0x20,
    MONITOR_SUSPENDS = 0x10000,
    MONITOR_CACHE_SEARCHES = 0x20000,
    HIGH_MONITOR_BASIC_GC = 0x10, // unlike full GC events, leaves concurrent GC on
    SUSPEND_FOR_GC = 1,
    SUSPEND_FOR_GC_PREP = 7,
};

enum { // COR_PRF_MODULE_FLAGS and CorOpenFlags
    MODULE_DYNAMIC = 0x4,
    MODULE_FLAT_LAYOUT = 0x20,
    METADATA_READ_ONLY = 0,
};

enum { // IMetaDataImport
    METADATA_GET_TYPE_DEF_PROPS = 12,
    METADATA_GET_METHOD_PROPS = 30,
    METADATA_GET_NESTED_CLASS_PROPS = 62,
};

enum { // ICorJitCompiler
    JIT_COMPILE_METHOD = 0,
    JIT_SLOTS = 8, // more than it has
};

enum { // ICorJitHost
    HOST_ALLOCATE_MEMORY,
    HOST_FREE_MEMORY,
    HOST_GET_INT_CONFIG_VALUE,
    HOST_GET_STRING_CONFIG_VALUE,
    HOST_FREE_STRING_CONFIG_VALUE,
    HOST_ALLOCATE_SLAB,
    HOST_FREE_SLAB,
    HOST_SLOTS,
};

enum { // ICorJitInfo. The slot of getJitFlags is measured at start-up.
    JIT_INFO_SET_METHOD_ATTRIBS_8 = 2,
    JIT_INFO_SET_METHOD_ATTRIBS_9 = 3, // and 10
    JIT_INFO_REPORT_INLINING_8 = 8,
    JIT_INFO_REPORT_INLINING_9 = 10, // and 10
    JIT_INFO_SLOTS = 256, // more than it has
    ATTRIB_BAD_INLINEE = 1,
    ATTRIB_SWITCHED_TO_OPTIMIZED = 4,
    ATTRIB_SWITCHED_TO_MIN_OPT = 8,
    INLINE_PASS = 0,
};

enum { // the first word of CORJIT_FLAGS
    JIT_FLAG_DEBUG_CODE = 1 << 2,
    JIT_FLAG_MIN_OPT = 1 << 5,
    JIT_FLAG_OSR = 1 << 7,
    JIT_FLAG_INSTRUMENT = 1 << 18,
    JIT_FLAG_INSTRUMENT_IF_LOOPS = 1 << 19,
    JIT_FLAG_TIER0 = 1 << 26,
    JIT_FLAG_TIER1 = 1 << 27,
};

// The start of CORINFO_METHOD_INFO. The JIT's handle for a method is also the
// profiler's FunctionID.
typedef struct {
    void *function;
} method_info;

typedef int (*compile_method_fn)(object *jit, object *jit_info, method_info *method, uint32_t flags,
                                 uint8_t **entry, uint32_t *code_size);

// What libclrjit.so exports.
typedef void (*jit_startup_fn)(object *host);
typedef object *(*get_jit_fn)(void);

#endif
