#include "base/options.h"
#include "base/text.h"
#include "tests/unit/unit.h"

typedef struct {
    bool verbose, succinct;
    uint32_t jobs;
    Str filter, filter_out;
} Flags;

static const Option rows[] = {
    {"v verbose", OPTION_SWITCH, offsetof(Flags, verbose), NULL, "."},
    {"s", OPTION_SWITCH, offsetof(Flags, succinct), NULL, "."},
    {"j jobs", OPTION_U32, offsetof(Flags, jobs), "N", ".", 1},
    {"filter", OPTION_TEXT, offsetof(Flags, filter), "RE", "."},
    {"filter-out", OPTION_TEXT, offsetof(Flags, filter_out), "RE", "."},
    {"vg", OPTION_REFUSED, 0, NULL, "Use a wrapper."},
    {0},
};

static Flags flags;
static ParsedOptions parsed;

/* Returns the errors. */
static Str parse(OptionStyle style, const char *line)
{
    const CommandSpec spec = {"tool", "",    "",
                              NULL,   style, (const OptionGroup[]){{"Flags", rows}, {0}}};
    Diag diag = diag_new(test_arena);
    flags = (Flags){0};
    parsed = (ParsedOptions){0};
    bool ok = options_parse(test_arena, &spec, STR("tool"),
                            text_split_words(test_arena, str_from(line)), &flags, &parsed, &diag);
    assert_int_equal(ok, diag.text.len == 0);
    return buf_str(&diag.text);
}

static void gnu_style_bundles_letters_and_abbreviates(void **state)
{
    assert_str(parse(STYLE_GNU, "-svj4 a --filter-o x --filter=y -- -v"), "");
    assert_true(flags.succinct && flags.verbose && flags.jobs == 4);
    assert_str(flags.filter, "y");
    assert_str(flags.filter_out, "x");
    assert_str(str_join(test_arena, parsed.operands, STR(" ")), "a -v");
    assert_contains(parse(STYLE_GNU, "--filt x"), "could be --filter or --filter-out");
}

static void llvm_style_takes_whole_names_after_one_dash(void **state)
{
    assert_str(parse(STYLE_LLVM, "-jobs=0x10 -verbose=false"), "");
    assert_true(flags.jobs == 16 && !flags.verbose);
    assert_contains(parse(STYLE_LLVM, "-verb"), "Unknown command line argument '-verb'");
}

static void mistakes_are_named(void **state)
{
    assert_contains(parse(STYLE_GNU, "-j0"), "-j takes a whole number of at least 1, not '0'");
    assert_contains(parse(STYLE_GNU, "--jobs"), "--jobs needs a value");
    assert_contains(parse(STYLE_GNU, "--verbose=1"), "--verbose takes no value");
    assert_contains(parse(STYLE_GNU, "--vrebose"), "Did you mean '--verbose'?");
    assert_contains(parse(STYLE_GNU, "--vg"), "--vg is not supported. Use a wrapper.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {UNIT(gnu_style_bundles_letters_and_abbreviates),
                                       UNIT(llvm_style_takes_whole_names_after_one_dash),
                                       UNIT(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
