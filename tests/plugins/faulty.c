/* Conway's Life with one deliberate fault, chosen by -DFAULT=... For an
 * accident, -DWHEN=... says where it happens. With neither, it is correct. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "rulelab.h"

enum fault {
    NONE, FAILS, ABORTS, SEGFAULTS, EXITS, HANGS, INVALID_STATE,
    WRONG_VERSION, BAD_DESCRIPTION, WRITES_OUTSIDE, LEAVES_UNWRITTEN, VARIES_BY_CALL,
    VARIES_BY_PROCESS, VARIES_BY_THREAD, VARIES_BY_TILING, FALSELY_PURE, FALSELY_QUIESCENT,
    SITES_DISAGREE, NOTATION_DRIFTS, MISSING_SYMBOL, PRINTS, LATER_MINOR, WAITS_FOR_FILE
};
enum moment { NEVER, AT_LOAD, IN_CREATE, AT_LEVEL_9, STEP_AT_LEVEL_9, AT_1000 };

#ifndef FAULT
#define FAULT NONE
#endif
#ifndef WHEN
#define WHEN NEVER
#endif
#ifndef ID
#define ID "faulty"
#endif

extern void not_defined_anywhere(void);

static void accident(enum moment now) {
    static int *volatile nowhere;
    if (now != WHEN) {
        return;
    }
#ifdef ONLY_WITH_FILE
    if (access(ONLY_WITH_FILE, F_OK) != 0) {
        return;
    }
#endif
#ifdef ANNOUNCE
    printf("%d\n", (int)getpid());
#endif
    if (FAULT == ABORTS) {
        abort();
    } else if (FAULT == SEGFAULTS) {
        *nowhere = 1; /* NOLINT(clang-analyzer-core.NullDereference): the point of it */
    } else if (FAULT == EXITS) {
        exit(0);
    }
    while (FAULT == HANGS || (FAULT == WAITS_FOR_FILE && access("go-on", F_OK) != 0)) {
        usleep(1000);
    }
}

__attribute__((constructor)) static void on_load(void) {
    accident(AT_LOAD);
}

static int32_t create(const rulelab_value *const *values, void **instance, rulelab_shape *shape,
                      rulelab_text *error) {
    static char is_nine;
    *instance = values[0]->integer == 9 ? &is_nine : NULL;
    accident(values[0]->integer == 9 ? AT_LEVEL_9 : IN_CREATE);
    if (FAULT == FAILS && WHEN == IN_CREATE) {
        return rulelab_fail(error, "no thanks");
    }
    if (FAULT == MISSING_SYMBOL) {
        not_defined_anywhere();
    }
    if (FAULT == PRINTS) {
        printf("level is %d\n", (int)values[0]->integer);
    }
    shape->states = 2;
    shape->range = 1;
    shape->flags = RULELAB_QUIESCENT;
    if ((WHEN == NEVER || WHEN == STEP_AT_LEVEL_9) && FAULT != VARIES_BY_TILING) {
        shape->flags |= RULELAB_PURE;
    }
    return RULELAB_OK;
}

static uint8_t life(const uint8_t *cell, ptrdiff_t stride) {
    int around = cell[-stride - 1] + cell[-stride] + cell[-stride + 1] + cell[-1] + cell[1] +
                 cell[stride - 1] + cell[stride] + cell[stride + 1];
    return around == 3 || (around == 2 && *cell) || (FAULT == FALSELY_QUIESCENT && around == 0);
}

static int32_t step(const void *instance, const rulelab_rect *rect, rulelab_text *error) {
    static unsigned calls;
    static volatile uint8_t shared;
    if (instance != NULL) {
        accident(STEP_AT_LEVEL_9);
    }
    if (WHEN == AT_1000 && rect->generation == 1000) {
        accident(AT_1000);
        if (FAULT == FAILS) {
            return rulelab_fail(error, "no thanks");
        }
    }
    calls += FAULT == VARIES_BY_CALL;
    for (ptrdiff_t y = 0; y < rect->height; y++) {
        for (ptrdiff_t x = FAULT == LEAVES_UNWRITTEN; x < rect->width; x++) {
            const uint8_t *cell = rect->src + y * rect->src_stride + x;
            uint8_t next = life(cell, rect->src_stride);
            if (FAULT == VARIES_BY_THREAD) {
                shared = next;
                usleep(x == 0);
                next = shared;
            }
            next &= FAULT != VARIES_BY_CALL || calls % 3 != 0;
            next &= FAULT != VARIES_BY_PROCESS || (getpid() >> (cell[-1] + 2 * cell[1] + 4 * *cell)) % 2 == 0;
            next &= FAULT != VARIES_BY_TILING || x % 2 == 0;
            next &= FAULT != FALSELY_PURE || rect->generation % 2 == 0;
            rect->dst[y * rect->dst_stride + x] = next;
        }
    }
    if (FAULT == INVALID_STATE && rect->generation == 1000) {
        rect->dst[0] = 7;
    }
    if (FAULT == WRITES_OUTSIDE) {
        rect->dst[-1] = 0;
    }
    return RULELAB_OK;
}

static int32_t update(const void *instance, const rulelab_site_list *list, rulelab_text *error) {
    (void)instance, (void)list, (void)error;
    return RULELAB_OK;
}

static int32_t parse(const char *text, const rulelab_sink *sink, rulelab_text *error) {
    (void)text, (void)sink, (void)error;
    return RULELAB_NONE;
}

static int32_t format(const void *instance, rulelab_text *text) {
    (void)instance;
    rulelab_write(text, "F/1");
    return RULELAB_OK;
}

static const void *extension(const char *name) {
    static const rulelab_sites sites = {sizeof sites, update};
    static const rulelab_notation notation = {
        .size = sizeof notation, .parse = parse, .format = format};
    if (FAULT == SITES_DISAGREE && strcmp(name, "sites") == 0) {
        return &sites;
    }
    return FAULT == NOTATION_DRIFTS && strcmp(name, "notation") == 0 ? &notation : NULL;
}

#ifdef ENTRY
#define rulelab_plugin ENTRY
#endif

const rulelab_table *rulelab_plugin(void) {
    /* With room for the fields that a later minor version might add. */
    typedef struct {
        rulelab_param known;
        double later;
    } grown_param;
    static const grown_param params[] = {
        {{sizeof(grown_param), RULELAB_KIND_INTEGER, "level", "1", 0, WHEN == AT_LEVEL_9 || WHEN == STEP_AT_LEVEL_9 ? 9 : 5, NULL, NULL}, 1},
        {{sizeof(grown_param), RULELAB_KIND_BOOL, "spare", FAULT == BAD_DESCRIPTION ? "maybe" : "true", 0, 0, NULL, NULL}, 1},
    };
    static const struct {
        rulelab_table known;
        const char *later[2];
    } table = {
        {FAULT == LATER_MINOR ? sizeof table : sizeof table.known,
         RULELAB_ABI_MAJOR + (FAULT == WRONG_VERSION),
         FAULT == WRONG_VERSION ? 0 : RULELAB_ABI_MINOR + (FAULT == LATER_MINOR ? 7 : 0),
         ID, "Faulty", &params[0].known, 2, create, NULL, step, extension},
        {"from", "the future"},
    };
    return &table.known;
}
