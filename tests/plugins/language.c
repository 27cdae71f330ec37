/* A language, of which each file is a few digits: what states 0, 1, 2 and so on become. A cell in
 * the last state instead takes a draw that it shares with its right-hand neighbor. */
#include <stdio.h>
#include <stdlib.h>

#include "rulelab.h"

static int32_t compile(const rulelab_source *source, rulelab_program *program,
                       rulelab_text *error) {
    size_t digits = strspn(source->text, "0123456789");
    if (digits < 2 || source->text[digits] != '\n') {
        (void)snprintf(error->data, error->capacity, "%s:1:%zu: expected a digit", source->name,
                       digits + 1);
        return RULELAB_ERROR;
    }
    char *text = calloc(digits + 1, 1);
    if (text == NULL) {
        return rulelab_fail(error, "out of memory");
    }
    program->handle = memcpy(text, source->text, digits);
    program->about = "Digits.";
    return RULELAB_OK;
}

static int32_t create(const void *handle, const rulelab_value *const *values, void **instance,
                      rulelab_shape *shape, rulelab_text *error) {
    (void)values, (void)error;
    *instance = (void *)handle;
    shape->states = (uint32_t)strlen(handle) + 1;
    shape->range = 1;
    return RULELAB_OK;
}

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    const char *digits = instance;
    (void)error;
    for (ptrdiff_t y = 0; y < rect->height; y++) {
        for (ptrdiff_t x = 0; x < rect->width; x++) {
            char digit = digits[rect->src[y * rect->src_stride + x]];
            uint32_t bits = 0;
            (void)rulelab_neighbor_chance(rect, rect->x + x + 1, rect->y + y, 0, &bits);
            rect->dst[y * rect->dst_stride + x] = (uint8_t)(digit ? digit - '0' : bits >> 31);
        }
    }
    return RULELAB_OK;
}

/* The bottom row starts in the last state. */
static int32_t fill(const void *instance, const rulelab_start_row *row, rulelab_text *error) {
    int is_bottom = row->y == row->world->top + row->world->height - 1;
    (void)error;
    memset(row->cells, is_bottom ? (int)strlen(instance) : 0, row->width);
    return RULELAB_OK;
}

static const void *program_extension(const void *handle, const char *name) {
    static const rulelab_start start = {.size = sizeof start, .fill = fill};
    (void)handle;
    return strcmp(name, "start") == 0 ? &start : NULL;
}

static const void *extension(const char *name) {
    static const rulelab_language language = {
        .size = sizeof language,
        .file_extension = "digits",
        .compile = compile,
        .create = create,
        .step = step,
        .extension = program_extension,
    };
    return strcmp(name, "language") == 0 ? &language : NULL;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_table table = {
        .size = sizeof table,
        .abi_major = RULELAB_ABI_MAJOR,
        .abi_minor = RULELAB_ABI_MINOR,
        .id = "digits",
        .title = "Digits",
        .extension = extension,
    };
    return &table;
}
