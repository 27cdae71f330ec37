/* A host with the structs of ABI 1.0: `old_host LIBRARY CONTENTS` creates a rule
 * whose one parameter is a file with these contents, and steps one cell.
 *
 * Each struct ends where its memory does, so a rule that touches a later field
 * crashes. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "frozen/rulelab.h"

/* A copy of the struct, right before a page that cannot be read or written. */
static void *guarded(const void *original, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) {
        exit(2);
    }
    return memcpy(pages + page - size, original, size);
}

int main(int count, char **arguments) {
    enum { STRIDE = 64 + 2 };
    static char message[4096];
    static uint8_t src[3 * STRIDE];
    static uint8_t dst[64];
    void *library = count == 3 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    if (library == NULL) {
        return 2;
    }
    const rulelab_table *table = ((const rulelab_table *(*)(void))dlsym(library, "rulelab_plugin"))();

    const rulelab_text buffer = {sizeof buffer, sizeof message, message};
    const rulelab_shape no_shape = {.size = sizeof no_shape};
    const rulelab_value file = {
        .size = sizeof file,
        .kind = RULELAB_KIND_FILE,
        .key = "file",
        .text = "menu",
        .data = (const uint8_t *)arguments[2],
        .data_length = strlen(arguments[2]),
    };
    const rulelab_rect rect = {
        .size = sizeof rect,
        .isa = RULELAB_ISA_BASELINE,
        .width = 1,
        .height = 1,
        .src = src + STRIDE + 1,
        .src_stride = STRIDE,
        .dst = dst,
        .dst_stride = sizeof dst,
    };
    rulelab_text *error = guarded(&buffer, sizeof buffer);
    rulelab_shape *shape = guarded(&no_shape, sizeof no_shape);
    const rulelab_value *values[] = {guarded(&file, sizeof file)};
    void *instance = NULL;
    if (table->create(values, &instance, shape, error) != RULELAB_OK ||
        table->step(instance, guarded(&rect, sizeof rect), error) != RULELAB_OK) {
        puts(message);
        return 1;
    }
    printf("%u states; 0 becomes %u\n", (unsigned)shape->states, (unsigned)dst[0]);
    return 0;
}
