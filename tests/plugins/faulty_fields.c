/* Heat that spreads, with one deliberate fault, chosen by -DFAULT=... */
#include "rulelab.h"

enum fault {
    NONE, LEAVES_UNWRITTEN, WRITES_OUTSIDE, READS_TOO_FAR, FALSELY_QUIESCENT, BAD_NAME, BAD_RANGE,
    TOO_MANY, NEEDS_THE_PLANE
};

#ifndef FAULT
#define FAULT NONE
#endif

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    (void)values;
    (void)error;
    *instance = NULL;
    shape->states = 2;
    shape->range = 1;
    shape->flags = RULELAB_PURE | RULELAB_QUIESCENT | RULELAB_FIELDS_ALONE;
    return RULELAB_OK;
}

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    const int reach = FAULT == READS_TOO_FAR ? 2 : 1;
    const uint32_t width = FAULT == LEAVES_UNWRITTEN ? rect->width - 1 : rect->width;
    const float gain = FAULT == FALSELY_QUIESCENT ? 0.25F : 0.0F;
    (void)instance;
    (void)error;
    for (ptrdiff_t row = 0; row < rect->height; row++) {
        const float *now = rect->src_fields[0] + (row * rect->src_stride);
        float *next = rect->dst_fields[0] + (row * rect->dst_stride);
        for (ptrdiff_t column = 0; column < width; column++) {
            next[column] = ((now[column - reach] + now[column + 1]) / 2) + gain;
        }
        if (FAULT == WRITES_OUTSIDE) {
            next[-1] = 0;
        }
    }
    return RULELAB_OK;
}

static void describe_fields(const void *instance, rulelab_field_list *list) {
    static const rulelab_field heat = {
        .size = sizeof(rulelab_field),
        .rest = 0.5F,
        .name = FAULT == BAD_NAME ? "state" : "heat",
        .low = 0,
        .high = FAULT == BAD_RANGE ? 0 : 1,
    };
    (void)instance;
    list->count = FAULT == TOO_MANY ? RULELAB_MAX_FIELDS + 1 : 1;
    list->fields = &heat;
}

static void describe_needs(const void *instance, rulelab_need_list *list) {
    (void)instance;
    list->edge_mask = FAULT == NEEDS_THE_PLANE ? RULELAB_ON_PLANE : 0;
    list->abilities = "fields";
}

static const void *extension(const char *name) {
    static const rulelab_fields fields = {sizeof(rulelab_fields), describe_fields};
    static const rulelab_needs needs = {sizeof(rulelab_needs), describe_needs};
    if (strcmp(name, "fields") == 0) {
        return &fields;
    }
    return strcmp(name, "needs") == 0 ? &needs : NULL;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_table table = {
        .size = sizeof(rulelab_table),
        .abi_major = RULELAB_ABI_MAJOR,
        .abi_minor = RULELAB_ABI_MINOR,
        .id = "faulty",
        .title = "Faulty fields",
        .create = create,
        .step = step,
        .extension = extension,
    };
    return &table;
}
