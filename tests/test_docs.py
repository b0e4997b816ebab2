"""The examples of the README and the manual do what they show."""

import re
import shlex
from pathlib import Path

import pytest

import treebuild

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN_PAGES = ("README", "playing", "developing")


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S)


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_readme_commands_print_what_it_shows(run):
    session = "".join(blocks(PAGES[0], "console"))
    examples = re.findall(r"^\$ treebuild (.*)\n((?:(?!\$ ).*\n)*)", session, re.M)
    assert len(examples) >= 4
    for command, shown in examples:
        result = run(*shlex.split(command))
        assert (result.exit_code, result.stdout) == (0, shown), command


@pytest.mark.parametrize("name", RUN_PAGES)
def test_the_python_examples_hold(name):
    [page] = [page for page in PAGES if page.stem == name]
    examples = blocks(page, "python")
    assert any("assert" in example for example in examples)
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert len(PAGES) > 1
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


@pytest.mark.slow
@pytest.mark.parametrize("name", treebuild.shipped_trees())
def test_a_shipped_tree_verifies_and_has_its_figures_in_the_manual(name):
    tree = treebuild.load_tree(name)
    if name == "twisted-jotto-easy-worst":  # Its certificate is slow, and is proven for Jotto.
        free = treebuild.load_tree("jotto-easy-worst")
        assert (tree.certificate, tree.game.guesses) == (free.certificate, free.game.guesses)
        assert tree.certified_depth == free.certified_depth
        treebuild.verify_tree(tree, work_limit=0)
    else:
        assert treebuild.verify_tree(tree).certificate != "claimed"
    figures = f"{tree.total:,} | {tree.total_bound:,} | {tree.mean:.4f} | {tree.worst}"
    assert f"| `{name}` | {len(tree.game.secrets):,} | {figures} | {tree.worst_bound} |" in text_of(
        ROOT / "docs/records.md"
    )
