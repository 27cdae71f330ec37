/* rulelab.h: the interface between rulelab and a rule. C99 and C++17.
 *
 * A rule says what a cell becomes. It is a dynamic library that exports one
 * function, rulelab_plugin. A cell is one byte: a state from 0 to 255. The
 * extension "fields" adds real values to it.
 *
 * What holds everywhere
 *
 *   Growth     Every struct starts with its size in bytes, set by the side
 *              that makes it, and grows only at its end. The host's structs may
 *              be as small as in version 1.0, so use a field marked "since" only
 *              if RULELAB_HAS finds it, and never copy such a struct whole. In
 *              your own structs, leave zero in the fields that you do not use.
 *   Memory     Each side frees only what it allocated. A pointer that the host
 *              passes in is valid until that call returns.
 *   Text       UTF-8, ending in a zero byte.
 *   Errors     A status code and a message. Nothing unwinds or jumps out of a
 *              call: no C++ exception, no longjmp.
 *   Threads    [main] functions run on one thread, and never while another
 *              call into the library is running. [any] functions run on many
 *              threads at once, with the same instance.
 *   Lifetime   The library is never unloaded. To reload it, the host starts a
 *              new process.
 *   Output     What a rule prints appears in the host's window or terminal. A
 *              rule with a C runtime of its own must call fflush.
 *   Names      Those that start with rulelab_ or RULELAB_ are this header's.
 *              Any with "internal" in it may change.
 */
#ifndef RULELAB_H
#define RULELAB_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The host loads a rule of the same major version, whatever its minor one. */
#define RULELAB_ABI_MAJOR 1
#define RULELAB_ABI_MINOR 1

/* Whether the struct at `pointer`, which an older host may have made, has this
 * field: `if (RULELAB_HAS(rulelab_value, values[0], file_text))`. A missing
 * field means the same as one that is zero. */
#define RULELAB_HAS(type, pointer, field) \
    ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

#if defined(_WIN32)
#define RULELAB_EXPORT __declspec(dllexport)
#else
#define RULELAB_EXPORT __attribute__((visibility("default")))
#endif

/* ---- Status and messages ------------------------------------------------ */

#define RULELAB_OK 0
#define RULELAB_ERROR 1 /* the message says why */
#define RULELAB_NONE 2  /* no answer; only where a function says so */

/* The host's buffer for a message or an answer. Fill it with rulelab_write. */
typedef struct rulelab_text {
    uint32_t size;
    uint32_t capacity; /* bytes at `data`, the final zero included; 4096 or more */
    char *data;
} rulelab_text;

/* Copies `text` into the host's buffer, cut short if it does not fit. */
static inline void rulelab_write(rulelab_text *buffer, const char *text) {
    size_t length = strlen(text);
    if (length >= buffer->capacity) {
        length = buffer->capacity - 1;
    }
    memcpy(buffer->data, text, length);
    buffer->data[length] = '\0';
}

/* For `return rulelab_fail(error, "why");` */
static inline int32_t rulelab_fail(rulelab_text *error, const char *message) {
    rulelab_write(error, message);
    return RULELAB_ERROR;
}

/* ---- Parameters --------------------------------------------------------- */

#define RULELAB_KIND_INTEGER 1
#define RULELAB_KIND_REAL 2
#define RULELAB_KIND_BOOL 3
#define RULELAB_KIND_CHOICE 4
#define RULELAB_KIND_SET 5 /* of whole numbers from 0 to 63 */
#define RULELAB_KIND_TEXT 6
#define RULELAB_KIND_FILE 7 /* the host finds the file and passes its contents */

/* One parameter's declaration. The host copies all of it at load. */
typedef struct rulelab_param {
    uint32_t size;
    uint32_t kind;
    /* Users' files store values under this key, so never change it. A
     * lowercase letter, then up to 63 lowercase letters, digits, `_` or `-`. */
    const char *key;
    /* As after `--set key=`: "3", "0.5", "true", "moore", "2,3". For a file, a
     * name, or "" for none. */
    const char *default_value;
    /* Hard limits, both included, of an integer, a real or a set's members.
     * Finite; for an integer, whole and within 2^53 of zero. */
    double min;
    double max;
    /* A choice's 1 to 256 different keys, spelled like `key`, then NULL.
     * Otherwise NULL. */
    const char *const *choices;
    /* A file's extension, without the dot and spelled like `key`. Otherwise NULL. */
    const char *extension;
} rulelab_param;

/* One parameter's value, always within its declared limits. */
typedef struct rulelab_value {
    uint32_t size;
    uint32_t kind;
    const char *key;
    int64_t integer;     /* an integer; a bool as 0 or 1; a choice's index */
    double real;         /* a real */
    uint64_t set;        /* a set: bit n is 1 if n is a member */
    const char *text;    /* text; a choice's key; a file's name; else "" */
    const uint8_t *data; /* a file's bytes, unchanged; never NULL */
    size_t data_length;
    /* Since 1.1. A file's contents as text, whatever its encoding was: UTF-8
     * with no byte order mark, and "\n" for each line end. A zero byte follows,
     * which the length leaves out; the text may hold others. NULL for another
     * kind, and for a rule whose `abi_minor` is 0. */
    uint64_t file_text_length;
    const char *file_text;
} rulelab_value;

/* ---- Instances ---------------------------------------------------------- */

/* The next state depends on the neighborhood alone: not on the position, the
 * generation or chance. The host may then remember results. */
