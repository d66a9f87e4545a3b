// Reads a method's name from the metadata in its assembly's image, as laid out
// in ECMA-335, partition II, sections 22, 24 and 25.
//
// The runtime has an interface for this, but lending it converts the assembly's
// metadata to a writable form that is slower for the runtime ever after. That
// cost the C# compiler a tenth more CPU time. The runtime has checked the
// headers of any image that it runs, so only indexes are checked here.
#include "agent.h"

#include <string.h>

enum table {
    MODULE, TYPE_REF, TYPE_DEF, FIELD_PTR, FIELD, METHOD_PTR, METHOD_DEF, PARAM_PTR, PARAM, INTERFACE_IMPL, MEMBER_REF,
    CONSTANT, CUSTOM_ATTRIBUTE, FIELD_MARSHAL, DECL_SECURITY, CLASS_LAYOUT, FIELD_LAYOUT, STAND_ALONE_SIG, EVENT_MAP,
    EVENT_PTR, EVENT, PROPERTY_MAP, PROPERTY_PTR, PROPERTY, METHOD_SEMANTICS, METHOD_IMPL, MODULE_REF, TYPE_SPEC,
    IMPL_MAP, FIELD_RVA, ENC_LOG, ENC_MAP, ASSEMBLY, ASSEMBLY_PROCESSOR, ASSEMBLY_OS, ASSEMBLY_REF,
    ASSEMBLY_REF_PROCESSOR, ASSEMBLY_REF_OS, FILE_REF, EXPORTED_TYPE, MANIFEST_RESOURCE, NESTED_CLASS, GENERIC_PARAM,
    METHOD_SPEC, GENERIC_PARAM_CONSTRAINT, MAX_TABLES = 64,
};

#define BIT(table) (UINT64_C(1) << (table))

struct metadata {
    const char *strings;
    uint32_t strings_size;
    uint32_t rows[MAX_TABLES], row_size[NESTED_CLASS + 1];
    const uint8_t *tables[NESTED_CLASS + 1];
    uint32_t string_width, type_width, method_width; // of an index, in bytes
};

static uint32_t read_number(const uint8_t *at, uint32_t width) {
    uint32_t value = 0;
    memcpy(&value, at, width);
    return value;
}

// A flat image is the file as it is. Otherwise its sections lie at their addresses.
static const uint8_t *at_address(const uint8_t *image, bool flat, uint32_t address) {
    if (!flat) {
        return image + address;
    }
    const uint8_t *pe = image + read_number(image + 0x3C, 4);
    const uint8_t *section = pe + 24 + read_number(pe + 20, 2);
    for (uint32_t count = read_number(pe + 6, 2); count > 0; count--, section += 40) {
        uint32_t offset = address - read_number(section + 12, 4);
        if (offset < read_number(section + 16, 4)) {
            return image + read_number(section + 20, 4) + offset;
        }
    }
    return NULL;
}

static const uint8_t *find_root(const uint8_t *image, bool flat) {
    enum { PE32_PLUS = 0x20B, CLI_DIRECTORY = 14 };
    if (memcmp(image, "MZ", 2) != 0) {
        return NULL;
    }
    const uint8_t *optional_header = image + read_number(image + 0x3C, 4) + 24;
    const uint8_t *directories = optional_header + (read_number(optional_header, 2) == PE32_PLUS ? 112 : 96);
    const uint8_t *cli_header = at_address(image, flat, read_number(directories + 8 * CLI_DIRECTORY, 4));
    const uint8_t *root = cli_header != NULL ? at_address(image, flat, read_number(cli_header + 8, 4)) : NULL;
    return root != NULL && memcmp(root, "BSJB", 4) == 0 ? root : NULL;
}

static const uint8_t *find_stream(const uint8_t *root, const char *name, uint32_t *size) {
    const uint8_t *header = root + 20 + read_number(root + 12, 4);
    for (uint32_t count = read_number(header - 2, 2); count > 0; count--) {
        const char *found = (const char *)header + 8;
        if (strcmp(found, name) == 0) {
            *size = read_number(header + 4, 4);
            return root + read_number(header, 4);
        }
        header += 8 + (strlen(found) / 4 + 1) * 4;
    }
    return NULL;
}

