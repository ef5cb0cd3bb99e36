#include "matcher/sample/name.h"

#include "base/text.h"
#include "matcher/ir/guid.h"

uint64_t sample_name_guid(SampleName name)
{
    return sample_name_is_md5(name) ? name.md5 : guid_of(name.text);
}

int sample_name_compare(SampleName a, SampleName b)
{
    if (sample_name_is_md5(a) != sample_name_is_md5(b))
        return sample_name_is_md5(a) ? -1 : 1;
    return sample_name_is_md5(a) ? ORDER_OF(a.md5, b.md5) : str_compare(a.text, b.text);
}

Str sample_name_spelling(Arena *arena, SampleName name)
{
    if (!sample_name_is_md5(name))
        return name.text;
    Buf digits = buf_new(arena);
    buf_add_u64(&digits, name.md5);
    return buf_str(&digits);
}

void sample_name_add(Buf *out, SampleName name)
{
    if (sample_name_is_md5(name))
        buf_add_u64(out, name.md5);
    else
        buf_add(out, name.text);
}

void sample_name_add_visible(Buf *out, SampleName name)
{
    if (sample_name_is_md5(name))
        buf_add_u64(out, name.md5);
    else
        text_add_visible(out, name.text);
}

void sample_site_add(Buf *out, SampleSite site)
{
    buf_add_u64(out, site.line);
    if (site.discriminator == 0)
        return;
    buf_add_byte(out, '.');
    buf_add_u64(out, site.discriminator);
}

int sample_context_compare(SampleContext a, SampleContext b)
{
    for (size_t i = 0; i < MIN_OF(a.len, b.len); i++) {
        int order = sample_name_compare(a.items[i].name, b.items[i].name);
        if (order == 0)
            order = sample_site_compare(a.items[i].site, b.items[i].site);
        if (order != 0)
            return order;
    }
    return ORDER_OF(a.len, b.len);
}

void sample_context_add(Buf *out, SampleContext context)
{
    for (size_t i = 0; i < context.len; i++) {
        sample_name_add(out, context.items[i].name);
        if (i + 1 == context.len)
            break;
        buf_add_byte(out, ':');
        sample_site_add(out, context.items[i].site);
        buf_add(out, STR(" @ "));
    }
}
