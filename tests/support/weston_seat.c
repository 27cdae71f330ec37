/* A module for Weston that gives it a keyboard and a mouse. Its headless backend has none, and
 * miniquad opens no window without them. */
#include <stddef.h>

void weston_seat_init(void *seat, void *compositor, const char *name);
int weston_seat_init_pointer(void *seat);
int weston_seat_init_keyboard(void *seat, void *keymap);

int wet_module_init(void *compositor, const int *count, char **arguments) {
    /* This is far more room than Weston's own struct takes. */
    static void *seat[1024];
    (void)count, (void)arguments;
    weston_seat_init(seat, compositor, "default");
    weston_seat_init_pointer(seat);
    return weston_seat_init_keyboard(seat, NULL);
}
