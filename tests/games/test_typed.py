import pytest

from treebuild import InputError, load_game, parse_position

JOTTO = {"name": "jotto", "words": ["sport"]}
X_JOTTO = {"name": "x-jotto", "words": ["sport"]}
WORDLE = {"name": "wordle", "words": ["salet"]}
SHORT_WORDLE = {"name": "wordle", "words": ["abc"]}
PEGS = {"name": "mastermind"}


def parse_reply(options, text, guess):
    return parse_position(load_game(**options), [(guess, text)])[0].reply


@pytest.mark.parametrize(
    ("options", "guess", "reply", "forms"),
    [
        (JOTTO, "sport", "3", ["3", " 03\r\n", "\N{FULLWIDTH DIGIT THREE}"]),
        (JOTTO, "sport", "5", ["5"]),
        (JOTTO, "sport", "X", ["X", "x", "win", "WIN"]),
        (JOTTO | {"anagram_wins": True}, "sport", "X", ["5"]),
        (X_JOTTO | {"anagram_wins": True}, "sport", "5", ["5"]),
        (JOTTO | {"scoring": "guess-letters", "anagram_wins": True}, "geese", "5", ["5"]),
        (X_JOTTO | {"scoring": "secret-letters"}, "sea", "8", ["8"]),
        (WORDLE, "salet", "BYGBB", ["BYGBB", "bygbb", "01200", "b y g b b", ".yg.."]),
        (WORDLE, "salet", "BYGBB", ["⬛🟨🟩⬛⬛", "⬜\ufe0f🟨🟩⬜\ufe0f⬜\ufe0f", "⬛🟦🟧⬛⬛"]),
        (
            SHORT_WORDLE,
            "abc",
            "GYB",
            [":large_green_square::large_yellow_square: :white_large_square:"],
        ),
        (SHORT_WORDLE, "abc", "GYB", [":orange_square::large_blue_square::black_large_square:"]),
        (WORDLE, "salet", "X", ["GGGGG", "22222", "🟩🟩🟩🟩🟩", "x"]),
        (PEGS, "1122", "1,2", ["1,2", "1, 2", "1 2", "1\t2", "1A2B", "1a 2b", "1B2W", "1b2c"]),
        (PEGS, "1122", "X", ["4,0", "4A0B", "win"]),
    ],
)
def test_replies_are_taken_as_people_type_them(options, guess, reply, forms):
    assert [parse_reply(options, form, guess) for form in forms] == [reply] * len(forms)


@pytest.mark.parametrize(
    ("options", "guess", "forms"),
    [
        (JOTTO, "sport", ["", "6", "-1", "2.5", "three", "2 3", "9" * 5000, "\x1b[2J"]),
        (WORDLE, "salet", ["BYGB", "BYGBBB", "BYGBQ", "3", "01203"]),
        (PEGS, "1122", ["1", "3,2", "5,0", "1,2,0", "1B2A", "a,b"]),
    ],
)
def test_a_malformed_reply_is_refused_in_one_short_line(options, guess, forms):
    for form in forms:
        with pytest.raises(InputError, match=f"is not a reply to '{guess}'") as refusal:
            parse_reply(options, form, guess)
        assert str(refusal.value).isprintable()
        assert len(str(refusal.value)) < 200


@pytest.mark.parametrize(
    "text",
    ["1122=1,1 1344=0,1", " 1122 = 1 1, 1344=0A1B ", "1122=1,1,1344=0,1", "1122=1,1;1344=0 1"],
)
def test_a_position_may_have_spaces_and_commas_in_its_replies(text):
    assert parse_position(load_game("mastermind"), text) == [("1122", "1,1"), ("1344", "0,1")]


def test_a_guess_that_the_lists_lack_gets_a_remark():
    remarks = []
    position = parse_position(load_game("jotto"), "SPORT=2 passe=3", remarks.append)
    assert position == [("sport", "2"), ("passe", "3")]
    assert ["passe" in remark for remark in remarks] == [True]
    assert parse_position(load_game("jotto"), "  ") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sport", "GUESS=REPLY"),
        ("sport spore=2", "GUESS=REPLY"),
        ("sport=", "GUESS=REPLY"),
        ("=2", "GUESS=REPLY"),
        ("sport==2", "GUESS=REPLY"),
        ("sport=2spore=3", "GUESS=REPLY"),
        ("sport=2 spore", "not a reply"),
        ("sports=2", "6 letters"),
        ("sport=X spore=3", "won the game"),
    ],
)
def test_a_malformed_position_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(load_game("jotto"), text)