#define RULELAB_PURE 1U
/* A cell in state 0 among cells in state 0 stays in state 0. */
#define RULELAB_QUIESCENT 2U
/* Since 1.1. The next state also depends on which of the neighbors lie beyond a
 * dead edge. The two claims above then hold only out of sight of such an edge. */
#define RULELAB_SEES_EDGES 4U
/* Since 1.1, beside RULELAB_PURE. `step` reports an error for some
 * neighborhoods, so the host must not try any that the world lacks. */
#define RULELAB_MAY_FAIL 8U
/* Since 1.1, for an instance with "fields". It neither reads nor changes the
 * states, so `step` need not write `dst`, and the host shows only the fields. */
#define RULELAB_FIELDS_ALONE 16U
/* Since 1.1. Draw the cells as hexagons, with each row half a cell to the left of
 * the one above. Northeast and southwest are then no neighbors. */
#define RULELAB_HEXAGONAL 32U

#define RULELAB_MAX_RANGE 500

/* What `create` tells the host. The host sets `size` and zeroes the rest. */
typedef struct rulelab_shape {
    uint32_t size;
    uint32_t states; /* 2 to 256; cells run from 0 to states - 1 */
    uint32_t range;  /* how far a cell looks: 1 to RULELAB_MAX_RANGE */
    uint32_t flags;  /* any of the six above */
    /* Since 1.1. For a costly rule, about how many simple operations a cell takes.
     * The host then asks for fewer cells at a time, so that no call looks hung. */
    uint64_t work;
} rulelab_shape;

/* ---- The world (since 1.1) ----------------------------------------------- */

#define RULELAB_EDGES_WRAP 0 /* opposite edges meet */
#define RULELAB_EDGES_DEAD 1 /* every cell beyond the edge is in state 0 */
/* Edges meet shifted, mirrored or turned, as on a Klein bottle. Only a rule whose
 * "needs" name no edges and no size, and no conserved state unless it has events,
 * gets such a world. */
#define RULELAB_EDGES_JOINED 2

/* A finite world. Wherever a pointer to one is NULL, the world is endless: the
 * plane or, for a pure rule, a tube or a strip. A rule that reads the size or
 * the corner is not pure. */
typedef struct rulelab_world {
    uint32_t size;
    uint32_t edges; /* later versions may add kinds; `locate` knows them all */
    uint32_t width;
    uint32_t height;
    int64_t left; /* the position of the top left cell */
    int64_t top;
    /* [any] Changes (*x, *y) to the position of the cell that a rule sees there,
     * which differs beyond a seam. RULELAB_NONE beyond a dead edge. Pass the
     * host's own pointer as `world`. */
    int32_t (*locate)(const struct rulelab_world *world, int64_t *x, int64_t *y);
} rulelab_world;

/* ---- Stepping ----------------------------------------------------------- */

/* The widest instructions that a rule should use. The processor has them. A
 * rule may ignore this; its results must never depend on it. Treat an unknown
 * value as RULELAB_ISA_BASELINE. */
#define RULELAB_ISA_SCALAR 0 /* one cell at a time, as a yardstick for speed */
#define RULELAB_ISA_BASELINE 1
#define RULELAB_ISA_AVX2 2
#define RULELAB_ISA_AVX512 3 /* F, BW, DQ and VL */

/* A rectangle of cells to compute. x grows to the right and y downward.
 *
 * Let `padded` be `width` rounded up to a multiple of 64. A rule
 *   may read   src[row * src_stride + column] for -range <= row < height + range
 *              and -range <= column < padded + range. Every such byte is a valid
 *              state, and the host has already applied the world's edges;
 *   must write dst[row * dst_stride + column] for 0 <= row < height and
 *              0 <= column < width, each with a valid state;
 *   may write  anything to the columns of those rows from `width` up to `padded`.
 * Source and destination do not overlap. Neither is aligned. */
typedef struct rulelab_rect {
    uint32_t size;
    uint32_t isa;
    uint32_t width;  /* above 0 */
    uint32_t height; /* above 0 */
    const uint8_t *src;
    ptrdiff_t src_stride; /* at least padded + 2 * range */
    uint8_t *dst;
    ptrdiff_t dst_stride; /* at least padded */
    /* The world position of the first cell. The rectangle crosses no seam, so
     * a cell lies at (x + column, y + row). */
    int64_t x;
    int64_t y;
    uint64_t generation; /* of the source */
    uint64_t seed;
    /* Since 1.1. Read it with rulelab_world_of. */
    const rulelab_world *world;
    /* Since 1.1. A pointer for each of the instance's "fields", or NULL if it has
     * none. Each is used as `src` and `dst` are, with the same indices. */
    const float *const *src_fields;
    float *const *dst_fields;
} rulelab_rect;

/* NULL in a world with no end, such as the plane, and under a host with ABI 1.0. */
static inline const rulelab_world *rulelab_world_of(const rulelab_rect *rect) {
    return rect->size >= offsetof(rulelab_rect, world) + sizeof(void *) ? rect->world : NULL;
}

/* ---- The plugin --------------------------------------------------------- */

