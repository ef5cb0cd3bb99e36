/* What the flags of a build's commands tell clang, and through `-mllvm` its passes. */
#ifndef MATCHER_REPORT_BUILD_FLAGS_H
#define MATCHER_REPORT_BUILD_FLAGS_H
#include "base/options.h"
#include "matcher/report/compile_commands.h"

/* `on` and `off` list flags with spaces between, each of which may be followed by "=VALUE". The
 * last of them in `words` decides. */
bool build_flag_is_on(StrList words, const char *on, const char *off, bool by_default);

/* Whether every command has this `-mllvm` switch on. `by_default` holds for one that lacks it. */
bool build_switch_is_on(CompileCommands commands, const char *name, bool by_default);

bool build_uses_lto(CompileCommands commands);

/* Fills the fields of `target` for those `options` that the build gives with `-mllvm` and that are
 * not among `overridden`. Fails if the commands differ in one. Each option has one name. */
bool build_take_options(Arena *arena, CompileCommands commands, const Option *options,
                        const ParsedOptions *overridden, void *target, Diag *diag);
#endif
