#include "harness/builtins/filecheck.h"

#define FIELD(name) offsetof(FileCheckArguments, name)

enum { DEFAULT_DUMP_CONTEXT = 5 };

static const Option matching_options[] = {
    {"check-prefix", OPTION_LIST, FIELD(options.prefixes), "PREFIX",
     "Read the directives with this prefix instead of CHECK. May be repeated."},
    {"check-prefixes", OPTION_COMMA_LIST, FIELD(options.prefixes), "PREFIX,...",
     "The same for several prefixes."},
    {"comment-prefixes", OPTION_COMMA_LIST, FIELD(options.comment_prefixes), "PREFIX,...",
     "The prefixes that hide the rest of a line, instead of COM and RUN."},
    {"allow-unused-prefixes", OPTION_SWITCH, FIELD(options.allow_unused_prefixes), NULL,
     "Need only one of the prefixes to be in the check file."},
    {"input-file", OPTION_TEXT, FIELD(input_path), "FILE",
     "Check this file instead of standard input."},
    {"allow-empty", OPTION_SWITCH, FIELD(allow_empty), NULL, "Accept an input of no bytes."},
    {"D", OPTION_GLUED_LIST, FIELD(options.defines), "NAME=VALUE",
     "Define a string variable, or with #NAME or #FORMAT,NAME a numeric one."},
    {"implicit-check-not", OPTION_LIST, FIELD(options.implicit_nots), "PATTERN",
     "Forbid the pattern between all matches. May be repeated."},
    {"match-full-lines", OPTION_SWITCH, FIELD(options.match_full_lines), NULL,
     "Make each pattern, other than a NOT, match a whole line."},
    {"strict-whitespace", OPTION_SWITCH, FIELD(options.strict_whitespace), NULL,
     "Tell tabs and runs of blanks from a single space."},
    {"ignore-case", OPTION_SWITCH, FIELD(options.ignore_case), NULL,
     "Match ASCII letters in either case."},
    {"enable-var-scope", OPTION_SWITCH, FIELD(options.enable_var_scope), NULL,
     "At each label, forget the variables whose names do not start with $."},
    {"allow-deprecated-dag-overlap", OPTION_SWITCH, FIELD(options.allow_dag_overlap), NULL,
     "Let the matches of a DAG group overlap."},
    {0},
};

static const Option output_options[] = {
    {"v", OPTION_SWITCH, FIELD(verbose), NULL, "Also report the matches that were wanted."},
    {"vv", OPTION_SWITCH, FIELD(very_verbose), NULL, "Report every search."},
    {"dump-input", OPTION_CHOICE, FIELD(dump), "never|fail|always|help",
     "When to print the annotated input; by default on failure. Of several values, the latest in "
     "this list holds.",
     .keeps_greatest = true},
    {"dump-input-filter", OPTION_CHOICE, FIELD(dump_filter), "error|annotation|annotation-full|all",
     "The lines to print; by default all with --dump-input=always, and otherwise the errors. Of "
     "several values, the latest in this list holds.",
     .keeps_greatest = true},
    {"dump-input-context", OPTION_U32, FIELD(dump_context), "N",
     "The lines to print around those; by default 5. Of several values, the largest holds.",
     .keeps_greatest = true},
    {"color", OPTION_SWITCH, FIELD(color), NULL, "Use colour; by default only on a terminal."},
    {0},
};

const OptionGroup filecheck_option_groups[] = {
    {"Matching", matching_options}, {"Output", output_options}, {0}};

static void fill_defaults(FileCheckArguments *arguments)
{
    const ParsedOptions *parsed = &arguments->parsed;
    if (!options_count(parsed, "dump-input"))
        arguments->dump = DUMP_FAIL;
    if (!options_count(parsed, "dump-input-filter") && arguments->dump == DUMP_ALWAYS)
        arguments->dump_filter = FILTER_ALL;
    if (!options_count(parsed, "dump-input-context"))
        arguments->dump_context = DEFAULT_DUMP_CONTEXT;
    arguments->verbose |= arguments->very_verbose;
    if (parsed->operands.len > 0 && parsed->operands.items[0].len > 0)
        arguments->check_path = parsed->operands.items[0];
}

bool filecheck_parse_arguments(Arena *arena, Str program, StrList args,
                               FileCheckArguments *arguments, Diag *diag)
{
    *arguments = (FileCheckArguments){.input_path = STR("-")};
    CommandSpec spec = {.style = STYLE_LLVM, .groups = filecheck_option_groups};
    if (!options_parse(arena, &spec, program, args, arguments, &arguments->parsed, diag))
        return false;
    fill_defaults(arguments);
    if (arguments->parsed.operands.len <= 1)
        return true;
    buf_printf(&diag->text,
               "%.*s: Too many positional arguments specified!\n"
               "Can specify at most 1 positional arguments: See: %.*s --help\n",
               STR_ARG(program), STR_ARG(program));
    diag->errors++;
    return false;
}
