/* A plugin of ABI 1.1, with its own copy of that header. Neither may ever be edited. The choice
 * `mode` makes it the twin of cells.ca, events.ca or fields.ca. Built with -DLANGUAGE, it is a
 * language whose files hold a mode's number. */
#include <stdlib.h>

#include "rulelab.h"

enum { CELLS, EVENTS, FIELDS };
enum { REACH = 2 };

typedef struct frozen {
    int64_t mode;
    float weights[(REACH + 1) * (REACH + 1)];
} frozen;

static float cone(float r, const void *context) {
    (void)context;
    return 1 - r;
}

static int32_t make(int64_t mode, void **instance, rulelab_shape *shape, rulelab_text *error) {
    if (!RULELAB_HAS(rulelab_shape, shape, work)) {
        return rulelab_fail(error, "this needs ABI 1.1");
    }
    frozen *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return rulelab_fail(error, "out of memory");
    }
    *instance = self;
    self->mode = mode;
    shape->states = 3;
    shape->range = mode == FIELDS ? (uint32_t)rulelab_kernel_reach(3) : 1;
    shape->flags = RULELAB_MAY_FAIL;
    shape->work = 10;
    return rulelab_kernel_weigh(self->weights, 3, cone, NULL, error);
}

static uint8_t next(const frozen *self, const rulelab_cell *cell) {
    uint8_t sum = (uint8_t)(rulelab_state(cell) + rulelab_count_nearest(cell, 1) + rulelab_at(cell, 1, -1));
    int changes = rulelab_cell_chance(cell, 1) < 0x80000000U && rulelab_x(cell) != rulelab_y(cell);
    return changes && self->mode == CELLS ? sum % 3 : rulelab_state(cell);
}

RULELAB_DEFINE_STEP(step_states, frozen, next)

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    const frozen *self = instance;
    for (ptrdiff_t y = 0; y < rect->height && self->mode == FIELDS; y++) {
        for (ptrdiff_t x = 0; x < rect->width; x++) {
            const float *heat = rect->src_fields[0] + (y * rect->src_stride) + x;
            rect->dst_fields[0][(y * rect->dst_stride) + x] =
                rulelab_kernel_mean(self->weights, REACH, heat, rect->src_stride);
        }
    }
    return step_states(instance, rect, error);
}

static int32_t fill(const void *instance, const rulelab_start_row *row, rulelab_text *error) {
    (void)instance, (void)error;
    for (uint32_t n = 0; n < row->width; n++) {
        uint64_t bits = rulelab_chance(row->seed, row->generation, row->x + n, row->y, 0);
        row->cells[n] = (uint8_t)(bits * 3 >> 32);
        if (row->fields != NULL) {
            row->fields[0][n] = (float)(row->x + n) / (float)row->world->width;
        }
    }
    return RULELAB_OK;
}

static void describe_needs(const void *instance, rulelab_need_list *list) {
    if (((const frozen *)instance)->mode == EVENTS) {
        list->order_mask = RULELAB_IN_ASYNC;
        list->edge_mask = RULELAB_ON_WRAP | RULELAB_ON_DEAD;
        list->width_multiple = 2;
        list->abilities = "events measures";
        rulelab_conserve(list, 1);
    }
}

static int32_t describe_events(const void *instance, rulelab_event_plan *plan) {
    static const int32_t neighbors[] = {0, -1, -1, 0, 1, 0, 0, 1};
    plan->neighbor_count = 4;
    plan->neighbors = neighbors;
    plan->rate = 1.5;
    return ((const frozen *)instance)->mode == EVENTS ? RULELAB_OK : RULELAB_NONE;
}

static int32_t apply(const void *instance, const rulelab_event_list *list, rulelab_text *error) {
    (void)instance, (void)error;
    for (size_t n = 0; n < list->count; n++) {
        uint8_t own = list->cells[list->own[n]];
        if (rulelab_event_sees(list, n, 1, 1) != 2) {
            list->cells[list->own[n]] = list->cells[list->other[n]];
            list->cells[list->other[n]] = own;
        }
    }
    return RULELAB_OK;
}

static void describe_fields(const void *instance, rulelab_field_list *list) {
    static const rulelab_field heat = {.size = sizeof heat, .name = "heat", .low = -1, .high = 1};
    list->count = ((const frozen *)instance)->mode == FIELDS;
    list->fields = &heat;
}

