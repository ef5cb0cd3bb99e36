// A word index: the program that tests/differential/report.py profiles and then edits.
#include <vector>

struct Word {
    const char *text;
    unsigned size;

    bool equals(const Word &other) const
    {
        if (size != other.size)
            return false;
        for (unsigned i = 0; i < size; i++)
            if (text[i] != other.text[i])
                return false;
        return true;
    }
};

unsigned hash_word(Word word);

struct Entry {
    Word word;
    Entry *next;
    std::vector<unsigned> lines;
};

class Index
{
  public:
    explicit Index(unsigned size) : buckets(size)
    {
    }
    void add(Word word, unsigned line);
    unsigned score(unsigned seed) const;

    Entry *find(Word word) const
    {
        unsigned hash = hash_word(word);
        Entry *entry = buckets[hash % buckets.size()];
        while (entry && !entry->word.equals(word))
            entry = entry->next;
        return entry;
    }

  private:
    std::vector<Entry *> buckets;
};

inline char *new_text(unsigned size)
{
    return new char[size + 1];
}