typedef struct rulelab_table {
    uint32_t size;
    uint16_t abi_major;
    uint16_t abi_minor;

    /* The rule's name in files and commands, spelled like a parameter's key. */
    const char *id;
    const char *title;
    /* An array, or NULL if the count is 0. At most 256. */
    const rulelab_param *params;
    size_t param_count;

    /* [main] Makes an instance from `values`: one for each parameter, in the
     * declared order. Copy what you need of them. On RULELAB_OK, fill `shape`
     * and set `*instance`, which may be NULL, belongs to the rule, and does not
     * change afterward. On RULELAB_ERROR the host keeps its old instance.
     * Several instances may be alive at once. A message that starts like
     * "Name.ext:12: " blames that line of a parameter's file. */
    int32_t (*create)(const rulelab_value *const *values, void **instance,
                      rulelab_shape *shape, rulelab_text *error);

    /* [main] Frees an instance, at most once. The process may end without
     * this call. NULL if there is nothing to free. */
    void (*destroy)(void *instance);

    /* [any] Fills `rect->dst` with the next states. A cell's result must not
     * depend on how the host cuts the world into rectangles, on the thread, or
     * on earlier calls. RULELAB_ERROR stops the run before this generation.
     * NULL if every instance has "events". */
    int32_t (*step)(const void *instance, const rulelab_rect *rect, rulelab_text *error);

    /* [main] The static table of a named extension, or NULL if the rule lacks
     * it. NULL if the rule has none. */
    const void *(*extension)(const char *name);
} rulelab_table;

/* [main] The one exported function. The table and all that it points to live
 * as long as the process. */
RULELAB_EXPORT const rulelab_table *rulelab_plugin(void);

/* ---- Extension "notation": rule strings such as B3/S23 ------------------ */

/* Receives the parameters that a rule string stands for. */
typedef struct rulelab_sink {
    uint32_t size;
    void *context;
    /* Call during `parse`, on its thread. `value` is spelled like a
     * default_value, and the host copies both strings. A parameter that is not
     * set takes its default. */
    void (*set)(void *context, const char *key, const char *value);
} rulelab_sink;

typedef struct rulelab_notation {
    uint32_t size;
    /* [main] RULELAB_OK; RULELAB_NONE if `text` is another rule's notation; or
     * RULELAB_ERROR if it is this rule's, but wrong. */
    int32_t (*parse)(const char *text, const rulelab_sink *sink, rulelab_text *error);
    /* [main] Writes a string that `parse` reads back as the same rule: one
     * line, with no colon. It may instead be the name of the parameter's file,
     * which the host reads back itself. RULELAB_NONE if this instance has none. */
    int32_t (*format)(const void *instance, rulelab_text *text);
    /* Since 1.1. [main] Writes the string of a rule picked at random, which
     * depends on `seed` alone. RULELAB_NONE, for every seed, if the rule picks
     * none. May be NULL. */
    int32_t (*random)(uint64_t seed, rulelab_text *text);
    /* Since 1.1. [main] Like `parse`, for strings that this rule takes only if no
     * other rule, and no file of that name, does. Put a notation here that is new
     * in a later version of the rule, so that users' files keep their meaning.
     * May be NULL. */
    int32_t (*parse_fallback)(const char *text, const rulelab_sink *sink, rulelab_text *error);
} rulelab_notation;

/* ---- Extension "base" (since 1.1): another rule, with marks --------------- */

/* For a rule that runs another one and adds marks to its cells, as LifeHistory
 * does with Life. The host then carries cells over between the two. Each state of
 * the base must mean the same here. */
typedef struct rulelab_base {
    uint32_t size;
    /* [main] Writes the base's rule string, or returns RULELAB_NONE. */
    int32_t (*rule)(const void *instance, rulelab_text *text);
    /* [main] Writes what `state` is without its marks; state 0 stays 0. RULELAB_NONE
     * for a state that acts like none of the base's, such as a wall. */
    int32_t (*state)(const void *instance, uint8_t state, uint8_t *unmarked);
} rulelab_base;

/* ---- Extension "sites": the fast path for asynchronous order ------------ */

/* A whole world, with no halo and no padding to rely on, and cells to update.
 * `edges` is always WRAP or DEAD: for any other kind, the host calls `step`. */
typedef struct rulelab_site_list {
    uint32_t size;
    uint32_t edges;
    uint32_t width;
    uint32_t height;
    uint8_t *cells; /* cells[row * stride + column] */
    ptrdiff_t stride;
    const uint32_t *sites; /* `count` pairs: a column, then a row */
    size_t count;
    int64_t x; /* the world position of cells[0] */
    int64_t y;
    uint64_t generation;
    uint64_t seed;
    const rulelab_world *world; /* since 1.1 */
} rulelab_site_list;

typedef struct rulelab_sites {
    uint32_t size;
    /* [any] Updates the listed cells in place and in order, each to what `step`
     * would make of it at that moment. No other thread uses these cells. After
     * an error the host discards them, whatever they hold.
     * Without this extension the host calls `step` for one cell at a time. */
    int32_t (*update)(const void *instance, const rulelab_site_list *list, rulelab_text *error);
} rulelab_sites;

/* ---- Extension "states": default names, colors and icons ---------------- */

#define RULELAB_MAX_ICON_SIDE 32

/* Since 1.1. What stands for a state when the view is close. The host sets `size`
 * and zeroes the rest. */
typedef struct rulelab_icon {
    uint32_t size;
    uint32_t side;      /* 1 to RULELAB_MAX_ICON_SIDE */
    uint32_t is_tinted; /* if not 0, every pixel has the state's own color */
    /* side * side pixels in reading order, each 0xAARRGGBB, where AA is how opaque
     * it is. */
    uint32_t pixels[RULELAB_MAX_ICON_SIDE * RULELAB_MAX_ICON_SIDE];
} rulelab_icon;

/* Each returns RULELAB_OK or RULELAB_NONE, and any may be NULL. */
typedef struct rulelab_states {
    uint32_t size;
    /* [main] */
    int32_t (*name)(const void *instance, uint8_t state, rulelab_text *name);
    /* [main] As 0xRRGGBB. */
    int32_t (*color)(const void *instance, uint8_t state, uint32_t *rgb);
    /* Since 1.1. [main] State 0 has none. */
    int32_t (*icon)(const void *instance, uint8_t state, rulelab_icon *icon);
} rulelab_states;

