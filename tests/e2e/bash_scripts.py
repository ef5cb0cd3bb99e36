"""Random scripts for bash: most keep to what relit runs by itself, and some step just outside."""
import random

SETUP = ["mkdir %t && cd %t && cp -R %S/Inputs/. ."]
INPUTS = {"a": "1\n2\n3\n", "b": "2\n3\n", "c": " 1\r\n2  3\n", ".dot": "", "B x": "",
          "d/e/a": "e\n", "d/a": "d\n", "checks": "CHECK: 2\n",
          "bin/sort": "#!/bin/sh\ncat; echo $0\n",
          "bin/bare": "echo bare $1\n", "bin/crash": "#!/bin/sh\nkill -KILL $$\n"}
LINKS = {"link": "d/e", "dangling": "none"}

PIECES = ["a", "b", "x", "1", "2", "-", "=", ":", ",", "x#", "x~", "]", "}", "!", "é", "\u00a0",
          "'p q'", '"p q"', "''", '""', '"\\""', '"\\$"', '"\\\\"', '"\\n"', '"x$"', "'$V'", "'\\'",
          "\\n", "\\ ", "\\;", "\\\\", "\\$", "\\'", "'|'", "'*'", "\\*", "{{.}}", "\v"]
PATTERNS = ["?", "d/*", "d/*/", "*/a", "%t/d/?", "B*", "'B '*", "none*", "./d/../?", "link/../*"]
PIECES_OF_BASH = ["$V", "${V}", "\"$V\"", "$((1+1))", "`echo q`", "\"\\`\"", "$'\\t'", "~", "=~",
                  "{a,b}", "{1..3}", "[ab]", "#", "(", ".d*", "'?'?", "\\", "'"]
# These read all of their input, so that no writer races with their end.
READERS = ["sort", "cat", "wc -l", "count 3", "count 0", "diff - %t/a", "diff -b %t/b -",
           "FileCheck %t/checks --allow-empty", "sh -c 'cat; echo e >&2; exit 2'"]
COMMANDS = ["true", "false", ":", "seq 4", "cat c b", "cat -n a", "cat none", "diff a a",
            "diff a b", "diff a none", "diff -q a c", "printenv V", "printenv PWD OLDPWD SHLVL",
            "printenv _", "ls -d d", "absent", "./absent", "./a", "./d", "%t/bin/bare 1",
            "bare 2", "bin/sort", "%t/bin/crash", "test -f a", "[ -d a ]", "'echo' -n x",
            "echo -e 'a\\tb\\n'", "echo -ne '\\x41\\c'", "echo -e -n é\\\\", "echo -E '\\n' -n",
            "\\echo x", "echo -- -n", "FileCheck %t/checks --input-file %t/a", *READERS]
ACTIONS = ["cd d", "cd ..  && cd %t", "cd link", "cd link/..", "cd none/..", "cd a", "cd %t/d/e/",
           "export V=2 W='a b'", "export PATH=%t/bin:/usr/bin:/bin", "export PATH=bin:/usr/bin:",
           "export LC_ALL=C", "mkdir d", "rm d", "rm -f none", "mv %t/d %t/moved", "rm -r %t/d"]
ACTIONS_OF_BASH = ["V=3", "V=3 printenv V", "unset V", "exit 0", "umask 077", "cd -", "pushd d",
                   "set +o pipefail", "{ false; }", "if false; then :; fi", "printf -v V x",
                   "pwd", "export V", "export IFS=x", "test -o pipefail", "cd d | :",
                   "! false | false"]
PREFIXES = ["not ", "not not ", "not --crash ", "env V=1 ", "env -u V not ", "not env V=* ",
            "env -i ", "env PWD=/ ", "env PATH=%t/bin ", "env V=1 -u V "]
REDIRECTS = ["> {}", ">{}", "1> {}", ">> {}", "2> {}", "2>>{}", "&> {}", ">& {}", "2>&1", "2>&1",
             ">&2", "1>&2", "> /dev/null", "'2'> {}", "> none/x"]
REDIRECTS_OF_BASH = ["3> {}", "&>> {}", ">| {}", "> /dev/stderr", "<<< x", "2>&-"]


class Scripts:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.files = 0

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, usual: list[str], of_bash: list[str]) -> str:
        return self.random.choice(of_bash if self.chance(0.02) else usual)

    def word(self) -> str:
        if self.chance(0.2):
            return self.random.choice(PATTERNS)
        return "".join(self.pick(PIECES, PIECES_OF_BASH) for _ in range(self.random.randint(1, 3)))

    def fresh_file(self) -> str:
        self.files += 1
        return f"%t/out{self.files}"

    def command(self, reads_pipe: bool) -> str:
        """A prefix or a redirect that stops a command would leave its pipe unread."""
        if reads_pipe:
            text = self.random.choice(["", "", "not ", "env V=1 "]) + self.random.choice(READERS)
            return text + self.random.choice(["", " 2>&1"])
        if self.chance(0.4):
            text = self.random.choice(["printf '[%%s]' ", "echo ", "/bin/echo "])
            text += " ".join(self.word() for _ in range(3))
        else:
            text = self.random.choice(COMMANDS)
        words = [self.random.choice(PREFIXES) + text if self.chance(0.3) else text]
        words += [self.pick(REDIRECTS, REDIRECTS_OF_BASH).format(self.fresh_file())
                  for _ in range(self.random.choice([0, 0, 1, 2, 3]))]
        if self.chance(0.15):
            words.append(self.random.choice(["< a", "0<%t/b", "< none"]))
        return " ".join(words)

    def pipeline(self) -> str:
        if self.chance(0.25):
            return self.pick(ACTIONS, ACTIONS_OF_BASH)
        commands = [self.command(index > 0) for index in range(self.random.choice([1, 1, 2, 3]))]
        negation = "! " if len(commands) == 1 and self.chance(0.15) else ""
        return negation + self.random.choice([" | ", "|"]).join(commands) + \
            f" >> {self.fresh_file()}"

    def line(self) -> str:
        operators = self.random.choices([" && ", " || ", " || ", " ; ", ";"], k=2)
        return self.pipeline() + "".join(each + self.pipeline() for each in operators)

    def script(self) -> list[str]:
        self.files = 0
        return [*SETUP, self.line() + "; true", self.line()]
