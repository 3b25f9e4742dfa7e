"""The reader of the manual must itself notice a page that is wrong."""

import pytest

from rulespec import InputError
from tests.support.manual import Reader, blocks_of, broken_links, matches


@pytest.fixture
def follow(tmp_path, monkeypatch):
    def follow(text, slow=False):
        (page := tmp_path / "page.md").write_text(text + "\n")
        Reader(tmp_path, monkeypatch).follow(blocks_of(page), slow=slow)

    return follow


@pytest.mark.parametrize(
    "text",
    [
        "```console\n$ echo one\ntwo\n```",
        "```console\n$ echo one; echo two\none\n```",
        "```console\n$ exit 2\n```",
        "```console\n$ exit 2\n...\n```",
        "```console\n$ exit 1\n$ echo $?\n0\n```",
        "- In a list:\n  ```console\n  $ exit 2\n  ```",
        "<!-- not run: long -->\n```console\n$ rulespec check x --nonsense\n```",
        "<!-- not run -->\n```console\n$ echo\n```",
        "<!-- slow: long -->\n```console\n$ exit 2\n```",
        '```rules\ngame "G"\nplayers 2\nphase a:\n    goto nowhere\n```',
        "```rules\nzone zone zone\n```",
        "```python\n>>> 1 + 1\n3\n```",
        "```python\nassert 1 == 2\n```",
        "<!-- file: a -->\n```\nx\n```\n<!-- edit: a -->\n```diff\n-y\n```",
    ],
)
def test_a_wrong_page_fails(follow, text):
    with pytest.raises((AssertionError, InputError)):
        follow(text, slow=True)


def test_files_are_written_and_slow_blocks_wait(follow):
    follow(
        "<!-- file: a -->\n```\nx\n```\n<!-- append: a -->\n```\ny\n```\n"
        "<!-- edit: a -->\n```diff\n \n-y\n+z\n```\n"
        "<!-- slow: long -->\n```console\n$ rm a\n```\n"
        "```console\n$ cat a\nx\n\nz\n```"
    )


def test_dots_match_anything():
    assert matches("a\n...\nb ... d\n", "a\nb c d\n") and matches("...\nb\n...\n", "a\nb\n")
    assert matches("It ends.\n...\nz\n", "It ends.\ny\nz\n")
    assert not matches("a\n...\nc\n", "a\nb\n") and not matches("...b...a...", "a b")


def test_a_broken_link_is_found(tmp_path):
    (page := tmp_path / "a.md").write_text("# A `b`\n[x](a.md#a-b) [y](#c) [z](b.md)\n")
    assert list(broken_links(page)) == ["a.md: #c", "a.md: b.md"]
