"""The links between the pages of the manual lead somewhere."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_each_link_names_a_file_and_one_of_its_headings(self) -> None:
        links = [
            (page, link)
            for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
            for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8"))
        ]
        self.assertTrue(links)
        for page, link in links:
            with self.subTest(page=page.name, link=link):
                file, _, anchor = link.partition("#")
                target = page.parent / file if file else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))
