/* The calls that wait to be replayed, most urgent first. A zeroed agenda is empty. */
#ifndef MATCHER_STALE_AGENDA_H
#define MATCHER_STALE_AGENDA_H
#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

/* More entries are more urgent, then fewer lines, then the larger GUID. */
typedef struct {
    float entries;
    size_t lines;
    uint64_t guid;
} Urgency;

typedef struct {
    Urgency urgency;
    const void *task;
} AgendaItem;

typedef VEC(AgendaItem) Agenda;

void agenda_add(Arena *arena, Agenda *agenda, const void *task, Urgency urgency);

/* NULL once the agenda is empty. */
const void *agenda_take(Agenda *agenda);
#endif
