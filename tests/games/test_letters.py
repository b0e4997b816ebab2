"""What a letter is: languages, tiles and accents."""

# ruff: noqa: RUF001

import itertools
import random
from pathlib import Path

import pytest

from treebuild import (
    InputError,
    build_tree,
    define_game,
    load_game,
    load_tree,
    parse_position,
    save_tree,
    score,
    verify_tree,
)
from treebuild.games.languages import LANGUAGES
from treebuild.games.rules import Turn
from treebuild.matrix.scores import score_matrix

CASES = Path(__file__).parents[1] / "files" / "cases"


def loaded(words, name="wordle", **options):
    remarks = []
    return load_game(name, words=words, remark=remarks.append, **options), " ".join(remarks)


@pytest.mark.parametrize(
    ("language", "guess", "secret", "reply"),
    [
        ("tr", "SINIR", "SİNİR", "GBGBG"),
        ("tr", "kâğıt", "KAĞIT", "X"),
        ("tr", "şeker", "seker", "BGGGG"),
        ("he", "שולחן", "נחמדה", "BBBYY"),
        ("es", "árbol", "labor", "YYGGY"),
        ("es", "señor", "senos", "GGBGB"),
        ("cy", "llygad", "ysgol", "BYGBB"),
        ("cy", "gŵyl", "GWYL", "X"),
        ("el", "λόγος", "ΣΟΦΟΣ", "BGBGG"),
        ("fr", "cœur", "coeur", "X"),
        ("pt", "maçãs", "macas", "X"),
        ("it", "città", "citta", "X"),
        ("nl", "prĳs", "prijs", "X"),
        ("ko", "한글", "한국", "GGGGBB"),
        ("ko", "간장", "낙장", "YGYGGG"),
        ("ko", "ㅎㅏㄴㄱㅜㄱ", "한국", "X"),
        ("ja", "カガミ", "かがみ", "X"),
        ("ja", "カカミ", "かがみ", "GBG"),
        ("none", "SINIR", "SİNİR", "X"),
        ("none", "שולחן", "נחמדה", "BBBYB"),
    ],
)
def test_replies(language, guess, secret, reply):
    assert score("wordle", guess, secret, language=language) == reply


@pytest.mark.parametrize(
    ("options", "guess", "secret", "reply"),
    [
        ("", "שולחן", "נחמדה", "BBBYY"),
        ("", "SINIR", "SİNİR", "GBGBG"),
        ("", "مدرسـة", "مدرسة", "X"),
        ("--fold-accents", "мойка", "моика", "GGBGG"),
        ("--fold-accents", "їжак", "іжак", "BGGG"),
        ("--fold-accents", "ёлка", "елка", "X"),
        ("--fold-accents", "かきくけこ", "がきくけこ", "BGGGG"),
        ("--fold-accents", "ดู", "ดุ", "GB"),
        ("--fold-accents", "łódka", "lodka", "X"),
        ("--fold-accents", "ǿre", "ore", "X"),
        ("--fold-accents --tiles ł", "łódka", "lodka", "BGGGG"),
        ("--fold-accents --tiles ă", "trắng", "trăng", "X"),
        ("--fold-accents --tiles ă", "trắng", "trang", "GGBGG"),
        ("--fold-accents --tiles â", "mật", "mât", "X"),
        ("--same ß=ss", "Maße", "masse", "X"),
        ("--same Ё=Е", "ёлка", "елка", "X"),
        ("--same v=u", "vinum", "uinvm", "X"),
        ("--same v=u --fold-accents", "ṽ", "ú", "X"),
        ("--same й=и --fold-accents", "мойка", "моика", "X"),
        ("--same ㄺ=ㄹㄱ --language ko", "닭", "달ㄱ", "X"),
    ],
)
def test_replies_on_the_command_line(run, options, guess, secret, reply):
    assert run("score", "wordle", *options.split(), guess, secret).stdout == reply + "\n"


