/* How a search ended. Only REGEX_NO_MATCH means that there is no match. */
#ifndef HARNESS_REGEX_VERDICT_H
#define HARNESS_REGEX_VERDICT_H

typedef enum {
    REGEX_NO_MATCH,
    REGEX_MATCH,
    REGEX_UNDECIDED, /* It ran into a limit, or was cancelled. */
} RegexVerdict;
#endif
