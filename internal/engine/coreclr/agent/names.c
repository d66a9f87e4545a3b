// A method's name is Namespace.Outer+Inner:Method, from its metadata. Overloads
// and instantiations share it, and it is the same on every release of .NET.
#include "agent.h"

#include <stdlib.h>
#include <string.h>

enum {
    NAME_CAPACITY = 2048, // compilers and the runtime stop at 1,023 bytes
    TOKEN_ROW = 0x00FFFFFF,
    TYPE_VISIBILITY = 7,
    FIRST_NESTED_VISIBILITY = 2,
};

static const guid metadata_import_id = {0x7DAC8207, 0xD3AE, 0x4C75, {0x9B, 0x67, 0x92, 0x80, 0x1A, 0x49, 0x7D, 0x44}};

static object *info;

void names_start(object *profiler_info) { info = profiler_info; }

static bool append_type(object *metadata, uint32_t type, int depth, uint16_t *buffer, struct text *name) {
    uint32_t flags, outer, length, base;
    hresult (*get_properties)(object *, uint32_t, uint16_t *, uint32_t, uint32_t *, uint32_t *, uint32_t *) =
        METHOD(metadata->vtable, METADATA_GET_TYPE_DEF_PROPS, hresult, uint32_t, uint16_t *, uint32_t, uint32_t *, uint32_t *, uint32_t *);
    if (depth > MAX_NESTING || get_properties(metadata, type, NULL, 0, &length, &flags, &base) < 0) {
        return false;
    }
    if ((flags & TYPE_VISIBILITY) >= FIRST_NESTED_VISIBILITY) {
        if (METHOD(metadata->vtable, METADATA_GET_NESTED_CLASS_PROPS, hresult, uint32_t, uint32_t *)(metadata, type, &outer) < 0 ||
            !append_type(metadata, outer, depth + 1, buffer, name)) {
            return false;
        }
        text_append(name, "+");
    }
    if (get_properties(metadata, type, buffer, NAME_CAPACITY, &length, &flags, &base) < 0) {
        return false;
    }
    text_append_utf16(name, buffer);
    return true;
}

static bool append_method(object *metadata, uint32_t method, struct text *name) {
    uint16_t own_name[NAME_CAPACITY], type_name[NAME_CAPACITY];
    uint32_t type, length;
    hresult result = METHOD(metadata->vtable, METADATA_GET_METHOD_PROPS, hresult, uint32_t, uint32_t *, uint16_t *, uint32_t,
                            uint32_t *, void *, void *, void *, void *, void *)(
        metadata, method, &type, own_name, NAME_CAPACITY, &length, NULL, NULL, NULL, NULL, NULL);
    if (result < 0 || !append_type(metadata, type, 0, type_name, name)) {
        return false;
    }
    text_append(name, ":");
    text_append_utf16(name, own_name);
    return true;
}

// Copies a name without what looks like an instantiation or a signature, and
// reports whether its angle brackets were balanced.
static bool append_key(const char *name, bool heed_angles, struct text *key) {
    int angles = 0, brackets = 0;
    for (const char *c = name; *c != '\0'; c++) {
        if (heed_angles && brackets == 0 && (*c == '<' || angles > 0)) {
            angles += (*c == '<') - (*c == '>');
        } else if (*c == '[' || brackets > 0) {
            brackets += (*c == '[') - (*c == ']');
            continue;
        } else if (*c == '(' && c != name) {
            break;
        }
        text_append_bytes(key, c, 1);
    }
    return angles == 0;
}

// F# allows brackets in a name, which in a printed one cannot be told from a
// signature. So the rule for printed names, in catalog/names_coreclr.go, applies
// here too, and both ways lead to one key.
static void reduce_to_key(struct text *name) {
    if (name->length == 0 || strpbrk(name->bytes, "[(") == NULL) {
        return;
    }
    struct text key = {0};
    if (!append_key(name->bytes, true, &key)) {
        text_free(&key);
        append_key(name->bytes, false, &key);
    }
    text_free(name);
    *name = key;
}

static bool name_from_image(void *module, uint32_t method, struct text *name) {
    const uint8_t *image = NULL;
    uint32_t flags = 0;
    hresult result = METHOD(info->vtable, INFO_GET_MODULE_INFO2, hresult, void *, const uint8_t **, uint32_t, uint32_t *,
                            uint16_t *, void **, uint32_t *)(info, module, &image, 0, NULL, NULL, NULL, &flags);
    return result >= 0 && image != NULL && !(flags & MODULE_DYNAMIC) &&
           image_method_name(image, flags & MODULE_FLAT_LAYOUT, method & TOKEN_ROW, name);
}

// For methods that no image holds, such as those of Reflection.Emit and hot reload.
static void name_from_runtime(void *module, uint32_t method, struct text *name) {
    object *metadata = NULL;
    hresult result = METHOD(info->vtable, INFO_GET_MODULE_METADATA, hresult, void *, uint32_t, const guid *, object **)(
        info, module, METADATA_READ_ONLY, &metadata_import_id, &metadata);
    if (result < 0 || metadata == NULL) {
        return;
    }
    if (!append_method(metadata, method, name)) {
        text_free(name);
    }
    METHOD(metadata->vtable, UNKNOWN_RELEASE, uint32_t)(metadata);
}

void name_of(void *function, struct text *name) {
    void *module = NULL;
    uint32_t method = 0;
    hresult result = METHOD(info->vtable, INFO_GET_FUNCTION_INFO, hresult, void *, void **, void **, uint32_t *)(
        info, function, NULL, &module, &method);
    if (result < 0 || (method & TOKEN_ROW) == 0) {
        return;
    }
    if (!name_from_image(module, method, name)) {
        name_from_runtime(module, method, name);
    }
    reduce_to_key(name);
}

// The runtime lends its metadata only during a callback, so a name is kept from
// the callback before a compilation to the one after it. Compilations nest.
struct announcement {
    void *function;
    struct text name;
    struct announcement *outer;
};
static __thread struct announcement *announced;

static struct announcement *find_announcement(void *function) {
    struct announcement *found = announced;
    while (found != NULL && found->function != function) {
        found = found->outer;
    }
    return found;
}

hresult on_compilation_started(object *self, void *function) {
    (void)self;
    struct announcement *announcement = must(malloc(sizeof *announcement));
    *announcement = (struct announcement){.function = function, .outer = announced};
    name_of(function, &announcement->name);
    announced = announcement;
    return S_OK;
}

// Also drops the inner ones, which an exception kept from finishing.
hresult on_compilation_finished(object *self, void *function) {
    (void)self;
    const struct announcement *finished = find_announcement(function);
    for (const struct announcement *rest = finished != NULL ? finished->outer : announced; announced != rest;) {
        struct announcement *dropped = announced;
        announced = dropped->outer;
        text_free(&dropped->name);
        free(dropped);
    }
    return S_OK;
}

struct text announced_name(void *function) {
    const struct announcement *announcement = find_announcement(function);
    return announcement != NULL ? announcement->name : (struct text){0};
}
