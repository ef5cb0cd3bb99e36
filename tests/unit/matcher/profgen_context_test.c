#include "matcher/profgen/tail_calls.h"
#include "tests/unit/unit.h"

static Str shortened(Str letters, size_t longest_cycle, size_t depth)
{
    Context context = {0};
    for (size_t i = 0; i < letters.len; i++)
        vec_push(test_arena, &context, (unsigned char)letters.ptr[i]);
    context_shorten(&context, (ContextLimits){longest_cycle, depth});
    Buf text = buf_new(test_arena);
    vec_each (frame, &context)
        buf_add_byte(&text, *frame);
    return buf_str(&text);
}

static void repetitions_fold_before_the_depth_is_limited(void **state)
{
    assert_str(shortened(STR("aababc"), CONTEXT_UNLIMITED, CONTEXT_UNLIMITED), "abc");
    assert_str(shortened(STR("aababc"), 1, CONTEXT_UNLIMITED), "ababc");
    assert_str(shortened(STR("aababc"), 0, CONTEXT_UNLIMITED), "aababc");
    assert_str(shortened(STR("xabbbb"), CONTEXT_UNLIMITED, 2), "ab");
    assert_str(shortened(STR("abc"), CONTEXT_UNLIMITED, 0), "");
}

/* The rule as it is stated, with no period ruled out beforehand. */
static Str folded_plainly(Str letters)
{
    for (size_t period = 1; period <= letters.len / 2; period++) {
        Buf kept = buf_new(test_arena);
        buf_add(&kept, str_head(letters, period));
        for (Str rest = str_skip(letters, period); rest.len > 0;) {
            if (!str_consume(&rest, str_tail(buf_str(&kept), period))) {
                buf_add_byte(&kept, rest.ptr[0]);
                rest = str_skip(rest, 1);
            }
        }
        letters = buf_str(&kept);
    }
    return letters;
}

static void folding_follows_its_rule_on_random_contexts(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        Buf letters = buf_new(test_arena);
        for (uint64_t left = unit_random(&seed, 40); left > 0; left--)
            buf_add_byte(&letters, 'a' + unit_random(&seed, 2 + round % 3));
        assert_str(shortened(buf_str(&letters), CONTEXT_UNLIMITED, CONTEXT_UNLIMITED),
                   folded_plainly(buf_str(&letters)).ptr);
    }
}

enum { FUNCTIONS = 6, JUMPS_IN_FUNCTION = 2, CALL = 1 };

/* Function 0 is one call; each other has two indirect jumps. An instruction's address is its id. */
typedef struct {
    Binary binary;
    BinaryFunction functions[FUNCTIONS];
    Counts counts;
    bool enters[FUNCTIONS * JUMPS_IN_FUNCTION + 1][FUNCTIONS];
} Graph;

static InstructionId entry_of(size_t function)
{
    return 1 + function * JUMPS_IN_FUNCTION;
}

static void add_function(Graph *graph, uint32_t number)
{
    graph->functions[number].number = number;
    graph->binary.functions.by_name.len++;
    vec_push(test_arena, &graph->binary.functions.ranges,
             (FunctionRange){entry_of(number), entry_of(number + 1), &graph->functions[number]});
    for (InstructionId id = entry_of(number); id < entry_of(number + 1); id++)
        vec_push(test_arena, &graph->binary.code.instructions,
                 (Instruction){id, .flow = id == CALL ? FLOW_CALL : FLOW_INDIRECT_JUMP});
}

static Graph *random_graph(uint64_t *seed)
{
    Graph *graph = NEW(test_arena, Graph);
    vec_push(test_arena, &graph->binary.code.instructions, (Instruction){0});
    for (uint32_t number = 0; number < FUNCTIONS; number++)
        add_function(graph, number);
    CountTable *table = counts_table(test_arena, &graph->counts, &(Context){0});
    for (uint64_t edges = 3 + unit_random(seed, 8), i = 0; i < edges; i++) {
        InstructionId from = entry_of(1) + unit_random(seed, entry_of(FUNCTIONS) - entry_of(1));
        size_t target = 1 + unit_random(seed, FUNCTIONS - 1);
        from = i % 8 == 0 ? CALL : from;
        graph->enters[from][target] = true;
        pair_counts_add(test_arena, &table->branches, from, entry_of(target), 1);
    }
    return graph;
}

typedef struct {
    const Graph *graph;
    size_t goal, longest_chain, chains;
    Context chain;
    Str last_chain;
} Census;

/* Tries every way on from an instruction that enters no function twice. */
static void count_chains(Census *census, InstructionId from, unsigned entered)
{
    for (size_t target = 1; target < FUNCTIONS; target++) {
        if (!census->graph->enters[from][target] || (entered >> target & 1))
            continue;
        if (target == census->goal) {
            census->chains++;
            census->last_chain = str_copy(test_arena, context_key(&census->chain));
        } else if (census->chain.len < census->longest_chain) {
            for (InstructionId jump = entry_of(target); jump < entry_of(target + 1); jump++) {
                vec_push(test_arena, &census->chain, jump);
                count_chains(census, jump, entered | 1u << target);
                census->chain.len--;
            }
        }
    }
}

static void frames_are_inferred_where_exactly_one_chain_fits(void **state)
{
    uint64_t seed = 2;
    size_t inferences = 0;
    for (int round = 0; round < 2000; round++) {
        Graph *graph = random_graph(&seed);
        size_t longest_chain = 1 + round % FUNCTIONS;
        TailCalls *learnt =
            tail_calls_learn(test_arena, &graph->binary, &graph->counts, longest_chain);
        for (size_t goal = 1; goal < FUNCTIONS; goal++) {
            Census census = {graph, goal, longest_chain};
            count_chains(&census, CALL, 0);
            Context inferred = {0};
            tail_calls_infer(learnt, CALL, &graph->functions[goal], &inferred);
            assert_true(
                str_eq(context_key(&inferred), census.chains == 1 ? census.last_chain : STR("")));
            inferences += inferred.len > 1;
        }
    }
    assert_true(inferences > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(repetitions_fold_before_the_depth_is_limited),
        UNIT(folding_follows_its_rule_on_random_contexts),
        UNIT(frames_are_inferred_where_exactly_one_chain_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
