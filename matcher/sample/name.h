/* What a sample profile calls things: functions, sites within them, and calling contexts. */
#ifndef MATCHER_SAMPLE_NAME_H
#define MATCHER_SAMPLE_NAME_H
#include "base/buf.h"

/* A name that is known only by its MD5 has a NULL `text.ptr`; only then is `md5` set. */
typedef struct {
    Str text;
    uint64_t md5;
} SampleName;

/* A line offset and a discriminator; in a probe-based profile the line is a probe's id. */
typedef struct {
    uint32_t line, discriminator;
} SampleSite;

typedef struct {
    SampleName name;
    SampleSite site; /* Of the call to the next frame; zero in a context's last frame. */
} SampleFrame;

/* Callers first. */
typedef struct {
    const SampleFrame *items;
    size_t len;
} SampleContext;

static inline SampleName sample_name(Str text)
{
    return (SampleName){.text = text.ptr ? text : STR("")};
}
static inline SampleName sample_name_from_md5(uint64_t md5)
{
    return (SampleName){.md5 = md5};
}
static inline bool sample_name_is_md5(SampleName name)
{
    return !name.text.ptr;
}
static inline bool sample_name_eq(SampleName a, SampleName b)
{
    return sample_name_is_md5(a) == sample_name_is_md5(b) && a.md5 == b.md5 &&
           str_eq(a.text, b.text);
}

uint64_t sample_name_guid(SampleName name);

/* MD5 names come first, as numbers; the others go bytewise. */
int sample_name_compare(SampleName a, SampleName b);

/* An MD5 name is spelled in decimal. The text of another is not copied. */
Str sample_name_spelling(Arena *arena, SampleName name);
void sample_name_add(Buf *out, SampleName name);
/* The same, made safe for a terminal. */
void sample_name_add_visible(Buf *out, SampleName name);

/* A number that orders sites by line, then by discriminator. */
static inline uint64_t sample_site_key(SampleSite site)
{
    return (uint64_t)site.line << 32 | site.discriminator;
}
static inline int sample_site_compare(SampleSite a, SampleSite b)
{
    return ORDER_OF(sample_site_key(a), sample_site_key(b));
}

/* "3" or "3.1". */
void sample_site_add(Buf *out, SampleSite site);

/* Frame by frame, each by name and then site; a prefix comes first. */
int sample_context_compare(SampleContext a, SampleContext b);

/* "main:2 @ foo:3.1 @ baz" */
void sample_context_add(Buf *out, SampleContext context);
#endif
