"""profmatch profdata where it differs from llvm-profdata on purpose. See also cases/profdata."""
import json

from support import PROFMATCH, ScratchTest, plain_build_only

CONTEXTS = "[main:1 @ old]:9:3\n 1: 9 old:2\n !CFGChecksum: 5\n !Attributes: 2\n"


class Profdata(ScratchTest):
    def merge(self, *arguments, **settings):
        return self.profmatch("profdata", "merge", "--sample", *arguments, **settings)

    def show(self, *arguments, **settings):
        return self.profmatch("profdata", "show", "--sample", *arguments, **settings)

    def test_renaming_keeps_contexts_checksums_and_attributes(self):
        self.write("p", CONTEXTS)
        self.write("names", b"\xef\xbb\xbfold new\r\nmain start")
        self.assertEqual(self.merge("--text", "p", "-r", "names").stdout,
                         CONTEXTS.replace("old", "new").replace("main", "start"))

    def test_renaming_reaches_md5_names(self):
        self.write("p", "old:9:3\n 1: 9\n")
        self.write("names", "old new\n")
        self.merge("p", "--use-md5", "-o", "p")
        self.merge("p", "-r", "names", "--use-md5", "-o", "p")
        self.assertIn(": 9, 3, 1 sampled lines", self.show("--function=new", "p").stdout)

    def test_vtables_are_written_once_and_survive_flattening(self):
        self.write("p", "f:3:1\n 1: 1\n 1: vtables V:1\n 1: f:2\n  1: 2\n  1: vtables V:2\n")
        self.assertEqual(self.merge("--text", "p").stdout.count("vtables V:1"), 1)
        flat = self.merge("--text", "--convert-sample-profile-layout=flat", "p").stdout
        self.assertIn(" 1: vtables V:3", flat)

    def test_a_context_is_shown_by_its_label(self):
        self.write("p", CONTEXTS)
        self.assertIn("1: 9, calls: old:2", self.show("--function=main:1 @ old", "p").stdout)

    def test_names_stay_text(self):
        self.write("p", b'a\x1b[2J"\xff:1:1\n 1: 1\n')
        self.assertEqual(json.loads(self.show("--json", "p").stdout)[0]["name"], 'a\x1b[2J"\ufffd')
        listing = self.show("--hot-func-list", "p").stdout
        self.assertEqual(listing.count('a\\x1b[2J"\\xff'), 2)

    def test_a_failure_leaves_the_output_whole(self):
        self.write("p", CONTEXTS)
        self.write("junk", "junk\n")
        self.merge("--binary", "p", "-o", "p", status=1)
        done = self.merge("--failure-mode=all", "junk", "-o", "p", status=1)
        self.assertIn("no profile can be merged", done.stderr)
        self.assertIn("cannot be the same", self.show("p", "-o", "./p", status=1).stderr)
        self.assertEqual(self.read("p"), CONTEXTS)

    def test_a_bad_entry_of_a_list_is_located(self):
        self.write("p", CONTEXTS)
        self.write("list", b"p\r\n0,p\r\n")
        self.assertRegex(self.merge("-f", "list", status=1).stderr,
                         "must be a positive integer\nlist:2:1: note")

    def test_a_forgotten_kind_is_named(self):
        self.write("p", CONTEXTS)
        for command in ("merge", "show"):
            done = self.profmatch("profdata", command, "p", status=1)
            self.assertEqual(done.stderr, "error: p: this is a sample profile; add --sample\n")

    def test_the_sections_of_a_damaged_file_are_listed(self):
        self.write("p", CONTEXTS)
        self.merge("p", "-o", "p")
        self.write("p", (self.folder / "p").read_bytes()[:-1])
        self.assertIn("in FunctionMetadata", self.show("p", status=1).stderr)
        self.assertIn("FunctionMetadata - Offset", self.show("--show-sec-info-only", "p").stdout)


class FailedWrite(ScratchTest):
    @plain_build_only("ThreadSanitizer writes a file before main")
    def test_the_old_profile_stays_and_nothing_else_is_left(self):
        self.write("profile", "main:10:1\n 1: 10\n")
        done = self.call("sh", "-c", 'ulimit -f 0; exec "$0" profdata merge --sample profile '
                         '-o profile', PROFMATCH, status=1)
        self.assertIn("profile: File too large", done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["profile"])
        self.assertEqual(self.read("profile"), "main:10:1\n 1: 10\n")