/* ---- Extension "start" (since 1.1): the rule's own random world ---------- */

/* One row of a world that is being made. */
typedef struct rulelab_start_row {
    uint32_t size;
    uint32_t width; /* above 0 */
    uint8_t *cells; /* `width` cells to write, each with a valid state */
    int64_t x;      /* the world position of cells[0] */
    int64_t y;
    /* For rulelab_chance. This `generation` is none that a step ever has, so the
     * start and the steps draw independently. */
    uint64_t generation;
    uint64_t seed;
    /* Never NULL. On the plane it is the part that gets filled, with dead edges. */
    const rulelab_world *world;
    /* `width` values for each of the instance's "fields", or NULL if it has none.
     * Such an instance may write only what it cares about: the fields arrive at
     * rest, and `cells` with the host's own random states. */
    float *const *fields;
} rulelab_start_row;

typedef struct rulelab_start {
    uint32_t size;
    /* [any] Fills a row for Restart and Randomize, unless the user's files give
     * a fill, a density or a pattern. A cell's state must not depend on how the
     * host cuts the rows. RULELAB_NONE, for every row, if this instance has no
     * start of its own. To learn that, the host asks for one cell after `create`,
     * in the smallest world that suits the instance's "needs". */
    int32_t (*fill)(const void *instance, const rulelab_start_row *row, rulelab_text *error);
} rulelab_start;

/* ---- Extension "needs" (since 1.1): the worlds that suit a rule ---------- */

#define RULELAB_IN_SYNC 1U  /* all cells at once */
#define RULELAB_IN_ASYNC 2U /* one cell after another */

#define RULELAB_ON_WRAP 1U
#define RULELAB_ON_DEAD 2U
/* For a pure rule, this also admits endless tubes if RULELAB_ON_WRAP is there,
 * and endless strips if RULELAB_ON_DEAD is and it does not see edges. */
#define RULELAB_ON_PLANE 4U

/* The host sets `size` and zeroes the rest. Zero asks for nothing. */
typedef struct rulelab_need_list {
    uint32_t size;
    uint32_t order_mask; /* the RULELAB_IN_ values that it can run in, joined by | */
    uint32_t edge_mask;  /* the RULELAB_ON_ values that it can run on, joined by | */
    /* The sides of a finite world must be multiples of these. */
    uint32_t width_multiple;
    uint32_t height_multiple;
    /* The states whose numbers never change in such a world, which
     * `rulelab check` tests. Set them with rulelab_conserve. */
    uint64_t conserved[4];
    /* Extensions that it cannot do without, with spaces between them. A host
     * that lacks one refuses the rule, and names it. Lives as long as the
     * instance. A host with ABI 1.0 does not ask; see RULELAB_HAS. */
    const char *abilities;
} rulelab_need_list;

static inline void rulelab_conserve(rulelab_need_list *list, uint8_t state) {
    list->conserved[state / 64] |= UINT64_C(1) << (state % 64);
}

typedef struct rulelab_needs {
    uint32_t size;
    /* [main] The host offers only worlds that meet the list. */
    void (*describe)(const void *instance, rulelab_need_list *list);
} rulelab_needs;

/* ---- Extension "events" (since 1.1): a cell and one neighbor -------------- */

#define RULELAB_MAX_RATE 1e6

/* An instance with events gets no `step`, and is never pure. It runs on finite
 * worlds, in asynchronous order. A generation is one unit of time, in which the
 * host draws `rate` events for each cell on average. Each event has a random
 * cell, drawn with replacement, a random one of its neighbors, and random bits
 * with which the rule decides what happens.
 *
 * The host sets `size` and zeroes the rest. */
typedef struct rulelab_event_plan {
    uint32_t size;
    uint32_t neighbor_count; /* 1 to 2^20 */
    /* That many pairs, dx then dy, within the rule's range. The host copies
     * them as soon as `describe` returns. */
    const int32_t *neighbors;
    double rate; /* 0 to RULELAB_MAX_RATE */
} rulelab_event_plan;

/* A whole world, with no halo and no padding to rely on, and events in it. */
typedef struct rulelab_event_list {
    uint32_t size;
    uint32_t isa;
    uint8_t *cells; /* cells[row * stride + column] */
    ptrdiff_t stride;
    const rulelab_world *world; /* never NULL */
    size_t count;               /* the length of the next four arrays */
    /* Event n is about cells[own[n]] and cells[other[n]]. The two indices are
     * equal if there is no other cell: it lies beyond a dead edge, or the world
     * is so small that it is the same one. Only what needs no neighbor may
     * happen then. */
    const uint32_t *own;
    const uint32_t *other;
    const uint32_t *neighbor; /* the index of its offset in the plan */
    const uint32_t *bits;
    uint64_t first_number; /* of event 0, counted within the generation */
    uint64_t generation;
    uint64_t seed;
} rulelab_event_list;

typedef struct rulelab_events {
    uint32_t size;
    /* [main] RULELAB_OK, or RULELAB_NONE if this instance has no events. */
    int32_t (*describe)(const void *instance, rulelab_event_plan *plan);
    /* [any] Carries out the events in place and in order. Each may read within
     * the rule's range of its cell, and write only its own two cells. The result
     * must not depend on how the host cuts the events into lists. After an error
     * the host discards the cells, whatever they hold. */
    int32_t (*apply)(const void *instance, const rulelab_event_list *list, rulelab_text *error);
} rulelab_events;