def test_a_rule_that_is_applied_unasked_is_named(run):
    assert "final form" in run("score", "wordle", "שולחן", "נחמדה").stderr
    game, remarks = loaded(["مدرسة", "مدرسـة", "مكتـبة", "حديقة", "سيـــارة", "طاولة"])
    assert set(game.secrets) == {"مدرسة", "مكتبة", "حديقة", "سيارة", "طاولة"}
    assert "tatweel" in remarks
    assert loaded(["שולחן", "נחמדה"], language="none")[0].rules.letters.plain
    assert load_game("wordle", language="none") == load_game("wordle")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"language": "ko"}, "한글 한국 간장 낙장"),
        ({"language": "ja"}, "かがみ サクラ たぬき"),
        ({"same": {"v": "u", "ß": "ss"}}, "vinum maße unum"),
        ({"fold_accents": True}, "мойка моика łódka"),
        ({}, "SINIR SİNİR ILICA"),
    ],
)
def test_a_stored_tree_scores_as_it_was_built(tmp_path, options, words):
    game, _ = loaded(words.split(), **options)
    save_tree(build_tree(game, exact=True, threads=1), tmp_path / "tree")
    assert verify_tree(tmp_path / "tree").tree.game == game and len(game.secrets) > 1


def test_a_released_tree_keeps_its_blunter_folding():
    tree = load_tree(CASES.parent / "stored" / "version-2-folded.msgpack")
    assert verify_tree(tree).tree.total == 8
    assert score(tree, "мойка", "моика") == "X" and score(tree, "łódka", "lodka") == "BGGGG"


def test_a_checkpoint_goes_on_under_any_letters_that_score_its_words_alike(run, tmp_path):
    (tmp_path / "words").write_text("мойка\nмышка\nкошка\n", encoding="utf-8")
    build = ["build", "wordle", "--words", tmp_path / "words", "-o", tmp_path / "tree"]
    build += ["--checkpoint", tmp_path / "checkpoint", "--threads", 1]
    assert run(*build).exit_code == run(*build, "--same", "ё=е").exit_code == 0
    assert run(*build, "--same", "й=ш").exit_code == 2


def test_score_takes_a_game_or_its_tree(run, tmp_path):
    game = define_game(range(5), lambda guess, secret: "up" if secret > guess else "down")
    save_tree(build_tree(game, exact=True, threads=1), tmp_path / "tree")
    assert score(game, "1", "3") == score(tmp_path / "tree", "1", "3") == "up"
    assert run("score", tmp_path / "tree", 3, 1).stdout == "down\n"
    with pytest.raises(InputError, match="its own rules"):
        score(game, "1", "3", length=2)


@pytest.mark.parametrize(
    "squares", ["🟩🟪⬛⬛🟪", ":green_square::purple_square:bb:large_purple_square:"]
)
def test_a_purple_square_is_a_misplaced_symbol(squares):
    game, _ = loaded(["crane", "cater"])
    assert parse_position(game, f"crane={squares}")[0].reply == "GYBBY"


@pytest.mark.parametrize(
    ("file", "options", "word"),
    [
        ("turkish-capitals", {"language": "tr"}, "ılıca"),
        ("turkish-dotted", {"language": "tr"}, "ileri"),
        ("hebrew", {"language": "he"}, "שולחן"),
        ("spanish-accents", {"language": "es"}, "árbol"),
        ("welsh", {"language": "cy"}, "llygad"),
        ("welsh", {"tiles": "ch dd ff ll th"}, "mynydd"),
        ("persian", {}, "می\u200cروم"),
    ],
)
def test_a_tree_keeps_its_letters_and_spellings(tmp_path, file, options, word):
    game, _ = loaded(CASES / f"{file}.txt", **options)
    assert (len(game.secrets), game.rules.max_length) == (6, 5) and word in game.secrets
    save_tree(build_tree(game, exact=True, threads=1), tmp_path / "tree")
    tree = verify_tree(tmp_path / "tree").tree
    assert (tree.game, tree.total) == (game, 11)


@pytest.mark.parametrize(
    ("file", "advice"),
    [
        ("turkish-capitals", "--language none"),
        ("turkish-dotted", "--language none"),
        ("hebrew", "--language none"),
        ("spanish-accents", "--fold-accents"),
    ],
)
def test_the_option_is_named_until_it_is_given(file, advice):
    assert advice in loaded(CASES / f"{file}.txt")[1]
    assert "--" not in loaded(CASES / f"{file}.txt", language="es")[1]


