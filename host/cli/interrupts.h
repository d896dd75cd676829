/* What the rest of the executable needs to know of host/cli/interrupts.c. */
#ifndef DIO_INTERRUPTS_H
#define DIO_INTERRUPTS_H

#include <stdbool.h>

/* Whether a signal has asked the process to end, and waits for it to do so. */
bool dio_is_ending(void);

#endif