/* [any] The state at (dx, dy) from the cell of event n; 0 beyond a dead edge. */
static inline uint8_t rulelab_event_sees(const rulelab_event_list *list, size_t n, int32_t dx,
                                         int32_t dy) {
    const rulelab_world *world = list->world;
    int64_t x = world->left + (list->own[n] % list->stride) + dx;
    int64_t y = world->top + (list->own[n] / list->stride) + dy;
    if (world->locate(world, &x, &y) != RULELAB_OK) {
        return 0;
    }
    return list->cells[((y - world->top) * list->stride) + (x - world->left)];
}

/* ---- Extension "fields" (since 1.1): real values in each cell ------------- */

#define RULELAB_MAX_FIELDS 8

/* An instance with fields runs on finite worlds, all cells at once, and has no
 * events. Its `step` must write every field of every cell.
 *
 * Every value that a rule reads is finite. If it writes one that is not, the run
 * pauses before that generation. The host stores a result of less than 2^-126 in
 * magnitude as 0, because such numbers slow some processors down manyfold.
 *
 * Empty space is state 0 with every field at rest, for RULELAB_QUIESCENT too. To
 * give the same bits everywhere, use no fused multiply-add and no function of the
 * math library but sqrtf, and add up in an order that no rectangle changes.
 *
 * A host with ABI 1.0 passes no fields, so let `create` fail unless
 * RULELAB_HAS(rulelab_shape, shape, work). */
typedef struct rulelab_field {
    uint32_t size;
    float rest; /* its value in an empty world, and beyond a dead edge; finite */
    /* Users' files store values under this name, so never change it. Up to 64
     * ASCII letters, digits and `_`; not "state", and not another field's. */
    const char *name;
    /* The values that the colors span, finite and with low < high. They clamp
     * nothing. */
    float low;
    float high;
    /* The place to blame for a value that is not finite, like
     * "rules/heat.ca:12:5". May be NULL. */
    const char *origin;
} rulelab_field;

/* The host sets `size` and zeroes the rest. */
typedef struct rulelab_field_list {
    uint32_t size;
    uint32_t count;              /* 0 to RULELAB_MAX_FIELDS */
    const rulelab_field *fields; /* an array that lives as long as the instance */
} rulelab_field_list;

typedef struct rulelab_fields {
    uint32_t size;
    /* [main] Leave the list as it is for an instance with no fields. */
    void (*describe)(const void *instance, rulelab_field_list *list);
} rulelab_fields;

/* ---- Extension "measures" (since 1.1): numbers that describe a world ------ */

#define RULELAB_MAX_MEASURES 64
#define RULELAB_MAX_QUANTITIES 256

/* The host sets `size` and zeroes the rest. */
typedef struct rulelab_measure_list {
    uint32_t size;
    /* How many values of each cell the host is to total. A measure that follows
     * from the number of cells in each state needs none, and is far faster. */
    uint32_t quantities;
    /* The measures' names, spelled like keys, then NULL. They become columns in
     * users' tables, so never change one. Each differs from the others, from the
     * parameters' keys, and from these: generation, population, activity, seed,
     * outcome, period and state_N. That list will not grow. They live as long as
     * the instance. */
    const char *const *names;
    uint32_t range; /* how far a quantity looks, up to RULELAB_MAX_RANGE; 0 for the rule's */
} rulelab_measure_list;

typedef struct rulelab_totals {
    uint32_t size;
    double cells;         /* how many there are; infinite on the plane */
    const double *counts; /* for each state; that of state 0 is infinite on the plane */
    /* For each quantity, its sum over all cells in reading order. On the plane
     * only the pattern's surroundings are visited. The sum is then NaN if they are
     * too wide, or if the quantity is not 0 in a sample of empty space. */
    const double *sums;
} rulelab_totals;

/* The host measures some generations and skips others. An error stops the run. */
typedef struct rulelab_measures {
    uint32_t size;
    /* [main] Leave the list as it is for an instance with no measures. */
    void (*describe)(const void *instance, rulelab_measure_list *list);
    /* [any] Writes one quantity to values[row * rect->width + column]. The
     * rectangle is as for `step`, but its halo has the list's range, and `dst`
     * and `dst_fields` are NULL. May be NULL if there are no quantities. */
    int32_t (*quantify)(const void *instance, const rulelab_rect *rect, uint32_t quantity,
                        double *values, rulelab_text *error);
    /* [any] Writes a value for each name. One that is not finite counts as
     * unknown, and is left blank. */
    int32_t (*finish)(const void *instance, const rulelab_totals *totals, double *values,
                      rulelab_text *error);
} rulelab_measures;

/* ---- Extension "language" (since 1.1): rules written as text ------------- */

/* A plugin with this extension claims a file extension, and each such file is a
 * rule. The plugin is no rule itself: its table has an id and a title, and NULL
 * for `create` and `step`. The host opens such files from anywhere, so they must
 * not be able to do more than compute cells.
 *
 * A message that starts like "rules/vote.ca:12:5: ", with the source's name,
 * blames that line and column. Both count from 1, and columns in characters. */
typedef struct rulelab_source {
    uint32_t size;
    const char *name; /* for messages */
    const char *text; /* decoded like a value's `file_text` */
    size_t text_length;
} rulelab_source;

#define RULELAB_ORDER_SYNC 0
#define RULELAB_ORDER_ASYNC 1

/* What `compile` tells the host. The host sets `size` and zeroes the rest. All
 * that it points to lives as long as the process. */
