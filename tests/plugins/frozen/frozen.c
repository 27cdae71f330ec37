/* A rule as it was built against ABI 1.0, with every kind of parameter and every
 * extension. Every later host must run it unchanged: never edit this folder. */
#include <stdio.h>
#include <stdlib.h>

#include "rulelab.h"

typedef struct {
    int64_t add;
    uint32_t noise;
    uint32_t salt;
    uint64_t counts;
} rule;

static const char *const sides[] = {"left", "right", NULL};
static const rulelab_param params[] = {
    {sizeof(rulelab_param), RULELAB_KIND_INTEGER, "add", "1", 0, 4, NULL, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_REAL, "noise", "0.25", 0, 0.5, NULL, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_BOOL, "flip", "true", 0, 0, NULL, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_CHOICE, "side", "right", 0, 0, sides, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_SET, "counts", "1,3", 0, 4, NULL, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_TEXT, "word", "ice", 0, 0, NULL, NULL},
    {sizeof(rulelab_param), RULELAB_KIND_FILE, "table", "", 0, 0, NULL, "frozen"},
};

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    rule *self = malloc(sizeof *self);
    if (self == NULL) {
        return rulelab_fail(error, "out of memory");
    }
    self->add = values[0]->integer;
    self->noise = (uint32_t)(values[1]->real * 4294967296.0);
    self->counts = values[4]->set;
    self->salt = (uint32_t)(values[2]->integer + values[3]->integer) +
                 (uint32_t)(strlen(values[5]->text) + values[6]->data_length);
    *instance = self;
    shape->states = 5;
    shape->range = 2;
    return RULELAB_OK;
}

/* `far` is the cell two to the right and one up. */
static uint8_t next(const rule *self, uint8_t state, uint8_t far, uint32_t dice) {
    uint64_t counted = (self->counts >> far) & 1;
    return (uint8_t)((state + counted * self->add + (dice < self->noise) + self->salt) % 5);
}

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    (void)error;
    for (ptrdiff_t y = 0; y < rect->height; y++) {
        for (ptrdiff_t x = 0; x < rect->width; x++) {
            const uint8_t *cell = rect->src + y * rect->src_stride + x;
            uint32_t dice = rulelab_chance(rect->seed, rect->generation, rect->x + x, rect->y + y, 3);
            rect->dst[y * rect->dst_stride + x] = next(instance, *cell, cell[2 - rect->src_stride], dice);
        }
    }
    return RULELAB_OK;
}

static int32_t update(const void *instance, const rulelab_site_list *list, rulelab_text *error) {
    (void)error;
    for (size_t n = 0; n < list->count; n++) {
        ptrdiff_t x = list->sites[2 * n];
        ptrdiff_t y = list->sites[2 * n + 1];
        uint8_t *cell = list->cells + y * list->stride + x;
        uint8_t far = 0;
        if (list->edges == RULELAB_EDGES_WRAP || (y > 0 && x + 2 < list->width)) {
            far = list->cells[(y + list->height - 1) % list->height * list->stride + (x + 2) % list->width];
        }
        *cell = next(instance, *cell, far, rulelab_chance(list->seed, list->generation, list->x + x, list->y + y, 3));
    }
    return RULELAB_OK;
}

static int32_t parse(const char *text, const rulelab_sink *sink, rulelab_text *error) {
    if (strncmp(text, "Frozen+", 7) != 0) {
        return RULELAB_NONE;
    }
    if (text[7] == '\0') {
        return rulelab_fail(error, "a number must follow");
    }
    sink->set(sink->context, "add", text + 7);
    return RULELAB_OK;
}

static int32_t format(const void *instance, rulelab_text *text) {
    const rule *self = instance;
    if (self->salt != 5 || self->counts != 10 || self->noise != 1U << 30) {
        return RULELAB_NONE;
    }
    snprintf(text->data, text->capacity, "Frozen+%d", (int)self->add);
    return RULELAB_OK;
}

static int32_t color(const void *instance, uint8_t state, uint32_t *rgb) {
    (void)instance;
    *rgb = 0x102030U * state;
    return RULELAB_OK;
}

static const void *extension(const char *name) {
    static const rulelab_notation notation = {sizeof notation, parse, format};
    static const rulelab_sites sites = {sizeof sites, update};
    static const rulelab_states states = {sizeof states, NULL, color};
    if (strcmp(name, "notation") == 0) {
        return &notation;
    }
    if (strcmp(name, "sites") == 0) {
        return &sites;
    }
    return strcmp(name, "states") == 0 ? &states : NULL;
}

const rulelab_table *rulelab_plugin(void) {
    static const rulelab_table table = {
        sizeof table, RULELAB_ABI_MAJOR, RULELAB_ABI_MINOR, "frozen", "Frozen", params,
        sizeof params / sizeof params[0], create, free, step, extension,
    };
    return &table;
}
