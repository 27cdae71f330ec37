/* Rust's standard library takes random bytes from this function of Windows 10's,
 * which Wine 8 lacks. */
#include <stddef.h>
#include <stdint.h>

enum { USE_SYSTEM_GENERATOR = 2 };

int32_t BCryptGenRandom(void *algorithm, uint8_t *bytes, uint32_t count, uint32_t flags);

int ProcessPrng(uint8_t *bytes, size_t count) {
    return BCryptGenRandom(NULL, bytes, (uint32_t)count, USE_SYSTEM_GENERATOR) == 0;
}
