# Macros for GNU as that write functions without probes, and the DWARF that describes them.
#
#   begin_unit, end_unit                              around everything else
#   subprogram NAME, FIRST_LINE                       a frame on that line; ends with end_scope
#   inlined_call NAME, FIRST_LINE, LINE [, DISCRIMINATOR]              ends with end_scope
#   line LINE [, DISCRIMINATOR]                       holds for the instructions that follow
#
# A discriminator is as DWARF has it: 2 * BASE, plus 256 * COPIES (or 1 + 4 * COPIES with no base).

.macro begin_unit
        .file 1 "program.c"
        .pushsection .debug_abbrev
        .uleb128 1, 0x11, 1, 0x10, 0x17, 0x11, 0x01, 0x12, 0x01, 0, 0
        .uleb128 2, 0x2e, 1, 0x03, 0x08, 0x3b, 0x0f, 0x11, 0x01, 0x12, 0x01, 0, 0
        .uleb128 3, 0x1d, 1, 0x03, 0x08, 0x3b, 0x0f, 0x11, 0x01, 0x12, 0x01
        .uleb128 0x59, 0x0f, 0x2136, 0x0f, 0, 0, 0
        .popsection
        .pushsection .debug_info
        .long .Lunit_end - . - 4
        .short 5
        .byte 1, 8
        .long 0
        .byte 1
        .long 0
        .quad .Lcode, .Lcode_end
        .popsection
.Lcode:
        .set .Ldepth, 0
.endm
.macro end_unit
.Lcode_end:
        .pushsection .debug_info
        .byte 0
.Lunit_end:
        .popsection
        .pushsection .data
        .byte 0
        .popsection
.endm

# Each scope defines the macro that ends it, named after its depth.
.macro with_depth macro, arguments:vararg
        .altmacro
        pass_depth \macro, %.Ldepth, \arguments
.endm
.macro pass_depth macro, depth, arguments:vararg
        .noaltmacro
        \macro \depth, \arguments
.endm
.macro open_scope depth, abbreviation, name, first_line
.Lscope\@:
        .pushsection .debug_info
        .byte \abbreviation
        .asciz "\name"
        .uleb128 \first_line
        .quad .Lscope\@, .Lscope_end\@
        .popsection
    .macro close_scope_\depth
.Lscope_end\@:
        .purgem close_scope_\depth
    .endm
        .set .Ldepth, .Ldepth + 1
.endm
.macro close_scope depth
        close_scope_\depth
.endm

.macro subprogram name, first_line
        .globl \name
        .type \name, @function
\name:
        with_depth open_scope, 2, \name, \first_line
        line \first_line
        push %rbp
        mov %rsp, %rbp
.endm
.macro inlined_call name, first_line, line, discriminator=0
        with_depth open_scope, 3, \name, \first_line
        .pushsection .debug_info
        .uleb128 \line, \discriminator
        .popsection
.endm
.macro end_scope
        .set .Ldepth, .Ldepth - 1
        with_depth close_scope
        .pushsection .debug_info
        .byte 0
        .popsection
.endm

.macro line number, discriminator=0
        .loc 1 \number discriminator \discriminator
.endm
