#define _POSIX_C_SOURCE 200809L /* open_memstream */

#include "dlsql.h"

#include <curl/curl.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS_TO_CONNECT = 15 };

struct dlsql {
    CURL *curl;
    struct curl_slist *headers;
    dlsql_error error;
};

struct dlsql_result {
    json_t *answer;
    json_t *rows;
    size_t next_row;
    size_t cell_count;
    dlsql_value cells[]; /* those of the present row, and after them the items of its lists */
};

/* Values */

dlsql_value dlsql_null(void) { return (dlsql_value){.type = DLSQL_NULL}; }
dlsql_value dlsql_boolean(bool truth) { return (dlsql_value){.type = DLSQL_BOOLEAN, .integer = truth}; }
dlsql_value dlsql_real(double number) { return (dlsql_value){.type = DLSQL_REAL, .real = number}; }

dlsql_value dlsql_integer(long long number) {
    return (dlsql_value){.type = DLSQL_INTEGER, .integer = number, .real = (double)number};
}

dlsql_value dlsql_text(const char *text) {
    return text ? (dlsql_value){.type = DLSQL_TEXT, .text = text} : dlsql_null();
}

dlsql_value dlsql_list(const dlsql_value *items, size_t count) {
    return (dlsql_value){.type = DLSQL_LIST, .items = items, .count = count};
}

