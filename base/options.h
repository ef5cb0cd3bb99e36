/* Command lines, described by tables. The parser, --help, the man pages and the shell completions
 * all read the same rows. Keeps no state, so any thread may parse. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H
#include "base/diag.h"

#define PROJECT_VERSION "0.1.0"

/* Each kind's comment names the type of the field that it fills. */
typedef enum {
    OPTION_SWITCH,        /* bool; in LLVM's style it also takes =true, =false, =1 and =0 */
    OPTION_SWITCH_OFF,    /* bool, set to false */
    OPTION_CONSTANT,      /* int or enum, set to `constant` */
    OPTION_CHOICE,        /* int or enum: the value's position in `value`, which reads "a|b|c" */
    OPTION_U32,           /* uint32_t, at least `constant` */
    OPTION_U64,           /* uint64_t, at least `constant` */
    OPTION_REAL,          /* double */
    OPTION_TEXT,          /* Str; `ptr` is not NULL once given */
    OPTION_OPTIONAL_TEXT, /* the same, but a value can only follow "=" */
    OPTION_LIST,          /* StrList, one item each time */
    OPTION_GLUED_LIST,    /* the same, with the value joined to the name: -DX=1 */
    OPTION_COMMA_LIST,    /* StrList, split at commas */
    OPTION_NO_EFFECT,     /* none: accepted, with a value if `value` is set; `help` says why */
    OPTION_REFUSED,       /* none: an error that gives `help` as the reason */
} OptionKind;

typedef struct {
    const char *names; /* Without dashes, separated by spaces: "j threads workers". */
    OptionKind kind;
    size_t offset;     /* Of the field, in the group's struct. */
    const char *value; /* What the help calls the value. FILE and DIR complete as paths. */
    const char *help;  /* One or more sentences. */
    int constant;
    bool keeps_greatest; /* Of the field and the value, for OPTION_CHOICE and OPTION_U32. */
} Option;

typedef struct {
    const char *title;
    const Option *options; /* Ends with a zeroed row. */
    size_t offset;         /* Of the group's struct, in the command's. */
} OptionGroup;

typedef enum {
    STYLE_LLVM, /* One dash or two, whole names only, and LLVM's words for errors. */
    STYLE_GNU,  /* -sv, -j4, and any unambiguous start of a long name. */
} OptionStyle;

typedef struct {
    const char *name;        /* As typed, with the program: "profmatch profdata merge". */
    const char *operands;    /* "FILE..." */
    const char *summary;     /* One line. */
    const char *description; /* Paragraphs, separated by LF; may be NULL. */
    OptionStyle style;
    const OptionGroup *groups; /* Ends with a zeroed row; may be NULL. */
    /* Takes the words after the command's name and returns the exit status. */
    int (*run)(Arena *arena, StrList args);
} CommandSpec;

typedef struct {
    StrList operands;
    VEC(const Option *) given; /* In the order written. */
    bool help, version;
} ParsedOptions;

/* Fills the fields of `target` that `args` name and leaves the others alone, so set the defaults
 * first. Adds to `parsed`, which starts zeroed. `program` begins error messages. */
bool options_parse(Arena *arena, const CommandSpec *spec, Str program, StrList args, void *target,
                   ParsedOptions *parsed, Diag *diag);

/* How often the option with this among its names was written. */
size_t options_count(const ParsedOptions *parsed, const char *name);

/* Returns 0 or an errno value. */
typedef int OptionFileReader(void *context, Arena *arena, Str path, Str *text);

/* Replaces each "@file" by the words in that file, at most 32 files deep. A word that names no
 * file stays as it is. Without a reader, files are read directly. */
bool options_expand_files(Arena *arena, StrList *args, OptionFileReader *reader, void *context,
                          Diag *diag);

bool option_takes_value(const Option *option);

/* For a command's `main`: expands files, parses, and prints any error, help or version. Returns
 * true if the command should go on; otherwise `status` is what to exit with. */
bool options_parse_main(Arena *arena, const CommandSpec *spec, StrList args, void *target,
                        ParsedOptions *parsed, int *status);
#endif