// The width of an index into any of some tables, with some bits that say which.
static uint32_t index_width(const struct metadata *m, int tag_bits, uint64_t tables) {
    for (; tables != 0; tables &= tables - 1) {
        if (m->rows[__builtin_ctzll(tables)] >= UINT32_C(1) << (16 - tag_bits)) {
            return 4;
        }
    }
    return 2;
}

// Tables follow one another, so to find one takes the size of all before it.
static void measure_rows(struct metadata *m, uint8_t wide_heaps) {
    uint32_t string = wide_heaps & 1 ? 4 : 2, guid_index = wide_heaps & 2 ? 4 : 2, blob = wide_heaps & 4 ? 4 : 2;
    uint32_t type = index_width(m, 0, BIT(TYPE_DEF)), method = index_width(m, 0, BIT(METHOD_DEF));
    uint32_t field = index_width(m, 0, BIT(FIELD));
    uint32_t any_type = index_width(m, 2, BIT(TYPE_DEF) | BIT(TYPE_REF) | BIT(TYPE_SPEC));
    uint32_t implementation = index_width(m, 2, BIT(FILE_REF) | BIT(ASSEMBLY_REF) | BIT(EXPORTED_TYPE));
    uint64_t methods = BIT(METHOD_DEF) | BIT(MEMBER_REF);
    uint64_t member_parents = BIT(TYPE_DEF) | BIT(TYPE_REF) | BIT(TYPE_SPEC) | BIT(MODULE_REF) | BIT(METHOD_DEF);
    uint64_t attribute_parents = member_parents | BIT(MEMBER_REF) | BIT(FIELD) | BIT(PARAM) | BIT(INTERFACE_IMPL) |
                                 BIT(MODULE) | BIT(DECL_SECURITY) | BIT(PROPERTY) | BIT(EVENT) | BIT(STAND_ALONE_SIG) |
                                 BIT(ASSEMBLY) | BIT(ASSEMBLY_REF) | BIT(FILE_REF) | BIT(EXPORTED_TYPE) |
                                 BIT(MANIFEST_RESOURCE) | BIT(GENERIC_PARAM) | BIT(GENERIC_PARAM_CONSTRAINT) | BIT(METHOD_SPEC);
    const uint32_t sizes[NESTED_CLASS + 1] = {
        [MODULE] = 2 + string + 3 * guid_index,
        [TYPE_REF] = index_width(m, 2, BIT(MODULE) | BIT(MODULE_REF) | BIT(ASSEMBLY_REF) | BIT(TYPE_REF)) + 2 * string,
        [TYPE_DEF] = 4 + 2 * string + any_type + field + method,
        [FIELD] = 2 + string + blob,
        [METHOD_DEF] = 8 + string + blob + index_width(m, 0, BIT(PARAM)),
        [PARAM] = 4 + string,
        [INTERFACE_IMPL] = type + any_type,
        [MEMBER_REF] = index_width(m, 3, member_parents) + string + blob,
        [CONSTANT] = 2 + index_width(m, 2, BIT(FIELD) | BIT(PARAM) | BIT(PROPERTY)) + blob,
        [CUSTOM_ATTRIBUTE] = index_width(m, 5, attribute_parents) + index_width(m, 3, methods) + blob,
        [FIELD_MARSHAL] = index_width(m, 1, BIT(FIELD) | BIT(PARAM)) + blob,
        [DECL_SECURITY] = 2 + index_width(m, 2, BIT(TYPE_DEF) | BIT(METHOD_DEF) | BIT(ASSEMBLY)) + blob,
        [CLASS_LAYOUT] = 6 + type,
        [FIELD_LAYOUT] = 4 + field,
        [STAND_ALONE_SIG] = blob,
        [EVENT_MAP] = type + index_width(m, 0, BIT(EVENT)),
        [EVENT] = 2 + string + any_type,
        [PROPERTY_MAP] = type + index_width(m, 0, BIT(PROPERTY)),
        [PROPERTY] = 2 + string + blob,
        [METHOD_SEMANTICS] = 2 + method + index_width(m, 1, BIT(EVENT) | BIT(PROPERTY)),
        [METHOD_IMPL] = type + 2 * index_width(m, 1, methods),
        [MODULE_REF] = string,
        [TYPE_SPEC] = blob,
        [IMPL_MAP] = 2 + index_width(m, 1, BIT(FIELD) | BIT(METHOD_DEF)) + string + index_width(m, 0, BIT(MODULE_REF)),
        [FIELD_RVA] = 4 + field,
        [ASSEMBLY] = 16 + blob + 2 * string,
        [ASSEMBLY_REF] = 12 + 2 * blob + 2 * string,
        [FILE_REF] = 4 + string + blob,
        [EXPORTED_TYPE] = 8 + 2 * string + implementation,
        [MANIFEST_RESOURCE] = 8 + string + implementation,
        [NESTED_CLASS] = 2 * type,
    };
    memcpy(m->row_size, sizes, sizeof sizes);
    m->string_width = string, m->type_width = type, m->method_width = method;
}

