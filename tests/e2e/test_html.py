"""The page that --html writes."""
import json
from html.parser import HTMLParser

from support import ScratchTest

HOSTILE = "</pre></script><script>alert(1)</script><img src=x onerror=alert(2)><!-- &amp;"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append((self.elements[-1][0] if self.elements else "", data))

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]

    def of_class(self, name):
        return [given for _, given in self.elements if given.get("class") == name]

    def text_in(self, tag):
        return [text for name, text in self.texts if name == tag]


class HtmlReport(ScratchTest):
    def page(self, *arguments, status=1):
        self.relit("--html", "page.html", *arguments, status=status)
        return Page((self.folder / "page.html").read_text(encoding="utf-8"))

    def test_it_has_failures_side_by_side_a_filter_and_a_timeline(self):
        self.write("good.test", "RUN: true\n")
        self.write("skipped.test", "REQUIRES: absent\nRUN: true\n")
        self.write("bad.test", "RUN: echo value 2 | FileCheck %s\nCHECK: value 1\n")
        page = self.page(".")
        self.assertEqual(page.text_in("h1")[0], "1 of 2 tests failed")
        self.assertEqual([text for text in page.text_in("mark") if text.strip()],
                         ["1", "2"])
        self.assertEqual([box["value"] for box in page.all("input") if "value" in box],
                         ["FAIL", "PASS", "UNSUPPORTED"])
        bars = {bar["title"].split(" :: ")[1]: bar.get("href") for bar in page.all("a")}
        self.assertEqual(bars, {"bad.test": "#" + page.of_class("failure")[0]["id"],
                                "good.test": None})
        self.assertEqual(len([row for row in page.all("tr") if "data-code" in row]), 2 + 3)

    def test_hostile_names_and_output_stay_text(self):
        name = "\"'><img src=x onerror=alert(3)>.test"
        self.write("noise", HOSTILE.encode() + b"\x00\xff\x1b\n")
        self.write(name, f"RUN: cat %S/noise | FileCheck %s\nCHECK: {HOSTILE} but not\n")
        page = self.page(".")
        self.assertEqual((len(page.all("script")), page.all("img")), (1, []))
        self.assertNotIn("alert", "".join(page.text_in("script")))
        self.assertEqual(
            [key for _, given in page.elements for key in given if key.startswith(("on", "src"))],
            [])
        self.assertIn(HOSTILE, "".join(page.text_in("td")))
        self.assertIn(r"\x00\xff\x1b", "".join(page.text_in("mark")).lower())
        self.assertTrue(page.all("a")[0]["title"].endswith(name))

    def test_merged_reports_keep_their_explanations(self):
        self.write("bad.test", "RUN: echo value 2 | FileCheck %s\nCHECK: value 1\n")
        self.relit("-o", "one.json", ".", status=1)
        self.relit("merge", "--html", "page.html", "one.json", status=1)
        self.assertIn("value <mark>2</mark>", self.read("page.html"))

    def test_a_report_without_rows_still_shows_both_sides(self):
        why = {"text": "why", "expected": "a\nwanted\n", "expected_line": 2,
               "actual": "got\n", "actual_line": 1}
        self.write("old.json", json.dumps(
            {"tests": [{"name": "s :: a.test", "code": "FAIL", "explanation": why}]}))
        self.relit("merge", "--html", "page.html", "old.json", status=1)
        self.assertRegex(self.read("page.html"), r'"differs">.*>wanted<.*>got</tr>')

    def test_groups_are_folded_and_come_largest_first(self):
        for number in range(20):
            self.write(f"{number}.test", f"RUN: missing-tool-{'abcdefghijklmnopqzzz'[number]}\n")
        page = self.page(".")
        self.assertEqual(len(page.of_class("group")), 18)
        self.assertEqual([group for group in page.of_class("group") if "open" in group], [])
        self.assertEqual(page.text_in("b")[0], "3")
        self.assertIn("3 more causes", page.text_in("summary"))