typedef struct rulelab_program {
    uint32_t size;
    uint32_t order;       /* the order that its worlds start in */
    const void *handle;   /* the language's own; may be NULL */
    const char *title;    /* NULL to make one from the file's name */
    const char *about;    /* a description for users, or NULL */
    const char *warnings; /* a message on each line, or NULL */
    const rulelab_param *params; /* as in rulelab_table */
    size_t param_count;
} rulelab_program;

typedef struct rulelab_language {
    uint32_t size;
    /* Without the dot, and spelled like a key. The host keeps these for itself:
     * ca, toml, rle, mc, cells, lif, life, mcl, gz, zip, txt, npy, npz and png.
     * That list will not grow: a language wins over whatever the host learns later. */
    const char *file_extension;

    /* [main] Turns a file's text into a rule. Its id is the file's name. */
    int32_t (*compile)(const rulelab_source *source, rulelab_program *program,
                       rulelab_text *error);
    /* These four are as in rulelab_table, for the rule with this handle. Such a
     * rule goes by its file's name, so it has no "notation". */
    int32_t (*create)(const void *handle, const rulelab_value *const *values, void **instance,
                      rulelab_shape *shape, rulelab_text *error);
    void (*destroy)(void *instance);
    int32_t (*step)(const void *instance, const rulelab_rect *rect, rulelab_text *error);
    const void *(*extension)(const void *handle, const char *name);

    /* [main] Writes the program's text again, with these values and this order as
     * its own, for a copy to start from. RULELAB_NONE if it cannot. May be NULL. */
    int32_t (*with_defaults)(const void *handle, const rulelab_value *const *values,
                             uint32_t order, rulelab_text *text);

    /* For the editor. Each may be NULL. */
    const char *line_comment; /* what starts a comment, such as "#" */
    const char *keywords;     /* words to highlight, with spaces between them */
    const char *built_ins;    /* the same, for functions and values */
    const char *reference;    /* a short help text, shown in a fixed-width font */
} rulelab_language;

/* ---- Kernels: weighted means of a field over a disk ----------------------- */

/* These give the same bits as a formula's `kernel`, and will in every release,
 * if the compiler fuses no multiply-add (-ffp-contract=off). */

/* How far a kernel of this radius, from 1 to RULELAB_MAX_RANGE, looks. The
 * rule's range must be at least that. */
static inline int32_t rulelab_kernel_reach(float radius) {
    int32_t whole = (int32_t)radius;
    return (float)whole == radius ? whole - 1 : whole;
}

/* For this header's own use. sqrtf(dx * dx + dy * dy) by Heron's method, so that
 * no rule has to link the math library. */
static inline float rulelab_internal_distance(int32_t dx, int32_t dy) {
    double square = ((double)dx * dx) + ((double)dy * dy);
    double root = square;
    int round;
    for (round = 0; round < 40 && square > 0; round++) {
        root = (root + (square / root)) / 2;
    }
    return (float)root;
}

/* Fills `weights`, which has room for (reach + 1) * (reach + 1) values. `weight`
 * gets `context` and r, a cell's distance over the radius, wherever that is
 * below 1. The results are scaled to add up to 1. RULELAB_ERROR if they are not
 * finite or add up to 0, or if the radius is out of range. */
static inline int32_t rulelab_kernel_weigh(float *weights, float radius,
                                           float (*weight)(float r, const void *context),
                                           const void *context, rulelab_text *error) {
    double sum = 0;
    double magnitudes = 0;
    int32_t side;
    int32_t n;
    if (!(radius >= 1 && radius <= RULELAB_MAX_RANGE)) {
        return rulelab_fail(error, "a kernel's radius must be from 1 to 500");
    }
    side = rulelab_kernel_reach(radius) + 1;
    for (n = 0; n < side * side; n++) {
        int32_t dx = n / side;
        int32_t dy = n % side;
        float r = rulelab_internal_distance(dx, dy) / radius;
        double mirror_images = (dx > 0 ? 2 : 1) * (dy > 0 ? 2 : 1);
        weights[n] = r < 1 ? weight(r, context) : 0;
        sum += mirror_images * weights[n];
        magnitudes += mirror_images * (weights[n] < 0 ? -weights[n] : weights[n]);
    }
    if (!((sum < 0 ? -sum : sum) > 1e-6 * magnitudes)) {
        return rulelab_fail(error, "a kernel's weights must be finite, and not add up to 0");
    }
    for (n = 0; n < side * side; n++) {
        weights[n] = (float)(weights[n] / sum);
    }
    return RULELAB_OK;
}

/* For this header's own use. One column's part of rulelab_kernel_mean. */
static inline float rulelab_internal_column(const float *weights, ptrdiff_t reach,
                                            const float *middle, ptrdiff_t stride) {
    float sum = 0;
    ptrdiff_t dy;
    for (dy = 0; dy <= reach; dy++) {
        if (weights[dy] != 0) {
            float pair = dy == 0 ? *middle : middle[-dy * stride] + middle[dy * stride];
            float product = weights[dy] * pair;
            sum += product;
        }
    }
    return sum;
}

/* [any] The weighted mean around `cell`, which points into one of a rectangle's
 * `src_fields`. `stride` is its `src_stride`. */
static inline float rulelab_kernel_mean(const float *weights, ptrdiff_t reach, const float *cell,
                                        ptrdiff_t stride) {
    float mean = rulelab_internal_column(weights, reach, cell, stride);
    ptrdiff_t dx;
    for (dx = 1; dx <= reach; dx++) {
        const float *column = weights + (dx * (reach + 1));
        mean += rulelab_internal_column(column, reach, cell - dx, stride) +
                rulelab_internal_column(column, reach, cell + dx, stride);
    }
    return mean;
}

