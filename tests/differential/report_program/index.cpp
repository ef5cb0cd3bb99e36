#include "index.h"

static unsigned mix(unsigned hash, unsigned value)
{
    hash ^= value;
    hash *= 16777619;
    return hash ^ hash >> 15;
}

__attribute__((noinline)) unsigned hash_word(Word word)
{
    unsigned hash = 2166136261;
    for (unsigned i = 0; i < word.size; i++)
        hash = mix(hash, word.text[i]);
    return hash;
}

static Word copy_word(Word word)
{
    char *text = new_text(word.size);
    for (unsigned i = 0; i < word.size; i++)
        text[i] = word.text[i];
    return {text, word.size};
}

void Index::add(Word word, unsigned line)
{
    Entry *entry = find(word);
    if (!entry) {
        Entry *&head = buckets[hash_word(word) % buckets.size()];
        entry = head = new Entry{copy_word(word), head, {}};
    }
    entry->lines.push_back(line);
}

__attribute__((noinline)) static unsigned spread(const std::vector<unsigned> &lines)
{
    unsigned widest = 0;
    for (unsigned i = 1; i < lines.size(); i++)
        if (lines[i] - lines[i - 1] > widest)
            widest = lines[i] - lines[i - 1];
    return widest;
}

static unsigned weigh(const Entry *entry, unsigned seed)
{
    unsigned weight = hash_word(entry->word);
    if (entry->lines.size() > 2)
        weight = mix(weight, spread(entry->lines));
    if (entry->word.size > 2)
        weight = mix(weight, seed);
    return mix(weight, entry->lines.size());
}

unsigned Index::score(unsigned seed) const
{
    unsigned sum = 0;
    for (const Entry *entry : buckets)
        for (; entry; entry = entry->next)
            sum += weigh(entry, seed);
    return sum;
}
