#include "core/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

static bool lock(int descriptor, bool wait) {
  enum { TRIES = 200, PAUSE_MICROSECONDS = 5000 };
  for (int tries = 1; flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0; tries++) {
    if (wait || errno != EWOULDBLOCK || tries == TRIES)
      return false;
    usleep(PAUSE_MICROSECONDS);
  }
  return true;
}

/* `*current` tells whether the descriptor is still the file of that name, once it is locked. */
static bool lock_named(int descriptor, const char *path, bool wait, bool *current) {
  struct stat held, named;
  if (!lock(descriptor, wait) || fstat(descriptor, &held) != 0)
    return false;
  bool found = lstat(path, &named) == 0;
  *current = found && named.st_dev == held.st_dev && named.st_ino == held.st_ino;
  return found || errno == ENOENT;
}

/* Waits for the saver that owns the temporary file, and removes it if none does. */
static bool outwait(const char *temporary, bool wait) {
  int descriptor = open(temporary, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0)
    return errno == ENOENT || (errno == ELOOP && unlink(temporary) == 0);
  bool stray = false;
  bool done = lock_named(descriptor, temporary, wait, &stray) && (!stray || unlink(temporary) == 0);
  int cause = errno;
  close(descriptor);
  errno = cause;
  return done;
}

static bool take_turn(dio_replacement *replacement, mode_t mode, bool wait) {
  for (;;) {
    int descriptor = open(replacement->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) {
      if (errno != EEXIST || !outwait(replacement->temporary, wait))
        return false;
      continue;
    }
    replacement->lock = descriptor;
    bool ours = false;
    if (!lock_named(descriptor, replacement->temporary, true, &ours))
      return false;
    if (ours)
      return true;
    replacement->lock = -1; /* another saver took it for a stray before it was locked */
    close(descriptor);
  }
}

bool dio_replacement_begin(dio_replacement *replacement, const char *path, bool wait,
                           dio_error *error) {
  *replacement = (dio_replacement){.lock = -1, .descriptor = -1};
  const char *name = strrchr(path, '/') + 1;
  (void)snprintf(replacement->target, PATH_MAX, "%s", path);
  if (snprintf(replacement->temporary, PATH_MAX, "%.*s.%.240s.saving", (int)(name - path), path,
               name) >= PATH_MAX)
    return dio_system_failure(error, "making a file beside it failed", ENAMETOOLONG);
  /* The new content of an existing file stays private until it has that file's mode. */
  if (take_turn(replacement, access(path, F_OK) == 0 ? 0600 : 0666, wait))
    replacement->descriptor = fcntl(replacement->lock, F_DUPFD_CLOEXEC, 0);
  if (replacement->descriptor >= 0)
    return true;
  int cause = errno;
  char action[320];
  (void)snprintf(action, sizeof action, "making .%.240s.saving beside it failed", name);
  return dio_system_failure(error, action, cause);
}

bool dio_replacement_inspect(dio_replacement *replacement, dio_digest *digest, dio_error *error) {
  replacement->existed = dio_file_digest(replacement->target, digest, &replacement->seen, error);
  return replacement->existed || error->system_error == ENOENT;
}

/* As far as allowed: only root may give a file away, and only a member may keep its group. */
static bool give_away(int descriptor, uid_t owner, gid_t group) {
  if (fchown(descriptor, owner, group) == 0)
    return true;
  if (errno != EPERM && errno != EINVAL && errno != EOPNOTSUPP && errno != ENOSYS)
    return false;
  return owner == (uid_t)-1 || give_away(descriptor, (uid_t)-1, group);
}

static bool inherit_access(const dio_replacement *replacement, dio_error *error) {
  const struct stat *old = &replacement->seen;
  int denial = access(replacement->target, W_OK) == 0 ? 0 : errno;
  if (!(old->st_mode & 0222) || denial == EACCES)
    return DIO_FAIL(error, "the file is read-only; make it writable, or save under another name");
  if (denial && denial != ENOENT)
    return dio_system_failure(error, "the file cannot be written", denial);
  if (!give_away(replacement->descriptor, old->st_uid, old->st_gid))
    return dio_system_failure(error, "keeping the file's owner failed", errno);
  return fchmod(replacement->descriptor, old->st_mode & 07777) == 0 ||
         dio_system_failure(error, "keeping the file's mode failed", errno);
}

/* Programs that do not take the lock, such as git, may have written during the sync. */
static bool still_as_seen(const dio_replacement *replacement, dio_error *error) {
  struct stat now;
  const struct stat *seen = &replacement->seen;
  if (stat(replacement->target, &now) != 0)
    return errno == ENOENT || dio_system_failure(error, "examining the old file failed", errno);
  return (replacement->existed && now.st_ino == seen->st_ino && now.st_size == seen->st_size &&
          now.st_ctim.tv_sec == seen->st_ctim.tv_sec &&
          now.st_ctim.tv_nsec == seen->st_ctim.tv_nsec) ||
         DIO_FAIL(error, "another program changed the file during the save");
}

bool dio_replacement_commit(dio_replacement *replacement, dio_error *error) {
  if (replacement->existed && !inherit_access(replacement, error))
    return false;
  if (fsync(replacement->descriptor) != 0)
    return dio_system_failure(error, "syncing failed", errno);
  int closed = close(replacement->descriptor);
  replacement->descriptor = -1;
  if (closed != 0)
    return dio_system_failure(error, "closing failed", errno);
  if (!still_as_seen(replacement, error))
    return false;
  if (rename(replacement->temporary, replacement->target) != 0)
    return dio_system_failure(error, "renaming failed", errno);
  replacement->renamed = true;
  return dio_file_sync_parent(replacement->target, error);
}

void dio_replacement_end(dio_replacement *replacement) {
  if (replacement->descriptor >= 0)
    close(replacement->descriptor);
  if (replacement->lock >= 0) {
    if (!replacement->renamed)
      unlink(replacement->temporary);
    close(replacement->lock);
  }
  replacement->lock = replacement->descriptor = -1;
}