/* ---- Chance ------------------------------------------------------------- */

/* The finalizer of SplitMix64 (Steele, Lea and Flood; Stafford's constants). */
static inline uint64_t rulelab_mix(uint64_t z) {
    z += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* For this header's own use. The part of chance that many cells of a row share. */
static inline uint64_t rulelab_internal_chance_key(uint64_t seed, uint64_t generation, int64_t x,
                                                   int64_t y, uint32_t stream) {
    uint64_t block = ((uint64_t)x + UINT64_C(0x80000000)) >> 32;
    uint64_t key = rulelab_mix(rulelab_mix(seed) ^ generation);
    return rulelab_mix(rulelab_mix(key ^ (uint64_t)y) ^ ((block << 32) | stream));
}

/* For this header's own use. The last multipliers are from Chris Wellons's
 * hash-prospector. */
static inline uint32_t rulelab_internal_chance_bits(uint64_t key, uint32_t low_x) {
    uint32_t bits = (low_x * 0x9e3779b1U) + (uint32_t)key;
    bits = (bits ^ (bits >> 16)) * 0x21f0aaadU;
    bits ^= (uint32_t)(key >> 32);
    bits = (bits ^ (bits >> 15)) * 0x735a2d97U;
    return bits ^ (bits >> 15);
}

/* [any] 32 random bits that depend on the arguments alone, and will be the same
 * in every release. Use another `stream` for each independent decision that a
 * cell makes. An event of probability p happens when the result is below
 * p * 2^32. */
static inline uint32_t rulelab_chance(uint64_t seed, uint64_t generation, int64_t x, int64_t y,
                                      uint32_t stream) {
    uint64_t key = rulelab_internal_chance_key(seed, generation, x, y, stream);
    return rulelab_internal_chance_bits(key, (uint32_t)x);
}

/* [any] Sets *bits to what the cell seen at (x, y) draws for itself, so that two
 * cells can agree on one draw, across a seam too. Returns RULELAB_NONE, with
 * zero bits, beyond a dead edge. A host with ABI 1.0 tells of no edges. */
static inline int32_t rulelab_neighbor_chance(const rulelab_rect *rect, int64_t x, int64_t y,
                                              uint32_t stream, uint32_t *bits) {
    const rulelab_world *world = rulelab_world_of(rect);
    *bits = 0;
    if (world != NULL && world->locate(world, &x, &y) != RULELAB_OK) {
        return RULELAB_NONE;
    }
    *bits = rulelab_chance(rect->seed, rect->generation, x, y, stream);
    return RULELAB_OK;
}

/* [any] The seed to give rulelab_chance if event n needs more than its `bits`.
 * It follows from the event's number, so each event draws anew. */
static inline uint64_t rulelab_event_seed(const rulelab_event_list *list, size_t n) {
    return rulelab_mix(rulelab_mix(list->seed) + list->first_number + n);
}

/* ---- One cell at a time --------------------------------------------------- */

/* Write what one cell becomes, and let RULELAB_DEFINE_STEP write the loops:
 *
 *     static uint8_t next(const my_rule *self, const rulelab_cell *cell) {
 *         return rulelab_count_nearest(cell, 1) >= self->quorum;
 *     }
 *     RULELAB_DEFINE_STEP(step, my_rule, next)
 *
 * That defines `step` for the table. With GCC or Clang at -O3, it computes many
 * cells at once, in the instructions that `rect->isa` allows. For that, `next`
 * must be in the same file and keep to arithmetic, comparisons, `?:` and loops of
 * a fixed length. It needs nothing of the host, so it works with ABI 1.0 too.
 *
 *   - Above range 1, read the neighbors before any `if` or `return`. From range 3
 *     on, put `#pragma GCC unroll 16` before each loop over them.
 *   - The instance points to a `my_rule` of at most 1024 bytes, and `self` may
 *     point to a copy, so in C++ it should be trivially copyable. Keep a large
 *     table, or one of any length, behind a pointer.
 *   - `next` is also called for up to 63 cells to the right of the rectangle,
 *     which may lie beyond the world. Their results are dropped.
 *   - If `next` uses floats, compile with -ffp-contract=off, as rulelab does, or
 *     the cells may differ between processors. */

/* A cell and its surroundings. It never passes between host and plugin, so it
 * has no size. Its fields may change. */
typedef struct rulelab_cell {
    /* The 3 by 3 block. Vector code cannot load bytes under an `if`. */
    uint8_t block[9];
    const uint8_t *center;
    ptrdiff_t stride;
    const rulelab_rect *rect;
    uint64_t seed;
    uint64_t generation;
    int64_t first_x; /* of the cells that are computed together */
    int64_t y;
    uint32_t lane;
} rulelab_cell;

/* The state of the cell `dx` to the right and `dy` below, within the range. */
static inline uint8_t rulelab_at(const rulelab_cell *cell, int32_t dx, int32_t dy) {
    if (dx >= -1 && dx <= 1 && dy >= -1 && dy <= 1) {
        return cell->block[(3 * dy) + dx + 4];
    }
    return cell->center[(dy * cell->stride) + dx];
}

/* The cell's own state. */
static inline uint8_t rulelab_state(const rulelab_cell *cell) { return cell->block[4]; }

/* How many of the eight nearest neighbors are in `state`, whatever the range. */
static inline uint8_t rulelab_count_nearest(const rulelab_cell *cell, uint8_t state) {
    return (uint8_t)((rulelab_at(cell, -1, -1) == state) + (rulelab_at(cell, 0, -1) == state) +
                     (rulelab_at(cell, 1, -1) == state) + (rulelab_at(cell, -1, 0) == state) +
                     (rulelab_at(cell, 1, 0) == state) + (rulelab_at(cell, -1, 1) == state) +
                     (rulelab_at(cell, 0, 1) == state) + (rulelab_at(cell, 1, 1) == state));
}

/* The cell's position in the world. A rule that reads it is not pure. */
static inline int64_t rulelab_x(const rulelab_cell *cell) { return cell->first_x + cell->lane; }
static inline int64_t rulelab_y(const rulelab_cell *cell) { return cell->y; }

/* For the generation, the seed and the world. */
static inline const rulelab_rect *rulelab_rect_of(const rulelab_cell *cell) { return cell->rect; }

/* What rulelab_chance gives for this cell, in a form that suits vector code. */
static inline uint32_t rulelab_cell_chance(const rulelab_cell *cell, uint32_t stream) {
    uint64_t key =
        rulelab_internal_chance_key(cell->seed, cell->generation, cell->first_x, cell->y, stream);
    return rulelab_internal_chance_bits(key, (uint32_t)cell->first_x + cell->lane);
}

/* Whether to compute 64 cells at once. They must share the key of their chance. */
static inline int rulelab_internal_takes_lanes(const rulelab_rect *rect) {
    uint32_t place = (uint32_t)rect->x + 0x80000000U;
    return rect->isa != RULELAB_ISA_SCALAR && rect->width >= 4 &&
           (uint64_t)place + rect->width <= UINT64_C(0x100000000);
}

static inline rulelab_cell rulelab_internal_cell_at(const rulelab_rect *rect, ptrdiff_t column,
                                                    ptrdiff_t row, uint32_t lane) {
    const uint8_t *level = rect->src + (row * rect->src_stride) + column + lane;
    const uint8_t *above = level - rect->src_stride;
    const uint8_t *below = level + rect->src_stride;
    const rulelab_cell cell = {
        {above[-1], above[0], above[1], level[-1], level[0], level[1], below[-1], below[0], below[1]},
        level, rect->src_stride, rect, rect->seed, rect->generation,
        rect->x + column, rect->y + row, lane};
    return cell;
}

#if defined(__GNUC__)
#define RULELAB_INTERNAL_FLAT __attribute__((flatten))
#else
#define RULELAB_INTERNAL_FLAT
#endif
/* GCC for Windows does not align the stack for wide vectors: its bug 54412. */
#if defined(__GNUC__) && defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define RULELAB_INTERNAL_FOR(features) __attribute__((flatten, target(features)))
#else
#define RULELAB_INTERNAL_FOR(features) RULELAB_INTERNAL_FLAT
#endif

/* The instance and the output are local, so that nothing else can point to
 * them, and reading them is safe under any `if`. */
#define RULELAB_INTERNAL_DEFINE_LOOP(name, type, next, lanes)                          \
    static void name(const void *instance, const rulelab_rect *rect) {                 \
        const type self = *(const type *)instance;                                     \
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rect->height; row++) {                \
            for (ptrdiff_t column = 0; column < (ptrdiff_t)rect->width;                \
                 column += (lanes)) {                                                  \
                uint8_t out[lanes];                                                    \
                for (uint32_t lane = 0; lane < (lanes); lane++) {                      \
                    const rulelab_cell cell =                                          \
                        rulelab_internal_cell_at(rect, column, row, lane);             \
                    out[lane] = next(&self, &cell);                                    \
                }                                                                      \
                memcpy(rect->dst + (row * rect->dst_stride) + column, out, lanes);     \
            }                                                                          \
        }                                                                              \
    }

