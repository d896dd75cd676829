#include "core/file.h"

#include "core/bounds.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static char *allocate_padded(size_t length) {
  const size_t huge_page = (size_t)2 << 20;
  void *bytes = NULL;
  if (length < huge_page)
    return malloc(length + DIO_TEXT_PADDING);
  if (posix_memalign(&bytes, huge_page, length + DIO_TEXT_PADDING) != 0)
    return NULL;
  (void)madvise(bytes, length, MADV_HUGEPAGE); /* page faults cost more than the read itself */
  return bytes;
}

static dio_text finish_text(char *bytes, size_t length) {
  memset(bytes + length, 0, DIO_TEXT_PADDING);
  return (dio_text){bytes, length};
}

bool dio_text_copy(dio_text *text, const char *bytes, size_t length) {
  char *copy = allocate_padded(length);
  if (copy)
    *text = finish_text(memcpy(copy, bytes, length), length);
  return copy != NULL;
}

void dio_text_free(dio_text *text) {
  free((char *)text->bytes);
  *text = (dio_text){0};
}

/* A descriptor, or -1. Does not wait on a pipe. */
static int open_regular(const char *path, struct stat *status, dio_error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 || fstat(descriptor, status) != 0)
    dio_system_failure(error, "cannot be opened", errno);
  else if (!S_ISREG(status->st_mode))
    dio_error_set(error, S_ISDIR(status->st_mode) ? "is a folder" : "is not a regular file");
  else if ((size_t)status->st_size > DIO_MAX_FILE_BYTES)
    dio_error_set(error, "is larger than the limit of 2 GiB");
  else
    return descriptor;
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

/* Reads until `room` is full or the file ends. */
static bool read_fully(int descriptor, char *bytes, size_t room, size_t *length, dio_error *error) {
  for (*length = 0; *length < room;) {
    ssize_t count = read(descriptor, bytes + *length, room - *length);
    if (count == 0)
      break;
    if (count > 0)
      *length += (size_t)count;
    else if (errno != EINTR)
      return dio_system_failure(error, "cannot be read", errno);
  }
  return true;
}

static bool read_text(int descriptor, size_t size, dio_text *text, dio_error *error) {
  size_t length = 0;
  char *bytes = allocate_padded(size);
  if (!bytes)
    return DIO_FAIL(error, "does not fit in memory");
  if (!read_fully(descriptor, bytes, size, &length, error)) {
    free(bytes);
    return false;
  }
  *text = finish_text(bytes, length);
  return true;
}

bool dio_file_read(const char *path, dio_text *text, dio_error *error) {
  struct stat status;
  int descriptor = open_regular(path, &status, error);
  if (descriptor < 0)
    return false;
  bool done = read_text(descriptor, (size_t)status.st_size, text, error);
  close(descriptor);
  return done;
}

static bool digest_whole(int descriptor, size_t size, dio_digest *digest, dio_error *error) {
  dio_text text;
  if (!read_text(descriptor, size, &text, error))
    return false;
  *digest = dio_digest_of(text.bytes, text.length);
  dio_text_free(&text);
  return true;
}

static bool digest_in_parts(int descriptor, dio_digest *digest, dio_error *error) {
  dio_output sink;
  bool done = dio_output_init(&sink, DIO_OUTPUT_TO_NOWHERE) || dio_out_of_memory(error);
  for (size_t length = DIO_OUTPUT_BUFFER; done && length == DIO_OUTPUT_BUFFER;) {
    done = read_fully(descriptor, sink.at, DIO_OUTPUT_BUFFER, &length, error);
    sink.at += length;
    dio_output_flush(&sink);
  }
  if (done)
    *digest = dio_output_digest(&sink);
  dio_output_free(&sink);
  return done;
}

bool dio_file_digest(const char *path, dio_digest *digest, struct stat *status, dio_error *error) {
  int descriptor = open_regular(path, status, error);
  if (descriptor < 0)
    return false;
  size_t size = (size_t)status->st_size;
  bool done = size < DIO_OUTPUT_BUFFER ? digest_whole(descriptor, size, digest, error)
                                       : digest_in_parts(descriptor, digest, error);
  close(descriptor);
  return done;
}

static bool join(char joined[PATH_MAX], const char *folder, const char *name, dio_error *error) {
  int length = snprintf(joined, PATH_MAX, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
  return length < PATH_MAX || dio_system_failure(error, "cannot be found", ENAMETOOLONG);
}

static bool resolve(const char *path, char resolved[PATH_MAX], int *links_left, dio_error *error) {
  if (realpath(path, resolved))
    return true;
  if (errno != ENOENT || !*path || strcmp(path, ".") == 0)
    return dio_system_failure(error, "cannot be found", errno);
  /* The end is missing, or is a link to something missing. */
  char folder[PATH_MAX] = "", target[PATH_MAX] = "";
  char *head = strdup(path), *tail = strdup(path);
  bool done = head && tail ? resolve(dirname(head), folder, links_left, error) &&
                                 join(resolved, folder, basename(tail), error)
                           : dio_out_of_memory(error);
  if (done && strcmp(strrchr(resolved, '/'), "/..") == 0)
    done = dio_system_failure(error, "cannot be found", ENOENT);
  free(head);
  free(tail);
  ssize_t length = done ? readlink(resolved, target, sizeof target - 1) : -1;
  if (length < 0)
    return done && (errno == ENOENT || errno == EINVAL || /* no such name, or it is no link */
                    dio_system_failure(error, "cannot be found", errno));
  target[length] = '\0';
  if (--*links_left < 0)
    return dio_system_failure(error, "cannot be found", ELOOP);
  char next[PATH_MAX] = "";
  if (target[0] != '/' && !join(next, folder, target, error))
    return false;
  return resolve(target[0] == '/' ? target : next, resolved, links_left, error);
}

bool dio_file_resolve(const char *path, char resolved[PATH_MAX], dio_error *error) {
  enum { MOST_LINKS = 40, MOST_FOLDERS = 128 };
  int links_left = MOST_LINKS, folders = 0;
  for (const char *at = path; *at; at++)
    folders += *at == '/';
  if (folders > MOST_FOLDERS)
    return dio_system_failure(error, "cannot be found", ENAMETOOLONG);
  return resolve(path, resolved, &links_left, error);
}

bool dio_file_sync_parent(const char *path, dio_error *error) {
  char folder[PATH_MAX];
  (void)snprintf(folder, sizeof folder, "%s", path);
  int descriptor = open(dirname(folder), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  /* EINVAL: this file system does not sync folders. */
  bool synced = (descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL)) ||
                dio_system_failure(error, "syncing the folder failed", errno);
  if (descriptor >= 0)
    close(descriptor);
  return synced;
}
