#include "matcher/report/program.h"

#include "matcher/ir/reader.h"

#include <pthread.h>
#include <stdatomic.h>

struct ThreadArena {
    Arena arena;
    char gap[128]; /* Keeps the threads out of each other's cache lines. */
};

typedef struct {
    const Program *program;
    ModuleTask *task;
    void *context;
    atomic_size_t next_module, next_arena;
} Work;

static void *take_modules(void *argument)
{
    Work *work = argument;
    Arena *arena = &work->program->arenas[work->next_arena++].arena;
    for (size_t module; (module = work->next_module++) < work->program->count;)
        work->task(arena, module, work->context);
    return NULL;
}

void program_for_each(const Program *program, ModuleTask *task, void *context)
{
    Work work = {program, task, context};
    Arena scratch = {0};
    pthread_t *helpers = NEW_ARRAY(&scratch, pthread_t, program->threads);
    size_t started = 0;
    while (started + 1 < program->threads &&
           pthread_create(&helpers[started], NULL, take_modules, &work) == 0)
        started++;
    take_modules(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    arena_free(&scratch);
}

typedef struct {
    Program *program;
    ModuleReader *reader;
    void *context;
    Diag *diags;
} Reading;

static void read_module(Arena *arena, size_t module, void *context)
{
    const Reading *reading = context;
    reading->diags[module] = diag_new(arena);
    reading->reader(arena, module, reading->context, &reading->program->modules[module],
                    &reading->diags[module]);
}

bool program_read(Arena *arena, size_t count, ModuleReader *reader, void *context, size_t threads,
                  Program *program, Diag *diag)
{
    threads = MAX_OF(MIN_OF(threads, count), 1);
    *program = (Program){NEW_ARRAY(arena, IrModule, count), count,
                         NEW_ARRAY(arena, ThreadArena, threads), threads};
    Reading reading = {program, reader, context, NEW_ARRAY(arena, Diag, count)};
    program_for_each(program, read_module, &reading);
    size_t errors = 0;
    for (const Diag *each = reading.diags; each < reading.diags + count; each++) {
        buf_add(&diag->text, (Str){each->text.data, each->text.len});
        errors += each->errors;
    }
    diag->errors += errors;
    return errors == 0;
}

void program_release(Program *program)
{
    for (size_t i = 0; i < program->count; i++)
        ir_module_release(&program->modules[i]);
    for (size_t i = 0; i < program->threads; i++)
        arena_free(&program->arenas[i].arena);
    *program = (Program){0};
}
