/* The twin of contagion.rs in the Moore neighborhood, written one cell at a time. */
#include <stdlib.h>

#include "rulelab.h"

typedef struct {
    int32_t range;
} contagion;

static const rulelab_param params[] = {
    {sizeof(rulelab_param), RULELAB_KIND_INTEGER, "range", "1", 1, 4, NULL, NULL},
};

static uint8_t next(const contagion *self, const rulelab_cell *cell) {
    const rulelab_rect *rect = rulelab_rect_of(cell);
    uint32_t dice = rulelab_cell_chance(cell, 7);
    uint32_t sick = rulelab_count_nearest(cell, 1);
    if (dice != rulelab_chance(rect->seed, rect->generation, rulelab_x(cell), rulelab_y(cell), 7)) {
        return 2; /* The host refuses this state. */
    }
    if (rulelab_state(cell) == 1) {
        return rulelab_at(cell, self->range, -self->range);
    }
    for (int32_t dy = -self->range; dy <= self->range; dy++) {
        for (int32_t dx = -self->range; dx <= self->range; dx++) {
            if (abs(dx) > 1 || abs(dy) > 1) {
                sick += rulelab_at(cell, dx, dy);
            }
        }
    }
    return dice >> 27 < sick;
}

RULELAB_DEFINE_STEP(step, contagion, next)

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    contagion *self = malloc(sizeof *self);
    if (self == NULL) {
        return rulelab_fail(error, "out of memory");
    }
    self->range = (int32_t)values[0]->integer;
    *instance = self;
    shape->states = 2;
    shape->range = (uint32_t)self->range;
    shape->flags = RULELAB_QUIESCENT;
    return RULELAB_OK;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_table table = {
        .size = sizeof table,
        .abi_major = RULELAB_ABI_MAJOR,
        .abi_minor = RULELAB_ABI_MINOR,
        .id = "contagion-c",
        .title = "Contagion",
        .params = params,
        .param_count = 1,
        .create = create,
        .destroy = free,
        .step = step,
    };
    return &table;
}