#define RULELAB_DEFINE_STEP(step, type, next)                                          \
    RULELAB_INTERNAL_DEFINE_LOOP(rulelab_internal_singly_##step, type, next, 1)        \
    RULELAB_INTERNAL_FLAT                                                              \
    RULELAB_INTERNAL_DEFINE_LOOP(rulelab_internal_baseline_##step, type, next, 64)     \
    RULELAB_INTERNAL_FOR("avx2")                                                       \
    RULELAB_INTERNAL_DEFINE_LOOP(rulelab_internal_avx2_##step, type, next, 64)         \
    RULELAB_INTERNAL_FOR("avx512f,avx512bw,avx512dq,avx512vl")                         \
    RULELAB_INTERNAL_DEFINE_LOOP(rulelab_internal_avx512_##step, type, next, 64)       \
    static int32_t step(const void *instance, const rulelab_rect *rect,                \
                        rulelab_text *error) {                                         \
        (void)sizeof(char[sizeof(type) <= 1024 ? 1 : -1]); /* Is it too large? */      \
        if (instance == NULL) {                                                        \
            return rulelab_fail(error, "RULELAB_DEFINE_STEP needs an instance");       \
        }                                                                              \
        if (!rulelab_internal_takes_lanes(rect)) {                                     \
            rulelab_internal_singly_##step(instance, rect);                            \
        } else if (rect->isa == RULELAB_ISA_AVX512) {                                  \
            rulelab_internal_avx512_##step(instance, rect);                            \
        } else if (rect->isa == RULELAB_ISA_AVX2) {                                    \
            rulelab_internal_avx2_##step(instance, rect);                              \
        } else {                                                                       \
            rulelab_internal_baseline_##step(instance, rect);                          \
        }                                                                              \
        return RULELAB_OK;                                                             \
    }

#ifdef __cplusplus
}
#endif

#endif /* RULELAB_H */
