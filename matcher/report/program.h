/* A whole program's modules, and work on each of them on several threads. */
#ifndef MATCHER_REPORT_PROGRAM_H
#define MATCHER_REPORT_PROGRAM_H
#include "matcher/ir/module.h"

typedef struct ThreadArena ThreadArena;

typedef struct {
    IrModule *modules;
    size_t count;
    ThreadArena *arenas;
    size_t threads;
} Program;

/* Fills one module, or reports why it cannot. Several threads call it at once. */
typedef void ModuleReader(Arena *arena, size_t index, void *context, IrModule *module, Diag *diag);

/* Reports the faults of all modules, in their order. Whether or not this succeeds, the modules
 * stay in memory until `program_release`. `threads` is at least 1. */
bool program_read(Arena *arena, size_t count, ModuleReader *reader, void *context, size_t threads,
                  Program *program, Diag *diag);

/* What it allocates in `arena` lasts as long as the program. */
typedef void ModuleTask(Arena *arena, size_t module, void *context);
void program_for_each(const Program *program, ModuleTask *task, void *context);

void program_release(Program *program);
#endif