def test_words_with_the_same_letters_are_one_word_in_every_list():
    words = {"papá": 2, "papa": 3, "PAPÁ": 1, "mamá": 1, "bebé": 1, "sofá": 1, "café": 1}
    lists = {"guesses": ["mama", "menú"], "exclude": ["bebe"], "exclude_secrets": ["sofa"]}
    game, remarks = loaded(words, language="es", weighted=True, avoid=["cafe"], **lists)
    assert game.weight_of == {"café": 1, "mamá": 1, "papá": 6}
    assert (game.extra_guesses, game.avoided) == (("menú", "sofá"), {"café"})
    assert "1 merged, with the weights added ('papa')" in remarks
    assert parse_position(game, "PAPA=bgbg") == [("papá", "BGBG")]


def test_a_final_sigma_is_shown_and_is_no_other_letter():
    game, _ = loaded(["ΛΌΓΟΣ", "σοφός"])
    assert game.secrets == ("λόγος", "σοφός") and game.spelled("λόγοσ") == "λόγος"
    assert game.rules.reply("σοφός", "λόγος") == score("wordle", "σοφός", "λόγος") == "BYBYG"


@pytest.mark.parametrize(
    ("options", "word", "tiles"),
    [
        ({"language": "cy"}, "llŵch", "ll ŵ ch"),
        ({"language": "fr"}, "cœur", "c o e u r"),
        ({"tiles": "CH, c'h sch"}, "c'hschch", "c'h sch ch"),
        ({"language": "nl", "tiles": ["ij"]}, "prĳs", "p r ij s"),
        ({"language": "he"}, "שָׁם", "שָׁ ם"),
    ],
)
def test_tiles_are_shown_as_spelled(options, word, tiles):
    game, _ = loaded([word], **options)
    (word,) = game.secrets
    assert len(game.rules.letters.shown(word)) == game.rules.max_length == len(tiles.split())
    assert game.rules.letters.shown(word) == [game.rules.letters.spelled(t) for t in tiles.split()]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("wordle", {"guess_rule": "hard"}),
        ("jotto", {}),
        ("jotto", {"anagram_wins": True}),
        ("twisted-jotto", {"scoring": "distinct"}),
        ("word-mastermind", {}),
    ],
)
def test_a_game_of_tiles_is_the_plain_game_renamed(name, options):
    rng, spellings = random.Random(5), {"a": "aá", "b": ["ll"], "c": "ñ", "d": "n", "e": ["ch"]}
    plain = rng.sample(list(map("".join, itertools.product("abcde", repeat=3))), 40)
    spelled = {word: "".join(rng.choice(spellings[letter]) for letter in word) for word in plain}
    game, _ = loaded(spelled.values(), name, language="es", tiles="ll ch", **options)
    same, _ = loaded(plain, name, **options)
    words = [spelled[word] for word in same.secrets]
    cells = score_matrix(same.rules, same.secrets, same.secrets).cells
    assert (score_matrix(game.rules, words, words).cells == cells).all()
    reply = game.rules.reply(*words[:2])
    legal = [spelled[word] for word in same.legal_guesses([Turn(same.secrets[0], reply)])]
    assert sorted(legal) == game.legal_guesses([Turn(words[0], reply)])
    assert len({build_tree(each, exact=True, threads=1).total for each in (game, same)}) == 1


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("wordle", {"language": "xx"}, ", ".join(LANGUAGES)),
        ("wordle", {"tiles": "a\x07"}, "invisible"),
        ("wordle", {"tiles": "abcdefghijk"}, "1 to 9 characters"),
        ("mastermind", {"language": "es"}, "for word games"),
        ("mastermind", {"same": "a=b"}, "for word games"),
        ("wordle", {"same": "ss=ß"}, "one character on the left"),
        ("wordle", {"same": ""}, "takes pairs"),
        ("wordle", {"same": "a=b b=c"}, "'b' on both sides"),
        ("wordle", {"same": "a=b a=c"}, "two readings"),
        ("wordle", {"same": "ñ=n", "language": "es"}, "cannot change 'ñ'"),
    ],
)
def test_bad_letters_are_named(name, options, message):
    with pytest.raises(InputError, match=message):
        load_game(name, **options)
