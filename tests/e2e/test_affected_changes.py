"""Which tests each kind of rebuild reaches under --affected."""
from affected_support import ALL, HEAD, SOURCE, AffectedTest

UNUSED = "int unused(int n) { while (n % 7) n = n * 3 + rand(); return puts(\"new\") + n; }"


class Rebuilds(AffectedTest):
    def check_four_changes(self, *flags, **how):
        self.make_tool(*flags, **how)
        self.record()
        self.edit("/* more */", UNUSED)
        self.assertEqual(self.ran(), "")
        self.edit("3, 5, 7", "3, 6, 7")
        self.assertEqual(self.ran(), "table!")
        self.assertEqual(self.reason("table"),
                         "it executes `table`, which can reach `primes`, which changed")
        self.edit('"hello"', '"howdy, all"')
        self.assertEqual(self.ran(), "greet! table!")
        self.edit("n * 2", "n * 300")
        self.assertEqual(self.ran(), "call! greet! table!")
        self.assertEqual(self.reason("call"), "it executes `twice`, which changed")
        self.assertIn("tool' changed `twice`\n", self.last.stderr)

    def test_gcc(self):
        self.check_four_changes("-O2")

    def test_clang_with_packed_relocations(self):
        self.check_four_changes("-Wl,-z,pack-relative-relocs,-z,now", compiler="clang-22")

    def test_a_program_at_a_fixed_address(self):
        self.make_tool("-no-pie", "-fno-pic")
        self.record()
        self.edit("/* more */", UNUSED)
        self.edit("n + 40", "n + 41")
        self.assertEqual(self.ran(), "sum!")
        self.edit("3, 5, 7", "3, 6, 7")
        self.assertIn("table!", self.ran())

    def test_a_test_that_sat_out_several_rebuilds_is_judged_by_all_of_them(self):
        self.make_tool()
        self.record()
        self.edit("n + 40", "n + 41")
        self.assertEqual(self.ran("--filter=greet"), "")
        self.edit("/* more */", UNUSED)
        self.assertEqual(self.ran("--filter=greet"), "")
        self.assertEqual(self.ran(), "sum!")

    def changed(self, source, old, new, *flags, **how):
        """What runs when `source`, with its command `it`, is edited."""
        self.make_tool(*flags, source=SOURCE + source, commands="it sum", **how)
        self.record()
        self.edit(old, new)
        return self.ran()

    def test_only_the_table_of_a_switch(self):
        """The two cases swap their labels, and the code may stay as it is."""
        cases = "".join(f"case {n}: twice({n}); puts(\"{n}{n}\"); break; " for n in range(4, 9))
        source = ("APART void it(int n) { switch (n) { case 2: puts(\"a\"); break; "
                  "case 3: printf(\"b%d\", n); break; " + cases + "} }")
        self.assertEqual(self.changed(source, 'case 2: puts("a"); break; case 3:',
                                      'case 3: puts("a"); break; case 2:', "-O0"), "it!")

    def test_a_string_behind_a_table_of_distances(self):
        source = ('APART void it(int n) { static const char *const words[] = '
                  '{"zero", "one", "second", "three"}; puts(words[n]); }')
        self.assertEqual(self.changed(source, "second", "sEcond", "-O2", compiler="clang-22"),
                         "it!")

    def test_data_behind_two_pointers(self):
        source = ("int value = 5, *inner = &value, **outer = &inner;"
                  'APART void it(int n) { printf("%d\\n", **outer); }')
        self.assertEqual(self.changed(source, "value = 5", "value = 6"), "it!")

    def test_a_pooled_constant(self):
        source = 'APART void it(int n) { printf("%g\\n", n * 1.25); }'
        self.assertEqual(self.changed(source, "1.25", "1.75"), "it!")

    def test_a_table_that_is_addressed_from_before_its_start(self):
        source = ("const int pad[64] = {1}, far[] = {8, 9}, more[64] = {1};"
                  "const int *volatile kept[] = {pad, far, more};"
                  'APART void it(int n) { printf("%d\\n", far[n * 10L - 20]); }')
        self.assertIn("it!", self.changed(source, "{8, 9}", "{7, 9}", "-O2", "-no-pie", "-fno-pic",
                                          compiler="clang-22"))

    def test_the_table_of_a_switch_into_which_another_address_falls(self):
        source = r'''int pick(int); __asm__(
            ".section .rodata; .p2align 2; .Lt: .long .La - .Lt, .La - .Lt, .La - .Lt, .Lb - .Lt;"
            ".text; .type other, @function; other: lea .Lt+8(%rip), %rax; ret; .size other, 8;"
            ".type pick, @function; pick: lea .Lt(%rip), %rdx; movslq (%rdx,%rdi,4), %rax;"
            "add %rdx, %rax; jmp *%rax; .La: mov $1, %eax; ret; .Lb: mov $2, %eax; ret;"
            ".size pick, . - pick");
            APART void it(int n) { printf("%d\n", pick(n)); }'''
        self.assertEqual(self.changed(source, ".La - .Lt, .Lb", ".Lb - .Lt, .Lb"), "it!")

    def test_a_table_that_is_addressed_by_its_end(self):
        source = ("const int pad[512] = {1}, row[8] = {2, 3, 4, 5, 6, 7, 8, 9}, more[512] = {1};"
                  "int other(long n) { return row[n]; }"
                  "APART void it(int n) { const int *volatile end = row + 8;"
                  'printf("%d\\n", end[-n]); }')
        self.assertEqual(self.changed(source, "8, 9}", "1, 9}", "-O2"), "it!")

    def test_a_table_that_is_addressed_from_the_start_of_its_neighbour(self):
        source = ("const int pad[512] = {1}, one[] = {1}, row[] = {7, 9};"
                  "int other(long n) { return row[n]; }"
                  'APART void it(int n) { printf("%d\\n", row[n / 2 - 1L]); }')
        self.assertEqual(self.changed(source, "{7,", "{8,", "-O2", "-no-pie", "-fno-pic",
                                      compiler="clang-22"), "it!")

    def check_far_table(self, address, *flags):
        """`other` names the table itself, and `pick` finds its element 2 from `address`."""
        source = ("const int before[2048] = {1}, row[] = {5, 6, 7}, after[2048] = {1};"
                  "const int *volatile kept[] = {before, after};"
                  "int other(long n) { return row[n]; } int pick(long);"
                  f'__asm__(".text; .type pick, @function; pick: {address}; ret;"'
                  '".size pick, . - pick");'
                  'APART void it(int n) { printf("%d\\n", pick(n)); }')
        self.assertEqual(self.changed(source, "6, 7}", "6, 8}", *flags), "it!")

    def test_a_table_that_is_indexed_from_beyond_its_end(self):
        self.check_far_table("sub $40, %rdi; mov row+160(,%rdi,4), %eax", "-no-pie", "-fno-pic")

    def test_a_table_that_is_indexed_from_outside_the_file(self):
        self.check_far_table("add $0x10000, %rdi; mov row-0x40000(,%rdi,4), %eax", "-no-pie",
                             "-fno-pic")

    def test_a_table_that_a_loop_addresses_from_far_before_it(self):
        self.check_far_table("add $600, %rdi; lea row-2400(%rip), %rcx;"
                             "1: mov (%rcx,%rdi,4), %eax; test %eax, %eax; jz 1b")

    def test_a_table_that_is_reached_by_subtracting_from_beyond_its_end(self):
        self.check_far_table("lea row+208(%rip), %rax; imul $100, %rdi; sub %rdi, %rax;"
                             "mov (%rax), %eax")

    def test_a_table_that_is_addressed_from_just_where_an_earlier_one_starts(self):
        source = ("const int one[64] = {1}, row[64] = {7, 8, 9};"
                  "int other(long n) { return row[n] + one[n]; }"
                  'APART int pick(long n) { return row[n - 64]; }'
                  'APART void it(int n) { printf("%d\\n", pick(n + 64)); }')
        self.assertEqual(self.changed(source, "8, 9}", "8, 1}", "-O2", "-no-pie", "-fno-pic",
                                      compiler="clang-22"), "it!")

    def test_a_function_too_odd_for_a_probe_counts_for_its_callers(self):
        source = ('int odd(int); __asm__(".text; .type odd, @function; odd: xor %eax, %eax;'
                  '1: add $3, %eax; dec %edi; jnz 1b; ret; .size odd, . - odd");'
                  'APART void it(int n) { printf("%d\\n", odd(n)); }')
        self.assertEqual(self.changed(source, "$3", "$4"), "it!")
        self.assertEqual(self.reason("it"), "it executes `it`, which may call `odd`, which changed")

    def test_only_the_type_that_is_caught(self):
        source = ("struct A {}; struct B {}; APART void raise_a(int n) { if (n) throw A(); "
                  "throw B(); } APART void inner(int n) { try { raise_a(n); } catch (A &) { "
                  'puts("inner"); } } APART void it(int n) { try { inner(n); } catch (...) { '
                  'puts("outer"); } }')
        self.assertEqual(self.changed(source, "catch (A &)", "catch (B &)", compiler="c++",
                                      language="c++"), "it!")
        self.assertIn("it executes `inner`", self.reason("it"))

    def test_a_string_that_nothing_is_seen_to_use_affects_every_test(self):
        """In the large code model, an address is a distance from the global offset table."""
        self.make_tool("-mcmodel=large")
        self.record()
        self.edit("hello", "howdy")
        self.assertEqual(self.ran(), "call greet! sum table")
        self.assertIn("it is not known which code uses that", self.reason("sum"))

    def test_the_end_of_the_data_may_move(self):
        self.make_tool(source=SOURCE + "char flag = 1; _Alignas(64) char buffer[64];")
        self.record()
        self.edit("char flag = 1;", "char flag = 1; long added[3] = {1};")
        self.assertEqual(self.ran(), "")

    def test_a_new_constructor_affects_every_test(self):
        self.make_tool()
        self.record()
        self.edit("/* more */", "__attribute__((constructor)) void early(void) { exit(1); }")
        self.assertEqual(self.ran(), "call! greet! sum! table!")
        self.assertIn("`.init_array` changed, which is used as it is loaded", self.reason("sum"))


