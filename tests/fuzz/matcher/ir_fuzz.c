/* Any text is either refused with an error, or gives a module that is sound. */
#include "matcher/ir/reader.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void check_calls(const IrFunction *function)
{
    vec_each (call, &function->calls) {
        require((call->kind == IR_CALL_DIRECT) == (call->callee != NULL));
        for (const IrLocation *at = call->location; at; at = at->inlined_at)
            require(at->scope->file && at->scope->subprogram->file);
    }
}

static void check_module(Arena *arena, const IrModule *module)
{
    vec_each (function, &module->functions) {
        require((*function)->is_definition == ((*function)->block_count > 0));
        check_calls(*function);
        vec_each (operand, &(*function)->operands)
            require((*operand)->index < module->constant_count);
    }
    Buf printed = buf_new(arena);
    ir_module_print(module, &printed);
    require(printed.len <= module->source.text.len + 1);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    IrModule module;
    bool ok = ir_module_parse(&arena, &(Source){STR("input"), {data, size}}, IR_READ_INLININGS,
                              &module, &diag);
    require(ok == (diag.errors == 0));
    if (ok)
        check_module(&arena, &module);
    arena_free(&arena);
    return 0;
}
