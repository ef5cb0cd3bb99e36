/* Lays out rows of text in columns that fit a width. Makes the text safe for a terminal. */
#ifndef MATCHER_REPORT_COLUMNS_H
#define MATCHER_REPORT_COLUMNS_H
#include "base/buf.h"

enum { MOST_COLUMNS = 8 };

typedef enum {
    COLUMN_END,
    COLUMN_WORD,
    COLUMN_NUMBER, /* Aligned to the right. */
    COLUMN_NAME,   /* A demangled one, which may lose its arguments and then its start. */
    COLUMN_PATH,   /* May lose its folder and then its start. */
    COLUMN_REASON, /* The last. Goes on lines of its own if it does not fit. */
} ColumnKind;

typedef struct {
    Str cells[MOST_COLUMNS];
    Str below; /* Whole lines that follow the row, as they are. */
} Row;

typedef struct {
    Arena *arena;
    size_t width; /* SIZE_MAX for no limit. */
    ColumnKind kinds[MOST_COLUMNS];
    VEC(Row) rows; /* The first is the heading. */
} Columns;

void columns_add_row(Columns *columns, Row row);

/* Prints nothing if there is only the heading, and otherwise ends with an empty line. */
void columns_print(Columns *columns, Buf *out);

/* The name as a COLUMN_NAME of that width would show it. */
Str columns_fit_name(Arena *arena, Str name, size_t width);
#endif
