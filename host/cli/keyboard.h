/* Waiting for keys at the terminal, and the signals that arrive meanwhile. */
#ifndef DIO_KEYBOARD_H
#define DIO_KEYBOARD_H

#include <histedit.h>
#include <signal.h>

enum { DIO_KEYBOARD_SIGNALS = 4 };

typedef enum { DIO_KEYBOARD_OPEN, DIO_KEYBOARD_CANCELLED, DIO_KEYBOARD_CLOSED } dio_keyboard_state;

typedef struct {
  dio_keyboard_state state;
  void (*on_idle)(EditLine *line); /* called a few times a second while no key comes */
  sigset_t outer_mask;
  struct sigaction outer_actions[DIO_KEYBOARD_SIGNALS];
} dio_keyboard;

/* Between these two, signals arrive only while dio_keyboard_read waits, so none is missed. */
void dio_keyboard_begin(dio_keyboard *keyboard);
void dio_keyboard_end(const dio_keyboard *keyboard);

/* The next character, with the result that EL_GETCFN asks for. After Ctrl-C, or once the terminal
 * is gone or the process must end, it gives -1 and `state` says which. */
int dio_keyboard_read(dio_keyboard *keyboard, EditLine *line, wchar_t *character);

#endif