// Gives up on the layouts that only edited or obfuscated assemblies have.
static bool find_tables(const uint8_t *root, struct metadata *m) {
    enum { HEAP_WIDTHS = 7 };
    uint32_t stream_size = 0;
    const uint8_t *stream = find_stream(root, "#~", &stream_size);
    m->strings = (const char *)find_stream(root, "#Strings", &m->strings_size);
    if (stream == NULL || m->strings == NULL || (stream[6] & ~HEAP_WIDTHS) != 0) {
        return false;
    }
    uint64_t present, offset = 24;
    memcpy(&present, stream + 8, sizeof present);
    for (; present != 0; present &= present - 1, offset += 4) {
        m->rows[__builtin_ctzll(present)] = read_number(stream + offset, 4);
    }
    measure_rows(m, stream[6]);
    for (int table = 0; table <= NESTED_CLASS; table++) {
        m->tables[table] = stream + offset;
        offset += (uint64_t)m->rows[table] * m->row_size[table];
        if (offset > stream_size || (m->rows[table] > 0 && m->row_size[table] == 0)) {
            return false;
        }
    }
    return true;
}

// Rows count from 1. Reading outside a table gives 0, which is no row and the empty string.
static uint32_t cell(const struct metadata *m, enum table table, uint32_t row, uint32_t offset, uint32_t width) {
    return row - 1 < m->rows[table] ? read_number(m->tables[table] + (size_t)(row - 1) * m->row_size[table] + offset, width) : 0;
}

// Finds the last row whose value in a sorted column is at most the one given.
static uint32_t last_row_up_to(const struct metadata *m, enum table table, uint32_t offset, uint32_t width, uint32_t value) {
    uint32_t low = 0, high = m->rows[table];
    while (low < high) {
        uint32_t middle = high - (high - low) / 2;
        if (cell(m, table, middle, offset, width) <= value) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static size_t append_string(const struct metadata *m, enum table table, uint32_t row, uint32_t offset, struct text *name) {
    uint32_t index = cell(m, table, row, offset, m->string_width);
    if (index >= m->strings_size) {
        return 0;
    }
    size_t length = strnlen(m->strings + index, m->strings_size - index);
    text_append_bytes(name, m->strings + index, length);
    return length;
}

static void append_type(const struct metadata *m, uint32_t type, int depth, struct text *name) {
    enum { NAME_OFFSET = 4 }; // and the namespace is next
    uint32_t nesting = last_row_up_to(m, NESTED_CLASS, 0, m->type_width, type);
    if (nesting != 0 && cell(m, NESTED_CLASS, nesting, 0, m->type_width) == type && depth < MAX_NESTING) {
        append_type(m, cell(m, NESTED_CLASS, nesting, m->type_width, m->type_width), depth + 1, name);
        text_append(name, "+");
    }
    if (append_string(m, TYPE_DEF, type, NAME_OFFSET + m->string_width, name) > 0) {
        text_append(name, ".");
    }
    append_string(m, TYPE_DEF, type, NAME_OFFSET, name);
}

bool image_method_name(const uint8_t *image, bool flat, uint32_t method, struct text *name) {
    enum { NAME_OFFSET = 8 };
    struct metadata m = {0};
    const uint8_t *root = find_root(image, flat);
    if (root == NULL || !find_tables(root, &m) || method > m.rows[METHOD_DEF]) {
        return false;
    }
    // A type's last column is the first of its run of methods.
    uint32_t type = last_row_up_to(&m, TYPE_DEF, m.row_size[TYPE_DEF] - m.method_width, m.method_width, method);
    append_type(&m, type, 0, name);
    text_append(name, ":");
    append_string(&m, METHOD_DEF, method, NAME_OFFSET, name);
    return true;
}