/* NULL for text that is not UTF-8, and for a number that is not finite. */
static json_t *to_json(dlsql_value value) {
    switch (value.type) {
    case DLSQL_NULL: return json_null();
    case DLSQL_BOOLEAN: return json_boolean(value.integer);
    case DLSQL_INTEGER: return json_integer(value.integer);
    case DLSQL_REAL: return json_real(value.real);
    case DLSQL_TEXT: return json_string(value.text);
    case DLSQL_LIST: break;
    }
    json_t *array = json_array();
    for (size_t i = 0; i < value.count; i++) {
        if (json_array_append_new(array, to_json(value.items[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static dlsql_value scalar_of(const json_t *json) {
    if (json_is_boolean(json)) return dlsql_boolean(json_is_true(json));
    if (json_is_integer(json)) return dlsql_integer(json_integer_value(json));
    if (json_is_real(json)) return dlsql_real(json_real_value(json));
    return dlsql_text(json_string_value(json));
}

/* Connections */

static char *joined(const char *start, size_t length, const char *end) {
    char *whole = malloc(length + strlen(end) + 1);
    if (whole) strcpy((char *)memcpy(whole, start, length) + length, end);
    return whole;
}

static bool add_header(dlsql *connection, const char *start, const char *end) {
    char *line = joined(start, strlen(start), end);
    struct curl_slist *longer = line ? curl_slist_append(connection->headers, line) : NULL;
    free(line);
    if (longer) connection->headers = longer;
    return longer != NULL;
}

static bool set_address(CURL *curl, const char *site) {
    size_t length = strlen(site);
    while (length > 0 && site[length - 1] == '/') length--;
    char *address = joined(site, length, "/api/v1/dlsql");
    bool is_set = address && curl_easy_setopt(curl, CURLOPT_URL, address) == CURLE_OK;
    free(address);
    return is_set;
}

dlsql *dlsql_connect(const char *url, const char *token) {
    if (token && strpbrk(token, "\r\n")) return NULL;
    dlsql *connection = calloc(1, sizeof *connection);
    if (!connection) return NULL;
    CURL *curl = connection->curl = curl_easy_init();
    if (!curl || !set_address(curl, url) || !add_header(connection, "Content-Type: ", "application/json") ||
        (token && !add_header(connection, "Authorization: Bearer ", token))) {
        dlsql_close(connection);
        return NULL;
    }
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, connection->headers);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)SECONDS_TO_CONNECT);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    return connection;
}

void dlsql_close(dlsql *connection) {
    if (!connection) return;
    curl_easy_cleanup(connection->curl);
    curl_slist_free_all(connection->headers);
    free(connection);
}

/* Statements */

const dlsql_error *dlsql_last_error(const dlsql *connection) { return &connection->error; }

static void *fail(dlsql_error *error, const char *message, const char *advice) {
    snprintf(error->message, sizeof error->message, "%s%s%s", message, advice ? ". " : "", advice ? advice : "");
    return NULL;
}

static void *fail_as_told(dlsql_error *error, const json_t *told) {
    const char *message = json_string_value(json_object_get(told, "message"));
    if (!message) return fail(error, "the answer is not that of a dlserver", "Is the URL right?");
    error->line = (int)json_integer_value(json_object_get(told, "line"));
    error->column = (int)json_integer_value(json_object_get(told, "column"));
    return fail(error, message, json_string_value(json_object_get(told, "suggestion")));
}

/* Returns the answer, which is JSON's null if it was no JSON, or NULL if there was none. */
static json_t *post(dlsql *connection, const char *body) {
    char *received = NULL;
    size_t size = 0;
    FILE *sink = open_memstream(&received, &size);
    if (!sink) return fail(&connection->error, "out of memory", NULL);
    curl_easy_setopt(connection->curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(connection->curl, CURLOPT_WRITEDATA, sink);
    CURLcode outcome = curl_easy_perform(connection->curl);
    json_t *answer = fclose(sink) == 0 && outcome == CURLE_OK ? json_loadb(received, size, 0, NULL) : NULL;
    free(received);
    if (outcome != CURLE_OK) return fail(&connection->error, curl_easy_strerror(outcome), NULL);
    curl_easy_getinfo(connection->curl, CURLINFO_RESPONSE_CODE, &connection->error.status);
    return answer ? answer : json_null();
}

/* Room for it is taken at the start, so that no step can fail. */
static size_t largest_row(const json_t *rows) {
    size_t largest = 0;
    for (size_t r = 0; r < json_array_size(rows); r++) {
        const json_t *row = json_array_get(rows, r);
        size_t values = json_array_size(row);
        for (size_t c = 0; c < json_array_size(row); c++) values += json_array_size(json_array_get(row, c));
        if (values > largest) largest = values;
    }
    return largest;
}

static dlsql_result *result_of(json_t *answer, dlsql_error *error) {
    json_t *rows = json_object_get(answer, "rows");
    if (!json_is_array(rows)) return fail_as_told(error, json_object_get(answer, "error"));
    dlsql_result *result = calloc(1, sizeof *result + largest_row(rows) * sizeof result->cells[0]);
    if (!result) return fail(error, "out of memory", NULL);
    result->answer = json_incref(answer);
    result->rows = rows;
    return result;
}

dlsql_result *dlsql_execute(dlsql *connection, const char *statement, const dlsql_value *parameters, size_t count) {
    connection->error = (dlsql_error){0};
    json_t *call = json_pack("{s:s, s:o}", "statement", statement, "params", to_json(dlsql_list(parameters, count)));
    char *body = call ? json_dumps(call, JSON_COMPACT) : NULL;
    json_decref(call);
    if (!body) return fail(&connection->error, "text must be UTF-8, and numbers finite", NULL);
    json_t *answer = post(connection, body);
    free(body);
    dlsql_result *result = answer ? result_of(answer, &connection->error) : NULL;
    json_decref(answer);
    return result;
}

/* Results */

size_t dlsql_column_count(const dlsql_result *result) {
    return json_array_size(json_object_get(result->answer, "columns"));
}

const char *dlsql_column_name(const dlsql_result *result, size_t column) {
    return json_string_value(json_array_get(json_object_get(result->answer, "columns"), column));
}

bool dlsql_is_partial(const dlsql_result *result) { return json_is_true(json_object_get(result->answer, "partial")); }

long long dlsql_job(const dlsql_result *result) { return json_integer_value(json_object_get(result->answer, "job")); }

bool dlsql_step(dlsql_result *result) {
    const json_t *row = json_array_get(result->rows, result->next_row++);
    result->cell_count = json_array_size(row);
    dlsql_value *items = result->cells + result->cell_count;
    for (size_t c = 0; c < result->cell_count; c++) {
        const json_t *cell = json_array_get(row, c);
        result->cells[c] = json_is_array(cell) ? dlsql_list(items, json_array_size(cell)) : scalar_of(cell);
        for (size_t i = 0; i < json_array_size(cell); i++) *items++ = scalar_of(json_array_get(cell, i));
    }
    return row != NULL;
}

dlsql_value dlsql_column(const dlsql_result *result, size_t column) {
    return column < result->cell_count ? result->cells[column] : dlsql_null();
}

void dlsql_free(dlsql_result *result) {
    if (!result) return;
    json_decref(result->answer);
    free(result);
}
