/* Runs one statement on a dlserver, and prints its rows with tabs between the cells.
 *
 *     ./query http://127.0.0.1:8000 'SELECT id, title FROM documents WHERE text MATCHES ? LIMIT ?' owls 10
 *
 * It acts as the owner of DLSERVER_TOKEN, if that is set.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dlsql.h"

enum { MOST_PARAMETERS = 100, MOST_DIGITS = 18 };

static dlsql_value parameter_of(const char *word) {
    size_t digits = strspn(word, "0123456789");
    bool is_number = digits > 0 && digits <= MOST_DIGITS && word[digits] == '\0' && (word[0] != '0' || digits == 1);
    return is_number ? dlsql_integer(atoll(word)) : dlsql_text(word);
}

/* Control characters would break the table, and could steer the terminal. */
static void print_text(const char *text) {
    for (; *text; text++) putchar((unsigned char)*text < ' ' ? ' ' : *text);
}

static void print_value(dlsql_value value) {
    switch (value.type) {
    case DLSQL_NULL: break;
    case DLSQL_BOOLEAN: print_text(value.integer ? "true" : "false"); break;
    case DLSQL_INTEGER: printf("%lld", value.integer); break;
    case DLSQL_REAL: printf("%g", value.real); break;
    case DLSQL_TEXT: print_text(value.text); break;
    case DLSQL_LIST:
        for (size_t i = 0; i < value.count; i++) {
            if (i > 0) print_text("; ");
            print_value(value.items[i]);
        }
    }
}

static void print_result(dlsql_result *result) {
    size_t columns = dlsql_column_count(result);
    for (size_t c = 0; c < columns; c++) {
        print_text(dlsql_column_name(result, c));
        putchar(c + 1 < columns ? '\t' : '\n');
    }
    while (dlsql_step(result)) {
        for (size_t c = 0; c < columns; c++) {
            print_value(dlsql_column(result, c));
            putchar(c + 1 < columns ? '\t' : '\n');
        }
    }
    if (dlsql_is_partial(result)) fputs("warning: the result was cut short\n", stderr);
    if (dlsql_job(result)) fprintf(stderr, "note: job %lld has not ended yet\n", dlsql_job(result));
}

static void print_error(const dlsql_error *error) {
    fputs("error: ", stderr);
    if (error->line) fprintf(stderr, "line %d, column %d: ", error->line, error->column);
    fprintf(stderr, "%s\n", error->message);
}

int main(int argc, char **argv) {
    if (argc < 3 || argc > 3 + MOST_PARAMETERS) {
        fputs("usage: query URL STATEMENT [PARAMETER]...\n", stderr);
        return 2;
    }
    dlsql_value parameters[MOST_PARAMETERS];
    size_t count = 0;
    for (int i = 3; i < argc; i++) parameters[count++] = parameter_of(argv[i]);

    const char *token = getenv("DLSERVER_TOKEN");
    dlsql *connection = dlsql_connect(argv[1], token && *token ? token : NULL);
    if (!connection) {
        fputs("error: the token holds a line break, or memory has run out\n", stderr);
        return EXIT_FAILURE;
    }
    dlsql_result *result = dlsql_execute(connection, argv[2], count ? parameters : NULL, count);
    int status = result ? EXIT_SUCCESS : EXIT_FAILURE;
    if (result) {
        print_result(result);
    } else {
        print_error(dlsql_last_error(connection));
    }
    dlsql_free(result);
    dlsql_close(connection);
    return status;
}