class WholeFiles(AffectedTest):
    def test_a_stripped_file(self):
        self.make_tool("-s")
        self.record()
        self.edit("n + 40", "n + 41")
        self.assertEqual(self.ran(), "sum!")
        self.assertRegex(self.reason("sum"), "executes the function at 0x")
        self.edit("hello", "howdy")
        self.assertEqual(self.ran(), "call greet! sum! table")
        self.assertIn("it is stripped, and its data changed", self.reason("call"))
        self.edit("/* more */", UNUSED)
        self.assertEqual(self.ran(), "call greet! sum! table")
        self.assertIn("it is stripped, and its code or data moved", self.reason("call"))

    def check_runs_all(self, why):
        self.record()
        self.edit("n + 40", "n + 39 + (n > 0)")
        self.assertEqual(self.ran(), ALL)
        self.assertIn("'bin/tool' changed, and is not compared by function", self.reason("call"))
        self.assertIn(why, self.reason("call"))

    def test_a_static_program(self):
        self.make_tool("-static")
        self.check_runs_all("linked statically")

    def test_a_program_that_is_also_run_without_the_environment(self):
        self.make_tool(run="tool greet > %t; env -i %S/bin/tool {}")
        self.check_runs_all("ran it without probes")

    def test_a_program_that_is_also_read(self):
        self.make_tool(run="cp %S/bin/tool %t; tool {}")
        self.check_runs_all("read it as data")

    def test_a_program_with_data_among_its_code(self):
        self.make_tool(source=SOURCE + '__asm__(".text; .byte 6, 6, 6");')
        self.check_runs_all("its code holds data")


