"""The README and the manual do what they show, and leave out no option or public name.

A page's blocks run in order, in a folder of their own:

- A block with `title="NAME"` is written to that file.
- In a `console` block, `$` starts a command and `>` a line that is typed. The rest is what the
  command prints, where `...` stands for any text.
- A `python` block is run.
- An `sh` block is too slow to run, or needs the reader's files. Its options must exist.
"""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import click
import pytest

import treebuild
from treebuild.cli.help import COMMANDS
from treebuild.cli.main import program

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Its examples register a family, so tests/games runs them and cleans up.
RUN_ELSEWHERE = ROOT / "docs/adding-a-game.md"
# These lines depend on the clock and on the cache.
PROGRESS = re.compile(r"^(\d+:\d\d  |Compiling ).*\n", re.M)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return re.findall(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', text_of(page), re.M | re.S)


def has_examples(page):
    return any(language in ("console", "python") for language, _, _ in blocks(page))


def options_of(name):
    context = click.Context(program)
    parameters = program.get_command(context, name).get_params(context)
    options = [each for each in parameters if isinstance(each, click.Option)]
    return {spelling for each in options for spelling in each.opts + each.secondary_opts}


def check_session(run, session):
    before, *examples = re.split(r"^\$ treebuild ", session, flags=re.M)
    assert examples and not before
    for example in examples:
        command, *lines = example.splitlines(keepends=True)
        typed = "".join(line[2:] for line in lines if line.startswith("> "))
        shown = "".join(line for line in lines if not line.startswith("> "))
        result = run(*shlex.split(command, comments=True), input=typed)
        printed = PROGRESS.sub("", result.output)
        is_same = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert result.exit_code == 0 and is_same, f"treebuild {command}{printed}"


def test_the_readme_and_every_recipe_and_guide_have_examples():
    recipes, guides = (list((ROOT / "docs" / name).glob("*.md")) for name in ("recipes", "guide"))
    assert len(recipes) >= 6 and guides
    assert [page for page in [PAGES[0], *recipes, *guides] if not has_examples(page)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if has_examples(page) and page != RUN_ELSEWHERE], ids=name_of
)
def test_the_examples_do_what_they_show(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, title, text in blocks(page):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "console":
            check_session(run, text)
        elif language == "python":
            exec(text, names)


def test_the_commands_that_are_not_run_have_real_options():
    scripts = "".join(text for page in PAGES for kind, _, text in blocks(page) if kind == "sh")
    commands = re.findall(r"^treebuild (.*)", scripts.replace("\\\n", ""), re.M)
    assert commands
    for name, *words in (shlex.split(command, comments=True) for command in commands):
        assert {word for word in words if word.startswith("--")} <= options_of(name), words


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_option(name):
    reference = "".join(map(text_of, (ROOT / "docs/reference").glob("*.md")))
    assert f"`{name}" in text_of(ROOT / "docs/reference/commands.md")
    wanted = {option for option in options_of(name) if option.startswith("--")}
    assert wanted - set(re.findall(r"--[a-z-]+", reference)) == set()


def test_the_reference_has_every_public_name_and_keyword():
    page = text_of(ROOT / "docs/reference/python.md")
    assert set(treebuild.__all__) - set(re.findall(r"\w+", page)) == set()
    for name in treebuild.__all__:
        if inspect.isfunction(function := getattr(treebuild, name)):
            [row] = re.findall(rf"^\| `{name}\(.*", page, re.M)
            keywords = set(inspect.signature(function).parameters) - set(re.findall(r"\w+", row))
            if name == "load_game":
                keywords = {f"--{keyword.replace('_', '-')}" for keyword in keywords}
                keywords -= options_of("build")
            assert keywords == set(), name


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "trees/README.md"], ids=name_of
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]*)", text_of(PAGES[0])))
    assert {name_of(page) for page in PAGES[1:]} - linked == set()


def test_the_pages_that_the_source_names_exist():
    sources = [*(ROOT / "treebuild").rglob("*.py"), *(ROOT / "tools").rglob("*.py")]
    named = {page for path in sources for page in re.findall(r"docs/[\w/-]+\.md", text_of(path))}
    assert named and named <= set(map(name_of, PAGES))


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
