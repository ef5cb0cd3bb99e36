#include "harness/cli/discover_flags.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/suite/config_file.h"

#define AT(member) offsetof(DiscoverOptions, member)

const Option discover_flags[] = {
    {"path", OPTION_LIST, AT(tool_folders), "DIR", "Put DIR first in the tests' PATH."},
    {"D param", OPTION_LIST, AT(params), "NAME=VALUE", "Set a parameter for lit configurations."},
    {"pass-env", OPTION_COMMA_LIST, AT(passed_variables), "NAME",
     "Pass this variable on to the tests, too."},
    {"config-prefix", OPTION_TEXT, AT(config_prefix), "NAME",
     "Read NAME.cfg and its kin, not lit.cfg."},
    {"lit", OPTION_TEXT, AT(lit), "FILE",
     "Read lit configurations with the package and the config map of this lit or llvm-lit."},
    {"diagnostic-level", OPTION_CHOICE, AT(diagnostics), "error|warning|note",
     "The least serious messages to show. The default is note."},
    {"debug", OPTION_SWITCH, AT(debug), NULL, "Say which lit configurations are loaded."},
    {0},
};

bool discover_flags_finish(Arena *arena, StrList operands, DiscoverOptions *options, Diag *diag)
{
    vec_each (folder, &options->tool_folders)
        *folder = path_resolve(arena, path_current(arena), *folder);
    if (getenv("TEST_SRCDIR") && str_from(getenv("TEST_TMPDIR")).len > 0)
        options->state_folder =
            path_resolve(arena, path_current(arena), str_from(getenv("TEST_TMPDIR")));
    options->paths = operands;
    if (operands.len == 0 && file_exists(STR(SUITE_FILE_NAME)))
        vec_push(arena, &options->paths, STR("."));
    return options->paths.len > 0 ||
           diag_fail(diag, "name a test or a folder of tests; see 'relit --help'");
}
