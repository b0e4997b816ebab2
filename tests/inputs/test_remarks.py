"""In Python, what the command line says on stderr is logged."""

import inspect
import subprocess
import sys

import pytest

import treebuild


def test_a_remark_is_logged_unless_it_is_taken_or_silenced(caplog):
    words, taken = ["crane", "dough", "ox"], []
    game = treebuild.load_game("wordle", words=words, remark=taken.append)
    treebuild.load_game("wordle", words=words, remark=None)
    assert not caplog.records
    treebuild.load_game("wordle", words=words)
    treebuild.parse_position(game, "salet=BBBBB")
    assert [(r.name, r.levelname) for r in caplog.records] == [("treebuild", "WARNING")] * 2
    assert caplog.messages[0] == taken[0] and "'salet'" in caplog.messages[1]


@pytest.mark.slow
def test_a_program_that_sets_up_no_logging_still_hears_it():
    code = "import treebuild; treebuild.load_game('wordle', words=['crane', 'ox'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert "left out 1" in done.stderr


@pytest.mark.slow
def test_no_public_function_drops_its_remarks():
    public = [getattr(treebuild, name) for name in treebuild.__all__]
    methods = [
        f for c in filter(inspect.isclass, public) for name, f in vars(c).items() if name[0] != "_"
    ]
    signatures = {f: inspect.signature(f) for f in filter(inspect.isfunction, public + methods)}
    defaults = {
        f: s.parameters["remark"].default for f, s in signatures.items() if "remark" in s.parameters
    }
    assert len(defaults) > 10
    assert [f.__name__ for f, default in defaults.items() if default is None] == []


@pytest.mark.slow
def test_an_imported_tree_is_decoded_like_a_list(run, tmp_path):
    words = ["книга", "мышка"]
    (tmp_path / "words").write_bytes("\n".join(words).encode("cp866"))
    (tmp_path / "tree").write_bytes(f"{words[0]}\n{','.join(words)}".encode("cp866"))
    options = ["--words", tmp_path / "words", "--encoding", "cp866"]
    done = run("import", "wordle", tmp_path / "tree", *options)
    assert done.exit_code == 0 and "tree: read as cp866" in done.stderr
