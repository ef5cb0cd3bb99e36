"""RUN lines with the verdict that each must get, which tests/differential/shell.py confirms.

Every case starts in an empty folder. A third item is lit's verdict, where relit differs on purpose.
"""
PASS, FAIL, UNRESOLVED = "PASS", "FAIL", "UNRESOLVED"
CRASH = "sh -c 'kill -ABRT $$'"


def prints(command, text):
    """A line that passes only if the command's output is this printf format."""
    return f"{command} > got && printf -- '{text}' > wanted && cmp got wanted"


def words(written, *expected):
    return prints(f"printf '[%%s]' {written}", "".join(f"[{word}]" for word in expected))


WORDS = [
    (words("$A ~ `b` {c,d} # (e)", "$A", "~", "`b`", "{c,d}", "#", "(e)"), PASS),
    (words(r'''"a\"b" "\$" "\\" "\n" '\n' "" a"b c"d''',
           'a"b', "$", r"\\", r"\\n", r"\\n", "", "ab cd"), PASS),
    (words(r"\a a\ b a\;", r"\\a", "a b", "a;"), PASS),
    (words("a\u00a0b", "a", "b"), PASS),
    ("A=1 true", FAIL),
    ("true 'open", UNRESOLVED),
    ("true a'*'*", UNRESOLVED),
    ("touch b.x a.x .c.x && printf '%%s\\n' *.x > got && count 2 < got && sort -c got", PASS),
    ("touch a.x && printf '%%s' *.x | grep -q '^/.*/a.x$'", PASS),
    ("touch a1 b1 c1 && printf '%%s\\n' [ab]? | count 2", PASS),
    ("touch a && " + words("[a] '*' none*", "[a]", "*", "none*"), PASS),
    ("touch a b && " + prints("echo ?", r"a b\n"), PASS, UNRESOLVED),
    ("mkdir only && cd on* && touch here && test -f ../only/here", PASS, UNRESOLVED),
    ("env A=* printenv A | grep -qx '[*]'", PASS, UNRESOLVED),
    ("printf 'a b\\r\\n' > f\nRUN: " + words("x%{readfile:f}y", r"xa b\ny"), PASS),
    ("true %{readfile:missing} || true", FAIL),
]

LISTS = [
    ("false; true", PASS),
    ("true; false", FAIL),
    ("true || false && false", FAIL),
    ("false && false || true", PASS),
    ("true || missing-program", PASS),
    ("missing-program || true", FAIL),
    ("not missing-program", FAIL),
    ("true;", UNRESOLVED),
    ("true |", UNRESOLVED),
    ("true |& true", UNRESOLVED),
    ("> f true", UNRESOLVED),
    ("true & true", UNRESOLVED),
    ("cat << END", UNRESOLVED),
]

BOTH = "sh -c 'echo out; echo err >&2'"
REDIRECTS = [
    (f"{BOTH} > o 2> e && grep -qx out o && grep -qx err e && count 1 < o", PASS),
    (f"{BOTH} &> f && {BOTH} >> f 2>> f && count 4 < f", PASS),
    (f"{BOTH} > f 2>&1 | count 0 && count 2 < f", PASS),
    (prints(f"{BOTH} 2>&1 > f | cat", r"err\n"), PASS),
    (prints(f"{BOTH} 2>&1 | cat", r"out\nerr\n"), PASS),
    (f"{BOTH} >&2 && count 2 < 2", PASS),
    ("true > a > b && test -f b && not test -f a", PASS),
    ("true 1> f || true", FAIL),
    ("true 1>&2", FAIL),
    ("true 2>&-", FAIL),
    ("true < missing", UNRESOLVED),
    ("true > missing/f", UNRESOLVED),
    ("touch a b && true < ?", FAIL),
    ("echo x > a && seq 3 | count 1 < a", PASS),
    ("count 0 && wc -c | grep -qx 0 && test -p /dev/stdin", PASS),
    ("sh -c 'echo a > /dev/stderr' 2> /dev/stdout | count 0", PASS),
]

PIPES = [
    ("false | true", FAIL),
    ("seq 1 200000 | head -1", PASS),
    ("seq 1 200000 | true", PASS),
    ("seq 1 200000 > f && cat f | head -1 | count 1", PASS),
    ("seq 1 2000000 > f && cat f | tr 1 2 | cat | tr 2 3 | count 2000000", PASS),
    ("seq 1 2000000 > f && cat f | cat | diff - f", PASS),
    ("seq 1 200000 | sh -c 'tee /dev/stderr' | count 200000", PASS),
    ("sh -c '(sleep 0.1; echo late) &' | grep -q late", PASS),
    ("sh -c 'sleep 600 > /dev/null &' | true", PASS),
    ("echo -ne 'a\\nb\\n' | count 2", PASS),
]

PROGRAMS = [
    ("mkdir d && cp /bin/true d/t && ./d/t", PASS),
    ("mkdir d && cp /bin/true d/t && d/t", FAIL),
    ("echo true > s && chmod +x s && ./s", FAIL),
    ("cp /bin/false count && ./count 0", FAIL),
    ("cp /bin/false %t/count && %t/count 0", FAIL),
    ("env PATH=/nowhere true", FAIL),
    ("cd missing", PASS),
    ("cd missing && true", FAIL),
]

