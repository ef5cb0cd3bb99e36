#include "matcher/report/inputs.h"

#include "base/machine.h"
#include "matcher/report/clang.h"
#include "matcher/report/module_files.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* A terminal has one line that is rewritten. A log gets a new line now and then. */
enum { SECONDS_BETWEEN_LOG_LINES = 10 };

typedef struct {
    const ProgramInputs *inputs;
    ReportKind kind;
    Disassemblers tools;
    atomic_bool has_failed;
    bool is_terminal;
    pthread_mutex_t lock; /* For the rest. */
    size_t compiled;
    double last_line_at;
} Reading;

static void show_progress(Reading *reading, size_t more)
{
    pthread_mutex_lock(&reading->lock);
    reading->compiled += more;
    double now = machine_now();
    if (reading->is_terminal || now - reading->last_line_at >= SECONDS_BETWEEN_LOG_LINES) {
        dprintf(STDERR_FILENO, "Compiled %zu of %zu files%c", reading->compiled,
                reading->inputs->commands.len, reading->is_terminal ? '\r' : '\n');
        reading->last_line_at = now;
    }
    pthread_mutex_unlock(&reading->lock);
}

static void read_module(Arena *arena, size_t index, void *context, IrModule *module, Diag *diag)
{
    Reading *reading = context;
    const ProgramInputs *inputs = reading->inputs;
    if (index >= inputs->commands.len) {
        IrDetail of_samples = inputs->commands.len > 0 ? IR_READ_INSTRUCTIONS : IR_READ_INLININGS;
        module_file_read(arena, inputs->files.items[index - inputs->commands.len], reading->tools,
                         reading->kind == REPORT_MEMPROF ? IR_READ_CALLS : of_samples, module,
                         diag);
    } else if (!reading->has_failed) {
        if (!clang_read_module(arena, &inputs->commands.items[index], reading->kind, inputs->clang,
                               module, diag))
            reading->has_failed = true;
        show_progress(reading, 1);
    }
}

bool inputs_read(Arena *arena, const ProgramInputs *inputs, ReportKind kind, Program *program,
                 Diag *diag)
{
    Reading reading = {inputs, kind,
                       .is_terminal = inputs->commands.len > 0 && isatty(STDERR_FILENO),
                       PTHREAD_MUTEX_INITIALIZER, .last_line_at = machine_now()};
    vec_each (path, &inputs->files)
        if (module_file_is_bitcode(*path)) {
            reading.tools = module_disassemblers(arena, inputs->llvm_dis, inputs->clang);
            break;
        }
    if (reading.is_terminal)
        show_progress(&reading, 0);
    bool ok = program_read(arena, inputs->commands.len + inputs->files.len, read_module, &reading,
                           inputs->threads, program, diag);
    if (reading.is_terminal)
        dprintf(STDERR_FILENO, "\033[K");
    return ok;
}
