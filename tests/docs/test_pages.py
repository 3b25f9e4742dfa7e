import pytest

from tests.support.manual import PAGES, ROOT, Reader, blocks_of, broken_links

BLOCKS = {str(page.relative_to(ROOT)): blocks_of(page) for page in PAGES}
SLOW = [name for name, blocks in BLOCKS.items() if any("slow" in b.marks for b in blocks)]


@pytest.mark.parametrize("page", BLOCKS)
def test_a_page_is_true(page, tmp_path, monkeypatch):
    Reader(tmp_path, monkeypatch).follow(BLOCKS[page], slow=False)


@pytest.mark.slow
@pytest.mark.parametrize("page", SLOW)
def test_the_slow_parts_of_a_page_are_true(page, tmp_path, monkeypatch):
    Reader(tmp_path, monkeypatch).follow(BLOCKS[page], slow=True)


def test_every_link_leads_somewhere():
    assert [link for page in PAGES for link in broken_links(page)] == []