static void describe_measures(const void *instance, rulelab_measure_list *list) {
    static const char *const names[] = {"ones", "pairs", NULL};
    (void)instance;
    list->names = names;
    list->quantities = 1;
    list->range = 2;
}

static int32_t quantify(const void *instance, const rulelab_rect *rect, uint32_t quantity,
                        double *values, rulelab_text *error) {
    (void)instance, (void)quantity, (void)error;
    for (ptrdiff_t y = 0; y < rect->height; y++) {
        for (ptrdiff_t x = 0; x < rect->width; x++) {
            const uint8_t *cell = rect->src + (y * rect->src_stride) + x;
            values[(y * rect->width) + x] = cell[0] == 1 && cell[2] == 1;
        }
    }
    return RULELAB_OK;
}

static int32_t finish(const void *instance, const rulelab_totals *totals, double *values,
                      rulelab_text *error) {
    (void)instance, (void)error;
    values[0] = totals->counts[1];
    values[1] = totals->sums[0];
    return RULELAB_OK;
}

static int32_t icon(const void *instance, uint8_t state, rulelab_icon *icon) {
    (void)instance;
    icon->side = 2;
    icon->is_tinted = 1;
    icon->pixels[state] = 0xffffffffU;
    return RULELAB_OK;
}

static const void *rule_extension(const char *name) {
    static const rulelab_start start = {.size = sizeof start, .fill = fill};
    static const rulelab_needs needs = {.size = sizeof needs, .describe = describe_needs};
    static const rulelab_events events = {sizeof events, describe_events, apply};
    static const rulelab_fields fields = {.size = sizeof fields, .describe = describe_fields};
    static const rulelab_measures measures = {sizeof measures, describe_measures, quantify, finish};
    static const rulelab_states states = {.size = sizeof states, .icon = icon};
    const char *const names[] = {"start", "needs", "events", "fields", "measures", "states"};
    const void *const tables[] = {&start, &needs, &events, &fields, &measures, &states};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        if (strcmp(name, names[n]) == 0) {
            return tables[n];
        }
    }
    return NULL;
}

#ifdef LANGUAGE

static int32_t compile(const rulelab_source *source, rulelab_program *program,
                       rulelab_text *error) {
    static const int64_t modes[] = {CELLS, EVENTS, FIELDS};
    if (source->text_length == 0 || source->text[0] < '0' || source->text[0] > '2') {
        return rulelab_fail(error, "expected a mode's number");
    }
    program->handle = &modes[source->text[0] - '0'];
    program->order = RULELAB_ORDER_SYNC;
    return RULELAB_OK;
}

static int32_t create(const void *handle, const rulelab_value *const *values, void **instance,
                      rulelab_shape *shape, rulelab_text *error) {
    (void)values;
    return make(*(const int64_t *)handle, instance, shape, error);
}

static const void *program_extension(const void *handle, const char *name) {
    (void)handle;
    return rule_extension(name);
}

static const void *extension(const char *name) {
    static const rulelab_language language = {
        .size = sizeof language, .file_extension = "mode", .compile = compile, .create = create,
        .destroy = free, .step = step, .extension = program_extension, .line_comment = "#"};
    return strcmp(name, "language") == 0 ? &language : NULL;
}

static const rulelab_table table = {
    .size = sizeof table, .abi_major = RULELAB_ABI_MAJOR, .abi_minor = RULELAB_ABI_MINOR,
    .id = "modes", .title = "Modes", .extension = extension};

#else

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    return make(values[0]->integer, instance, shape, error);
}

static const char *const modes[] = {"cells", "events", "fields", NULL};
static const rulelab_param mode = {.size = sizeof mode, .kind = RULELAB_KIND_CHOICE, .key = "mode",
                                   .default_value = "cells", .choices = modes};
static const rulelab_table table = {
    .size = sizeof table, .abi_major = RULELAB_ABI_MAJOR, .abi_minor = RULELAB_ABI_MINOR,
    .id = "frozen", .title = "Frozen", .params = &mode, .param_count = 1, .create = create,
    .destroy = free, .step = step, .extension = rule_extension};

#endif

const rulelab_table *rulelab_plugin(void) { return &table; }