class Libraries(AffectedTest):
    LIBRARY = HEAD + """
        int first(void) { return getuid() < -1; }
        int second(void) { return 2; }
        const int shared_table[] = {10, 20};
        /* more */
    """
    SOURCE = """
        int first(void), second(void);
        void one(int n) { printf("%d\\n", first()); }
        void two(int n) { printf("%d\\n", second()); }
    """

    def setUp(self):
        super().setUp()
        self.build("libx.so", self.LIBRARY, "-shared", "-fPIC")

    def link(self, more="", commands="one two"):
        self.make_tool("-L.", "-lx", "-Wl,-rpath,$ORIGIN", source=self.SOURCE + more,
                       commands=commands)
        self.record()

    def test_one_function(self):
        self.link()
        self.edit("/* more */", "int never_named(void) { return rand(); }", "libx.so")
        self.assertEqual(self.ran(), "")
        self.edit("return 2", "return 3", "libx.so")
        self.assertEqual(self.ran(), "two!")

    def test_data_that_the_program_imports(self):
        self.link('extern const int shared_table[];'
                  'void row(int n) { printf("%d\\n", shared_table[n - 1]); }', "one row")
        self.edit("20", "21", "libx.so")
        self.assertIn("row!", self.ran())
        self.assertIn("names `shared_table`, which changed", self.reason("row"))

    def test_a_new_export_that_takes_the_place_of_another(self):
        self.link('void seed(int n) { printf("%d\\n", rand()); }', "one seed")
        self.edit("/* more */", "int rand(void) { return 4; }", "libx.so")
        self.assertIn("seed!", self.ran())

    def test_a_new_import_that_is_missing(self):
        self.link()
        self.edit("/* more */", "extern int absent; int unused(void) { return absent; }", "libx.so")
        self.assertEqual(self.ran(), "one! two!")

    def test_a_plugin_that_gains_a_hook(self):
        source = """
            void plugin(int n) {
                char name[] = "Hook"; name[0] += 16 * n;
                printf("%d\\n", !dlsym(dlopen("libx.so", RTLD_NOW), name));
            }
            void plain(int n) { puts("plain"); }"""
        self.make_tool("-Wl,-rpath,$ORIGIN", source=source, commands="plain plugin")
        self.record()
        self.edit("return 2", "return 3", "libx.so")
        self.assertEqual(self.ran(), "")
        self.edit("/* more */", "void hook(void) {}", "libx.so")
        self.assertEqual(self.ran(), "plugin!")
