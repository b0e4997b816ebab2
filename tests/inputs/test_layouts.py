"""Dictionaries, programs, lists of past answers and data frames as word lists."""

import json
from pathlib import Path

import pytest

from treebuild import build_tree, load_game, load_tree
from treebuild.errors import InputError

CASES = Path(__file__).parents[1] / "files" / "cases"
PLAIN = Path(__file__).parents[1] / "files" / "lists" / "plain.txt"
WORDS = tuple(PLAIN.read_text().split())


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("marathi.dic", ["मुलगा", "मुलगी", "भाकरी", "कापूस"]),
        ("danish.dic", ["huset", "bogen", "stole", "æbler", "kaffe"]),
        ("first-word-capital.txt", WORDS),
    ],
)
def test_sample_files(name, secrets):
    assert load_game("wordle", words=CASES / name).secrets == tuple(sorted(secrets))


@pytest.mark.parametrize(
    "form",
    [
        "Wordle #{i}: {W}",
        "Wordle {i} - {W}",
        "Wordle 1,00{i} {W}",
        "#{i} {W}",
        "{W} #{i} 01/0{i}/24",
        "2024-01-0{i} #{i} {w}",
        "01/0{i}/2024,{w}",
        "March {i}, 2024 (#{i}): {W}",
        "Day {i}: {w}",
    ],
)
def test_past_answers(tmp_path, form):
    lines = [form.format(i=i, w=word, W=word.upper()) for i, word in enumerate(WORDS[:4], 1)]
    (tmp_path / "past").write_text("\n".join(lines))
    for past in (tmp_path / "past", CASES / "past-answers.txt"):
        assert load_game("wordle", words=PLAIN, exclude_secrets=past).secrets == WORDS[4:]


@pytest.mark.slow
def test_data_frames_and_series():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"length": 5, "word": ["words", "crane", None], "count": [1, 2.5, 3]})
    counts = frame.set_index("word")["count"]
    for given in (frame, frame["word"], frame.to_numpy()[:2, 1], counts, counts.index[:2]):
        assert load_game("x-jotto", words=given).secrets == ("crane", "words")
    for given in (frame, counts):
        assert load_game("jotto", words=given, weighted=True).weights == (25, 10)
    with pytest.raises(InputError, match="both hold words"):
        load_game("jotto", words=pandas.DataFrame({"a": WORDS[:3], "b": WORDS[3:6]}))


@pytest.mark.slow
def test_as_guesses_every_array_counts():
    lists = CASES / "two-arrays.js"
    game = load_game("wordle", words=lists, word_column="answers", guesses=lists)
    assert game.secrets == ("bumpy", "dumpy", "jumpy", "lumpy")
    assert game.extra_guesses == ("blend", "fjeld", "jibed")
    assert build_tree(game, exact=True, threads=1).total == 8


def test_an_exclusion_list_that_matches_nothing_gets_a_remark():
    remarks = []
    load_game("wordle", words=WORDS[4:], exclude=CASES / "past-answers.txt", remark=remarks.append)
    assert any("excludes nothing" in remark for remark in remarks)


@pytest.mark.slow
def test_first_guesses_and_avoided_words_are_read_as_the_secrets_are(run, tmp_path):
    words, other = tmp_path / "words", tmp_path / "other"
    words.write_bytes("книга,book мышка,mouse слово,term".replace(" ", "\n").encode("cp1251"))
    other.write_bytes("мышка,mouse ветер,wind".replace(" ", "\n").encode("cp1251"))
    command = ["build", "wordle", "--words", words, "--encoding", "cp1251", "--word-column", "1"]
    command += ["-o", tmp_path / "tree", "--threads", "1"]
    assert run(*command, "--avoid", other).exit_code == 0
    assert load_tree(tmp_path / "tree").game.avoided == {"мышка", "ветер"}
    assert run(*command, "--first-from", other).exit_code == 0
    assert load_tree(tmp_path / "tree").options.first_from == ("ветер", "мышка")


SUMS = ["*1+2=3", "--1=01", "1+9=10", "12/4=3"]


@pytest.mark.parametrize(
    "text",
    [
        "# sums\n" + "\n".join(SUMS),
        "My sums\n\n" + "\n".join(SUMS),
        ", ".join(SUMS[::-1]),
        json.dumps(SUMS),
        "sum,count\n" + "".join(f"{each},{7**n}\n" for n, each in enumerate(SUMS)),
    ],
)
def test_the_symbols_of_an_alphabet_are_no_punctuation(tmp_path, text):
    (tmp_path / "sums").write_text(text)
    game = load_game("wordle", words=tmp_path / "sums", alphabet="0123456789+-*/=")
    assert list(game.secrets) == SUMS


@pytest.mark.parametrize("text", ["code,count\n112,5\n123,2\n", "n;code\n5;112\n2;123\n"])
def test_counts_beside_codes(tmp_path, text):
    (tmp_path / "codes").write_text(text)
    game = load_game("mastermind", words=tmp_path / "codes", weighted=True)
    assert game.weight_of == {"112": 5, "123": 2}
