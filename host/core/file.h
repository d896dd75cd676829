/* Reading whole files, and following their names. */
#ifndef DIO_FILE_H
#define DIO_FILE_H

#include "core/json_read.h"
#include "core/output.h"

#include <limits.h>
#include <sys/stat.h>

/* A padded copy of `bytes`. Free it with dio_text_free. */
bool dio_text_copy(dio_text *text, const char *bytes, size_t length);
void dio_text_free(dio_text *text);

/* Reads a regular file within the size limit, padded. */
bool dio_file_read(const char *path, dio_text *text, dio_error *error);

/* The digest of such a file, and its status when it was opened. */
bool dio_file_digest(const char *path, dio_digest *digest, struct stat *status, dio_error *error);

/* The absolute path with every symbolic link followed. Its end need not exist yet. */
bool dio_file_resolve(const char *path, char resolved[PATH_MAX], dio_error *error);

/* Makes the folder that holds `path` durable. */
bool dio_file_sync_parent(const char *path, dio_error *error);

#endif
