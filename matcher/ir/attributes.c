#include "matcher/ir/attributes.h"

#include "base/text.h"

static bool read_value(Parser *parser, IrAttribute *attribute)
{
    if (parser_at(parser, TOKEN_STRING) && text_is_among(attribute->key, "section partition gc"))
        return parser_string(parser, &attribute->value);
    if (!parser_at(parser, '(') && (!str_is(attribute->key, "align") || parser_at(parser, '=')))
        return true;
    const char *start = parser->token.text.ptr;
    bool ok = parser_skip_value(parser, NULL);
    attribute->value = str_trim_right(str_between(start, parser->token.text.ptr));
    return ok;
}

bool attribute_read(Parser *parser, IrAttributes *attributes)
{
    IrAttribute attribute = {.key = parser->token.text};
    bool ok;
    if (parser_at(parser, TOKEN_STRING))
        ok = parser_string(parser, &attribute.key) &&
             (!parser_accept(parser, '=') || parser_string(parser, &attribute.value));
    else if (parser_accept(parser, TOKEN_WORD))
        ok = read_value(parser, &attribute);
    else
        return parser_skip_value(parser, NULL);
    if (attributes)
        vec_push(parser->arena, attributes, attribute);
    return ok;
}

bool attribute_is_known(Str word)
{
    return text_is_among(
        word,
        "addrspace align alignstack allockind allocsize alwaysinline argmemonly builtin cold "
        "comdat convergent coro_elide_safe coro_only_destroy_when_complete "
        "disable_sanitizer_instrumentation fn_ret_thunk_extern gc hot hybrid_patchable "
        "inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint jumptable "
        "local_unnamed_addr memory minsize mustprogress naked nobuiltin nocallback nocf_check "
        "nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat noinline "
        "nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds "
        "nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone "
        "optsize partition personality preallocated prefix presplitcoroutine prologue readnone "
        "readonly returns_twice safestack sanitize_address sanitize_alloc_token "
        "sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability "
        "sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type section "
        "shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong "
        "strictfp unnamed_addr uwtable vscale_range willreturn writeonly");
}
