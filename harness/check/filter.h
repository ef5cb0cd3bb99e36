/* Which lines of the input a dump shows. */
#ifndef HARNESS_CHECK_FILTER_H
#define HARNESS_CHECK_FILTER_H

/* In the order of the flag's values. */
typedef enum {
    FILTER_ERROR,
    FILTER_ANNOTATION,
    FILTER_ANNOTATION_FULL,
    FILTER_ALL
} FileCheckFilter;
#endif
