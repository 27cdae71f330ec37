/* Prints what it gets for its file parameter. Every cell flips. */
#include <stdio.h>

#include "rulelab.h"

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    const rulelab_value *file = values[0];
    (void)instance, (void)error;
    if (RULELAB_HAS(rulelab_value, file, file_text) && file->file_text != NULL) {
        printf("%zu bytes, text of %zu: [%s]\n", file->data_length, (size_t)file->file_text_length,
               file->file_text);
    } else {
        printf("%zu bytes, no text\n", file->data_length);
    }
    (void)fflush(stdout);
    shape->states = 2;
    shape->range = 1;
    return RULELAB_OK;
}

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    (void)instance, (void)error;
    for (ptrdiff_t y = 0; y < rect->height; y++) {
        for (ptrdiff_t x = 0; x < rect->width; x++) {
            rect->dst[y * rect->dst_stride + x] = !rect->src[y * rect->src_stride + x];
        }
    }
    return RULELAB_OK;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_param param = {
        .size = sizeof param,
        .kind = RULELAB_KIND_FILE,
        .key = "file",
        .default_value = "",
        .extension = "txt",
    };
    static const rulelab_table table = {
        .size = sizeof table,
        .abi_major = RULELAB_ABI_MAJOR,
        .abi_minor = RULELAB_ABI_MINOR,
        .id = "echo",
        .title = "Echo",
        .params = &param,
        .param_count = 1,
        .create = create,
        .step = step,
    };
    return &table;
}
