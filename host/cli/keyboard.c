/* libedit's own signal handling is not used: it misses a signal that comes between two reads. */
#include "cli/keyboard.h"

#include "cli/interrupts.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

static const int signals[DIO_KEYBOARD_SIGNALS] = {SIGINT, SIGWINCH, SIGTSTP, SIGQUIT};

static volatile sig_atomic_t arrived[DIO_KEYBOARD_SIGNALS];

static void note_signal(int number) {
  for (int i = 0; i < DIO_KEYBOARD_SIGNALS; i++)
    if (signals[i] == number)
      arrived[i] = 1;
}

void dio_keyboard_begin(dio_keyboard *keyboard) {
  struct sigaction action = {.sa_handler = note_signal};
  sigemptyset(&action.sa_mask);
  for (int i = 0; i < DIO_KEYBOARD_SIGNALS; i++)
    sigaddset(&action.sa_mask, signals[i]);
  sigprocmask(SIG_BLOCK, &action.sa_mask, &keyboard->outer_mask);
  for (int i = 0; i < DIO_KEYBOARD_SIGNALS; i++)
    sigaction(signals[i], &action, &keyboard->outer_actions[i]);
  keyboard->state = DIO_KEYBOARD_OPEN;
}

void dio_keyboard_end(const dio_keyboard *keyboard) {
  for (int i = 0; i < DIO_KEYBOARD_SIGNALS; i++)
    sigaction(signals[i], &keyboard->outer_actions[i], NULL);
  sigprocmask(SIG_SETMASK, &keyboard->outer_mask, NULL);
}

/* Lets a signal suspend or end the process, with the terminal as the shell left it. */
static void pass_on(dio_keyboard *keyboard, EditLine *line, int number) {
  el_set(line, EL_PREP_TERM, 0);
  dio_keyboard_end(keyboard);
  (void)raise(number);
  dio_keyboard_begin(keyboard);
  el_set(line, EL_PREP_TERM, 1);
  el_set(line, EL_REFRESH);
}

static void answer_signals(dio_keyboard *keyboard, EditLine *line) {
  for (int i = 0; i < DIO_KEYBOARD_SIGNALS; i++) {
    if (!arrived[i])
      continue;
    arrived[i] = 0;
    if (signals[i] == SIGINT)
      keyboard->state = DIO_KEYBOARD_CANCELLED;
    else if (signals[i] == SIGWINCH)
      el_resize(line);
    else
      pass_on(keyboard, line, signals[i]);
  }
}

/* The one place where the console sleeps. Returns once there is a byte or `state` has changed. */
static void wait_for_input(dio_keyboard *keyboard, EditLine *line) {
  static const struct timespec no_time = {0}, idle_time = {.tv_nsec = 150000000};
  while (keyboard->state == DIO_KEYBOARD_OPEN) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int ready = ppoll(&input, 1, &idle_time, &keyboard->outer_mask);
    if (dio_is_ending() || (ready < 0 ? errno != EINTR : ready > 0 && input.revents != POLLIN))
      keyboard->state = DIO_KEYBOARD_CLOSED;
    ppoll(NULL, 0, &no_time, &keyboard->outer_mask); /* Ctrl-C goes before the keys after it */
    answer_signals(keyboard, line);
    if (ready > 0)
      return;
    if (ready == 0 && keyboard->state == DIO_KEYBOARD_OPEN)
      keyboard->on_idle(line);
  }
}

int dio_keyboard_read(dio_keyboard *keyboard, EditLine *line, wchar_t *character) {
  mbstate_t decoder = {0};
  for (;;) {
    wait_for_input(keyboard, line);
    if (keyboard->state != DIO_KEYBOARD_OPEN)
      return -1;
    char byte;
    ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count < 0)
      keyboard->state = DIO_KEYBOARD_CLOSED;
    if (count <= 0)
      return (int)count;
    size_t length = mbrtowc(character, &byte, 1, &decoder);
    if (length == (size_t)-1)
      decoder = (mbstate_t){0};
    else if (length != (size_t)-2)
      return 1;
  }
}
