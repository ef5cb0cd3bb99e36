#include "index.h"

static unsigned state = 1;

static unsigned next_random(unsigned bound)
{
    state = state * 1103515245 + 12345;
    return (state >> 16) % bound;
}

__attribute__((noinline)) static char *make_line(unsigned size)
{
    char *line = new_text(size);
    for (unsigned i = 0; i < size; i++)
        line[i] = next_random(3) == 0 ? ' ' : 'a' + next_random(4);
    line[size] = '\0';
    return line;
}

static Word take_word(const char *&at)
{
    while (*at == ' ')
        at++;
    const char *start = at;
    while (*at && *at != ' ')
        at++;
    return {start, unsigned(at - start)};
}

__attribute__((noinline)) void add_line(Index &index, const char *line, unsigned number)
{
    while (*line) {
        Word word = take_word(line);
        if (word.size > 0)
            index.add(word, number);
    }
}

__attribute__((noinline)) unsigned count_known(const Index &index, const char *line)
{
    unsigned known = 0;
    while (*line) {
        Word word = take_word(line);
        if (index.find(word))
            known++;
    }
    return known;
}

int main()
{
#ifdef SAMPLED
    __builtin_debugtrap();
#endif
    Index index(61);
    unsigned sum = 0;
    for (unsigned number = 0; number < 40; number++) {
        char *line = make_line(60);
        sum += count_known(index, line);
        add_line(index, line, number);
        delete[] line;
        if (number % 4 == 0)
            sum += index.score(number);
    }
    return sum == 0;
}
