/* A small client for a dlserver's HTTP API: connect, execute with parameters, step through the rows.
 *
 * All text is UTF-8. A connection and its results belong to one thread at a time. Needs libcurl and Jansson.
 */
#ifndef DLSQL_H
#define DLSQL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dlsql dlsql;
typedef struct dlsql_result dlsql_result;

typedef enum { DLSQL_NULL, DLSQL_BOOLEAN, DLSQL_INTEGER, DLSQL_REAL, DLSQL_TEXT, DLSQL_LIST } dlsql_type;

/* A parameter, or a cell of a row. A cell's text and items live until the next step of its result. */
typedef struct dlsql_value {
    dlsql_type type;
    long long integer; /* also of a DLSQL_BOOLEAN */
    double real;       /* also of a cell that is a DLSQL_INTEGER */
    const char *text;
    const struct dlsql_value *items;
    size_t count; /* of the items */
} dlsql_value;

dlsql_value dlsql_null(void);
dlsql_value dlsql_boolean(bool truth);
dlsql_value dlsql_integer(long long number);
dlsql_value dlsql_real(double number);
dlsql_value dlsql_text(const char *text); /* not copied; NULL gives dlsql_null() */
dlsql_value dlsql_list(const dlsql_value *items, size_t count);

typedef struct {
    long status;      /* of HTTP; 0 if there was no answer */
    int line, column; /* in the statement, from 1; 0 if the error has no place */
    char message[1024];
} dlsql_error;

/* `url` is that of the site, and a NULL `token` is a signed-out visitor. Nothing is sent yet, so this returns NULL
 * only if memory runs out or the token holds a line break. */
dlsql *dlsql_connect(const char *url, const char *token);
void dlsql_close(dlsql *connection);

/* Runs one statement, with a parameter for each `?`. Returns NULL on failure, and dlsql_last_error says why. */
dlsql_result *dlsql_execute(dlsql *connection, const char *statement, const dlsql_value *parameters, size_t count);
const dlsql_error *dlsql_last_error(const dlsql *connection);

size_t dlsql_column_count(const dlsql_result *result);
const char *dlsql_column_name(const dlsql_result *result, size_t column);
bool dlsql_is_partial(const dlsql_result *result); /* whether the server cut it short */
long long dlsql_job(const dlsql_result *result);   /* the id of the job that the statement queued, or 0 */

/* Moves to the next row, which at first is the first. Returns false when there is none. */
bool dlsql_step(dlsql_result *result);
/* A cell of the present row; DLSQL_NULL where there is no such cell. */
dlsql_value dlsql_column(const dlsql_result *result, size_t column);
void dlsql_free(dlsql_result *result);

#ifdef __cplusplus
}
#endif

#endif
