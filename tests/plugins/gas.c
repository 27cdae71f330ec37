/* The rule of gas.ca, with the extensions "events", "needs" and "measures".
 * -DFAULT=... gives it one deliberate fault. */
#include "rulelab.h"

enum fault {
    NONE, THIRD_CELL, VARIES_BY_LIST, INVALID_STATE, LEAKS, FAR_NEIGHBOR, NEGATIVE_RATE,
    UNKNOWN_ABILITY, NO_WORLD, TAKEN_NAME, UNWRITTEN_MEASURE, QUANTITY_IGNORES_X, MEASURE_CRASHES
};

#ifndef FAULT
#define FAULT NONE
#endif

enum { EMPTY, PARTICLE, GLUE };

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    (void)values, (void)instance, (void)error;
    shape->states = 3;
    shape->range = 1;
    shape->flags = RULELAB_QUIESCENT;
    return RULELAB_OK;
}

static void describe_needs(const void *instance, rulelab_need_list *list) {
    (void)instance;
    list->order_mask = FAULT == NO_WORLD ? RULELAB_IN_SYNC : 0;
    list->height_multiple = 3;
    list->abilities = FAULT == UNKNOWN_ABILITY ? "events teleport" : "events measures";
    for (int state = EMPTY; state <= GLUE; state++) {
        rulelab_conserve(list, (uint8_t)state);
    }
}

static int32_t describe_events(const void *instance, rulelab_event_plan *plan) {
    static const int32_t neighbors[] = {0, -1, -1, 0, 1, 0, 0, FAULT == FAR_NEIGHBOR ? 2 : 1};
    (void)instance;
    plan->neighbor_count = 4;
    plan->neighbors = neighbors;
    plan->rate = FAULT == NEGATIVE_RATE ? -1 : 1.5;
    return RULELAB_OK;
}

static int32_t apply(const void *instance, const rulelab_event_list *list, rulelab_text *error) {
    (void)instance, (void)error;
    for (size_t n = 0; n < list->count; n++) {
        uint8_t *own = &list->cells[list->own[n]];
        uint8_t *other = &list->cells[list->other[n]];
        int64_t x = list->world->left + (list->own[n] % list->stride);
        int64_t y = list->world->top + (list->own[n] / list->stride);
        uint64_t seed = FAULT == VARIES_BY_LIST ? n : rulelab_event_seed(list, n);
        uint32_t dice = rulelab_chance(seed, list->generation, x, y, 0);
        if (rulelab_event_sees(list, n, 1, 0) != GLUE || dice < UINT32_C(1) << 31) {
            uint8_t state = *own;
            *own = *other;
            *other = state;
        }
        if (FAULT == LEAKS && own == other) {
            *own = EMPTY;
        } else if (FAULT == INVALID_STATE) {
            *own = 3;
        } else if (FAULT == THIRD_CELL) {
            list->cells[0] = *own;
        }
    }
    return RULELAB_OK;
}

static void describe_measures(const void *instance, rulelab_measure_list *list) {
    static const char *const names[] = {"particles", FAULT == TAKEN_NAME ? "seed" : "gaps", NULL};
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
            double value = *cell == PARTICLE && cell[(2 * rect->src_stride) - 1] == EMPTY;
            values[(y * rect->width) + x] = FAULT == QUANTITY_IGNORES_X ? (double)x : value;
        }
    }
    return RULELAB_OK;
}

static int32_t finish(const void *instance, const rulelab_totals *totals, double *values,
                      rulelab_text *error) {
    (void)instance, (void)error;
    if (FAULT == MEASURE_CRASHES) {
        __builtin_trap();
    }
    values[0] = totals->counts[PARTICLE];
    if (FAULT != UNWRITTEN_MEASURE) {
        values[1] = totals->sums[0];
    }
    return RULELAB_OK;
}

static const void *extension(const char *name) {
    static const rulelab_needs needs = {sizeof needs, describe_needs};
    static const rulelab_events events = {sizeof events, describe_events, apply};
    static const rulelab_measures measures = {sizeof measures, describe_measures, quantify, finish};
    if (strcmp(name, "needs") == 0) {
        return &needs;
    }
    if (strcmp(name, "events") == 0) {
        return &events;
    }
    return strcmp(name, "measures") == 0 ? &measures : NULL;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_table table = {
        .size = sizeof table,
        .abi_major = RULELAB_ABI_MAJOR,
        .abi_minor = RULELAB_ABI_MINOR,
        .id = "gas-c",
        .title = "Gas",
        .create = create,
        .extension = extension,
    };
    return &table;
}
