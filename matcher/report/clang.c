#include "matcher/report/clang.h"

#include "base/path.h"
#include "base/text.h"
#include "matcher/report/build_flags.h"
#include "matcher/report/subprocess.h"

/* The pass is given this in place of a profile. Its complaint marks the end of the module, and the
 * compiler is stopped there. */
#define NO_PROFILE "/dev/null"

enum { MOST_MESSAGE_LINES = 20 };

/* Flags that write files, name a heap profile, instrument for one or change what is printed. A
 * sample profile stays: it steers inlining before MemProf is matched, and else a later flag
 * overrides it. */
static const char dropped_flags[] =
    "-c -S -M -MM -MD -MMD -MP -MG -MV -v -H --coverage -coverage -ftest-coverage -fprofile-arcs "
    "-fstack-usage";
static const char dropped_with_next_word[] =
    "-o --output -MF -MT -MQ -MJ -serialize-diagnostics --serialize-diagnostics -dependency-file "
    "-gen-cdb-fragment-path -index-store-path";
static const char dropped_beginnings[] =
    "--output= -MF -MT -MQ -MJ -Wp,-M -R -save-temps --save-temps -save-stats --save-stats "
    "-ftime-trace -ftime-report -fproc-stat-report -fsave-optimization-record "
    "-foptimization-record -fmodule-output -fthin-link-bitcode -fmemory-profile";

static bool is_dropped(Str word)
{
    for (Str rest = str_from(dropped_beginnings); rest.len > 0;)
        if (str_starts_with(word, str_take_until(&rest, ' ')))
            return true;
    bool is_output = str_starts_with(word, STR("-o")) && !str_starts_with(word, STR("-obj"));
    return is_output || text_is_among(word, dropped_flags);
}

/* How many words from `index` on belong together and are left out; 0 if that word stays. */
static size_t count_dropped(StrList words, size_t index)
{
    Str word = words.items[index];
    if (str_is(word, "-Xclang") && index + 1 < words.len)
        return text_is_among(words.items[index + 1], dropped_with_next_word) ? 4 : 0;
    return text_is_among(word, dropped_with_next_word) ? 2 : is_dropped(word);
}

static bool passes_on_next_word(Str word)
{
    return str_is(word, "-mllvm") || str_starts_with(word, STR("-X"));
}

StrList clang_print_command(Arena *arena, const CompileCommand *command, ReportKind kind,
                            Str compiler)
{
    StrList given = command->words, words = {0}, inputs = {0};
    /* With that flag, line tables have all that matching reads, and print in a fraction of the
     * time. */
    bool needs_only_lines = build_flag_is_on(given, "-fdebug-info-for-profiling",
                                             "-fno-debug-info-for-profiling", false);
    vec_push(arena, &words, compiler.len > 0 ? compiler : given.items[0]);
    for (size_t i = 1; i < given.len && inputs.len == 0;) {
        Str word = given.items[i];
        size_t dropped = count_dropped(given, i);
        if (str_is(word, "--"))
            inputs = strlist_skip(given, i);
        else if (dropped == 0)
            vec_push(arena, &words, word);
        i += MAX_OF(dropped, 1);
        if (dropped == 0 && passes_on_next_word(word) && i < given.len)
            vec_push(arena, &words, given.items[i++]);
        if (needs_only_lines && text_is_among(word, "-g -g2 -g3 -ggdb -gdwarf-4 -gdwarf-5"))
            vec_push(arena, &words, STR("-gline-tables-only"));
    }
    const char *printing = kind == REPORT_MEMPROF ? "-fmemory-profile-use=" NO_PROFILE
                                                    " -mllvm -print-before=memprof-use"
                                                  : "-fprofile-sample-use=" NO_PROFILE
                                                    " -mllvm -print-before=sample-profile";
    strlist_append(arena, &words, str_split(arena, str_from(printing), ' '));
    if (!build_flag_is_on(given, "-fprofile-sample-use -fauto-profile",
                          "-fno-profile-sample-use -fno-auto-profile", true))
        vec_push(arena, &words, STR("-fno-profile-sample-use"));
    strlist_append(
        arena, &words,
        str_split(arena, STR("-w -fno-color-diagnostics -S -emit-llvm -o /dev/null"), ' '));
    strlist_append(arena, &words, inputs);
    return words;
}

static bool fail_to_compile(Arena *arena, const CompileCommand *command, StrList words, Str said,
                            Diag *diag)
{
    diag_fail(diag, "%.*s: the compiler failed", STR_ARG(command->file));
    for (size_t i = 0; i < MOST_MESSAGE_LINES && said.len > 0; i++) {
        buf_add_c(&diag->text, "    ");
        text_add_visible(&diag->text, str_take_line(&said));
        buf_add_byte(&diag->text, '\n');
    }
    Buf line = buf_new(arena);
    text_add_shell_word(&line, command->folder);
    buf_add_c(&line, " &&");
    vec_each (word, &words) {
        buf_add_byte(&line, ' ');
        text_add_shell_word(&line, *word);
    }
    diag_note(diag, NULL, (Str){0}, "the command was: cd %s", buf_str(&line).ptr);
    if (!str_contains(path_name(words.items[0]), STR("clang")))
        diag_note(diag, NULL, (Str){0}, "the compiler must be clang; --clang names another one");
    return false;
}

bool clang_read_module(Arena *arena, const CompileCommand *command, ReportKind kind, Str compiler,
                       IrModule *module, Diag *diag)
{
    StrList words = clang_print_command(arena, command, kind, compiler);
    ToolResult result;
    int error =
        tool_run((ToolCommand){words, command->folder, STR("error: " NO_PROFILE ":")}, &result);
    if (error)
        return diag_fail(diag, "%.*s: cannot run '%.*s' in '%.*s': %s", STR_ARG(command->file),
                         STR_ARG(words.items[0]), STR_ARG(command->folder), file_error(error));
    Source source = {command->file, result.output.text};
    size_t heading = str_find(source.text, STR("*** IR Dump Before "));
    bool ok = result.succeeded || fail_to_compile(arena, command, words, source.text, diag);
    if (ok && heading == STR_NOT_FOUND) {
        diag_warning(diag, NULL, (Str){0},
                     "%.*s: the compiler applies no profile to this file; is it built with -O0, or "
                     "told not to?",
                     STR_ARG(command->file));
    } else if (ok) {
        source.text = str_skip(source.text, heading);
        str_take_line(&source.text);
        ok = ir_module_parse(arena, &source,
                             kind == REPORT_MEMPROF ? IR_READ_CALLS : IR_READ_INSTRUCTIONS, module,
                             diag);
    }
    module->file = result.output;
    return ok;
}