BUILTINS = [
    ("mkdir a b && pushd a && cd ../b && touch x && popd && test -f b/x", PASS),
    ("popd", FAIL),
    ("cd a b", FAIL),
    ("cd . | true", FAIL),
    ("env A=1 cd .", FAIL),
    ("not --crash mkdir a", FAIL),
    (": > f && not test -f f", PASS),
    ("export A=1 && env B=2 printenv A B | count 2 && not printenv B", PASS),
    ("export A=1 && not env -u A printenv A && env -i B=2 printenv | count 1", PASS),
    ("export A=1 B=2", FAIL),
    ("env A=1 | grep -qx A=2", FAIL, PASS),
    ("env A=1 | grep -qx A=1", PASS),
    (prints("echo -n -e 'a\\tb\\x41\\101\\xff' -n", r"a\tbAA\303\277 -n"), PASS),
    (prints("echo -ne a", r"-ne a\n"), PASS),
    ("echo a 2> f", FAIL),
    ("mkdir a && mkdir a && mkdir -p b/c/d && test -d b/c/d && not mkdir x/y", PASS),
    ("touch f && mkdir -p f", UNRESOLVED),
    ("not mkdir -v a", FAIL),
    ("rm -f missing && not rm missing", PASS),
    ("rm -f", FAIL),
    ("mkdir -p a/b && touch a/b/c x.1 x.2 && rm -R a x.* && ls | count 0", PASS),
    ("mkdir a && not rm a && test -d a", PASS, FAIL),
    ("ln -s nowhere l && rm -f l && not test -L l", PASS, FAIL),
    ("mkdir d && touch d/f && ln -s d l && rm -rf l && test -f d/f", PASS, FAIL),
    ("touch f && rm -rf '' && test -f f", PASS, FAIL),
    ("mkdir a && cd a && rm -rf ../a && mkdir ../b && cd ../b && true", PASS),
    ("umask 077 && touch f && stat -c %%a f | grep -qx 600", PASS),
    ("printf '#--- a\\n' > f && umask 077 && split-file f d && stat -c %%a d/a | grep -qx 600",
     PASS),
    ("umask 9", FAIL),
    ("ulimit -n 50 && sh -c 'ulimit -Hn' | grep -qx 50", PASS),
    ("ulimit -f 5 && not seq 100 > f && wc -c < f | grep -qx 5", PASS),
    ("seq 100 > big && ulimit -f 5 && not cat big > f", PASS),
    ("ulimit -x 1", FAIL),
]

CAT_AND_DIFF = [
    ("printf 'a\\r\\nb\\r' > f && " + prints("cat f f", r"a\r\nb\ra\r\nb\r"), PASS, FAIL),
    ("printf '\\377\\r\\n' > f && cat f | cmp - f", PASS),
    ("printf '\\001\\t\\177\\377\\n' > f && " + prints("cat -v f", r"^A\t^?M-^?\n"), PASS),
    ("not cat missing && not cat -n %s && not cat -", PASS),
    ("echo a > f && cat f >> f && count 2 < f", PASS),
    ("echo a > a && echo b > b && diff a a && not diff a b && cat a | diff - a", PASS),
    ("echo a > a && printf a > b && not diff a b && not diff a missing", PASS),
    ("echo 'a  b' > a && echo ' a b' > b && echo ab > c && diff -b a b && not diff -b a c && "
     "diff -w a c", PASS),
    ("printf 'a\\r\\n' > a && echo a > b && not diff a b && diff --strip-trailing-cr a b", PASS),
    ("printf '#1\\na\\n' > a && echo a > b && diff -I '#' a b && not diff -I 1 a b", PASS),
    ("seq 3 > a && seq 2 4 > b && " + prints(
        "not diff -U1 a b | tail -n +3", r"@@ -1,3 +1,3 @@\n-1\n 2\n 3\n+4\n"), PASS),
    ("mkdir -p a/d b/d && diff -r a b && touch a/d/f && not diff -r a b | grep -q '^Only in'",
     PASS),
]

NEGATION = [
    ("not false && not not true && ! false && not sh -c 'exit 127'", PASS),
    ("not true", FAIL),
    ("not", FAIL),
    ("! false | false", FAIL),
    (f"not {CRASH}", FAIL),
    (f"! {CRASH} && not not not {CRASH}", PASS),
    (f"not not {CRASH}", FAIL),
    (f"not --crash {CRASH} && env A=1 not --crash env B=2 {CRASH}", PASS),
    (f"not --crash {CRASH} 2>&1 | grep -q '^error: Aborted'", PASS),
    ("not --crash false", FAIL),
    ("not --crash missing-program", FAIL),
    ("not not --crash missing-program", PASS),
    ("not --crash sh -c 'exit 127'", FAIL, PASS),
    ("not --crash sh -c 'test $LLVM_DISABLE_SYMBOLIZATION$(ulimit -c) = 10 && kill $$'", PASS),
    ("sh -c 'not false && ! not true && ! not missing-program && seq 2 | count 2'", PASS),
]

INTERNAL = WORDS + LISTS + REDIRECTS + PIPES + PROGRAMS + BUILTINS + CAT_AND_DIFF + NEGATION

BASH = [
    ("A=1\nRUN: test $A = 1", PASS),
    ("exit 0\nRUN: false", PASS),
    ("false\nRUN: true", FAIL),
    ("false; true\nRUN:", PASS),
    ("false | true", FAIL),
    ("seq 1 200000 | head -1", FAIL),
    ("sleep 600 & PID=$!\nRUN: kill $PID", PASS),
    ("true 'open", FAIL),
    ("true # comment", FAIL),
    ("true < missing", FAIL),
    ("echo a > f\nRUN: test x%{readfile:f} = xa", PASS),
    ("true %{readfile:missing}", FAIL),
    ("seq 2 | count 2 && not false", PASS),
]


def test_file(line):
    return f"RUN: rm -rf %t && mkdir %t && cd %t\nRUN: {line}\n"
