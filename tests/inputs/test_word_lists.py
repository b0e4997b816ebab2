"""Word lists in the forms that people bring."""

import gzip
import json
import random
import unicodedata
from fractions import Fraction
from pathlib import Path

import pytest

from treebuild import InputError, load_game, load_tree
from treebuild.inputs.words import normalize

INPUTS = Path(__file__).parents[1] / "files" / "lists"
CASES = INPUTS.with_name("cases")
WORDS = tuple((INPUTS / "plain.txt").read_text().split())
COUNTS = (120, 45, 3, 2, 18, 30, 12, 40, 15, 210, 25, 1)
SPANISH = ("cañón", "dueño", "niñez", "señor", "sueño", "árbol")


def lines(form, joint="\n"):
    """The twelve words, each in `form`: w word, W in capitals, c count, i number from 1."""
    rows = enumerate(zip(WORDS, COUNTS, strict=True), 1)
    return joint.join(form.format(w=w, W=w.upper(), c=c, i=i) for i, (w, c) in rows) + "\n"


@pytest.fixture
def load(tmp_path):
    def load_text(content, game="jotto", **options):
        path = tmp_path / "list"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        load_text.remarks = []
        return load_game(game, words=path, remark=load_text.remarks.append, **options)

    return load_text


@pytest.mark.parametrize("path", sorted(INPUTS.glob("[a-z]*")), ids=lambda path: path.name)
def test_sample_files(path):
    game = load_game("jotto", words=path, weighted=path.name.startswith("counts"))
    assert game.secrets == (SPANISH if path.name.startswith("spanish") else WORDS)
    assert game.weights == (COUNTS if path.name.startswith("counts") else ())


UNWEIGHTED = {
    "old mac": lines("{w}", "\r"),
    "joined files": lines("\ufeff{w}") + "\x1a",
    "header": "word\n" + lines("{w}"),
    "header of five letters": "Words\n" + lines("{w}"),
    "header out of order": "words\n" + lines("{w}"),
    "title": "These words first\n" + lines("{w}"),
    "title of one word": "Fruit\n\n" + lines("{w}"),
    "underlined title": "Lists\n=====\n" + lines("{w}"),
    "title and header": "Club list\n\nGuess\n" + lines("{w}"),
    "count line": "12\n" + lines("{w}"),
    "comments": "// first\n; about these\n/* three\nlines\nlong */\n" + lines("{w}  # other"),
    "dashes": "words:\n" + lines("  - {w}"),
    "stars": "# Words\n\n" + lines("* {w}"),
    "numbered": lines("{i}. {w}"),
    "numbered tight": lines("{i}){w}"),
    "numbered by cat": lines("   {i}\t{w}"),
    "numbered with definitions": lines("{i}. {W} - a thing, which holds {c} other parts"),
    "quoted": lines('"{w}"'),
    "quoted with commas": lines("'{w}',"),
    "spaces": lines("{w}", " "),
    "semicolons": lines("{W}", ";"),
    "row of a sheet": lines("{w}", "\t"),
    "title and one line": "Words for the club\n" + lines("{w}", ", "),
    "grid": "Five letter words\n" + "\n".join(" ".join(WORDS[i : i + 4]) for i in (0, 4, 8)),
    "wrapped": ",\n".join(", ".join(WORDS[i : i + 5]) for i in (0, 5, 10)),
    "definitions after spaces": lines("{w} a thing which holds other parts"),
    "definitions after colons": lines("{w}: thing {i}, which holds; other parts"),
    "quoted definitions": "term,meaning\n" + lines('{w},"a ""thing"",\nwhich holds"'),
    "stray quotes": lines('{W}\t"thing" which holds {i}'),
    "labels": lines("{w},nouns"),
    "unknown header of labels": "about,class,origin\n" + lines("{w},nouns,old"),
    "labels first": "class,word\n" + lines("nouns,{w}"),
    "dates": "date,day,answer\n" + lines("2024-01-{i},{i},{W}"),
    "unknown header": "motto,punti\n" + lines("{w},{c}"),
    "hunspell with fields": "12\n" + lines("{w}/12,7 po:nouns"),
    "python": "# notes\nWORDS: list[str] = [\n" + lines('    "{w}",  # other') + "]\nprint(WORDS)",
    "tuple": "words = (" + lines("'{w}'", ", ") + ")",
    "set": "export const words = new Set([" + lines("`{w}`", ",") + "]);",
    "c": "#include <stdio.h>\nconst char *words[12] = {" + lines('"{w}"', ",") + "};",
    "go": "package words\n\nvar Words = []string{" + lines('"{w}"', ",") + "}",
    "module": '"""The club\'s\nwords."""\nSIZE = 5\nWORDS = ['
    + lines('"{w}",')
    + "]\nzip(first, other)",
    "frozen": "const A = Object.freeze([" + lines('"{w}",') + "]);\nA.map((w, i) => f(w, i));",
    "java": "class Words {\n\tstatic String[] all = {" + lines('"{w}"', ",") + "};\n}",
    "string": 'WORDS = "' + " ".join(WORDS) + '".split()\n',
    "numbered on one line": lines("{i}. {w}", " "),
    "translations": "Vokabel;Bedeutung\n" + lines("{w};thing {i}"),
    "unquoted": "[" + lines("{w}", ", ") + "]",
    "fenced": "```json\n" + json.dumps(WORDS) + "\n```\n",
    "wrapped json": json.dumps({"title": "other", "meta": {"size": 12}, "list": WORDS}),
    "json of definitions": json.dumps(dict.fromkeys(WORDS, "thing")),
    "json of flags": json.dumps(dict.fromkeys(WORDS, True)),
    "json records": json.dumps([{"class": "nouns", "word": word} for word in WORDS]),
}
WEIGHTED = {
    "tabs": "Word\tFrequency\n" + lines("{w}\t{c}"),
    "reversed": "count,word\n" + lines("{c},{w}"),
    "uniq": lines("    {c} {w}"),
    "ranked": lines("{i} {w} {c}"),
    "numbered": lines("{i}. {w} {c}"),
    "colons": lines("{w}: {c}"),
    "equals": lines("{w}={c}"),
    "markdown": "| Word | Count |\n|---|---:|\n" + lines("| {w} | {c} |"),
    "more columns": "id,word,length,count,note\n" + lines("{c}{i},{w},5,{c},other"),
    "data frame": ",word,n\n" + lines("{i},{w},{c}.0"),
    "excel": "sep=;\r\n" + lines('"{w}";"{c},00";', "\r\n") + ";;\r\n",
    "titles": "Club words,\nExported,2024-01-01\n,\nword,count\n" + lines("{w},{c}"),
    "unknown header": "Motto,Punti\n" + lines("{w},{c}"),
    "totals": "word,count\n" + lines("{w},{c}") + "total,521\n",
    "exponents": lines("{w} {c}00e-2"),
    "percent": lines("{w}\t{c}00%"),
    "pairs": json.dumps(list(zip(WORDS, COUNTS, strict=True))),
    "rows with a header": json.dumps([("word", "count"), *zip(WORDS, COUNTS, strict=True)]),
    "one line": lines("{w}:{c}", ", "),
    "tuples": "COUNTS = [" + lines("('{w}', {c}),") + "]",
    "records": "[" + lines('{{"rank": {i}, "word": "{w}", "count": {c}}}', ",") + "]",
    "json lines": lines('{{"count": {c}, "word": "{w}"}}'),
    "keyed records": "{" + lines('"{w}": {{"class": "nouns", "count": {c}}}', ",") + "}",
    "object": "const counts = {" + lines("{w}: {c},") + "};",
    "wrapped": '{"version": 2, "words": {' + lines('"{w}": {c}', ",") + "}}",
}


@pytest.mark.parametrize("name", [*UNWEIGHTED, *(f"weighted {name}" for name in WEIGHTED)])
def test_layouts(load, name):
    text = UNWEIGHTED.get(name) or WEIGHTED[name.removeprefix("weighted ")]
    assert load(text).secrets == WORDS


@pytest.mark.parametrize("name", WEIGHTED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_weights_in_every_layout(load, name, encoding):
    game = load(WEIGHTED[name].encode(encoding), weighted=True)
    assert (game.secrets, game.weights, game.weight_scale) == (WORDS, COUNTS, 1)


def test_a_list_in_a_workbook_with_a_title_and_a_header(load):
    game = load((CASES / "birds.xlsx").read_bytes(), length=4)
    assert game.secrets == ("coot", "crow", "gull", "lark", "swan")
    assert "words from column 'bird'" in load.remarks[0]


def test_words_that_look_like_headers_or_totals_are_kept(load):
    assert "words" in load("words\nzebra\ncrane\nabout\n").secrets
    assert "if it is a header" in load.remarks[0]
    assert "words" not in load("words\nzebra\ncrane\n", word_column="words").secrets
    game = load("count 7\nwords 5\nguess 2\nshare 1\ntotal 4\n", weighted=True)
    assert game.weight_of == {"count": 7, "guess": 2, "share": 1, "total": 4, "words": 5}


def test_lists_too_short_to_show_a_pattern(load):
    assert load('[{"word": "crane", "count": 3}]', weighted=True).weight_of == {"crane": 3}
    with pytest.raises(InputError, match="both hold words"):
        load("crane,bird\ndough,bread\nfjord,inlet\n")
    assert load("zebra, cat,\nox, camel,\ngoat", "x-jotto").secrets == (
        "camel",
        "cat",
        "goat",
        "zebra",
    )


def test_one_line_accounts_for_everything_left_out():
    remarks = []
    load_game("jotto", words=INPUTS / "untidy.txt", remark=remarks.append)
    (remark,) = remarks
    assert remark.endswith(
        "read 18 entries, kept 12, left out 6: 3 not a word ('mover's', 'x-ray', '1234!'), "
        "2 not of length 5 ('cat', 'oranges'), 1 repeated ('joker')."
    )


def test_control_characters_are_escaped(load):
    load("crane\ndough\n" * 30 + "\x1b[2Jred\x07\nfjord\n")
    assert "\\x1b[2Jred\\x07" in load.remarks[0] and load.remarks[0].isprintable()


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("GRÜẞE", "grüße"),
        ("Grüße", "grüße"),
        ("İZMİR", "izmir"),
        ("KIRİK", "k\u0131rik"),
        ("ΛΌΓΟΣ", "λόγος"),
        ("КНИГА", "книга"),
        ("किताब", "किताब"),
        (unicodedata.normalize("NFD", "가나다라마"), "가나다라마"),
    ],
)
def test_any_alphabet_keeps_its_length(load, written, word):
    assert load(written, length=5).secrets == (word,)


@pytest.mark.parametrize(
    ("name", "encoding", "count"),
    [("polish-1250.txt", "cp1250", 13), ("turkish-1254.txt", "cp1254", 12)],
)
def test_a_code_page_is_recognized_and_named(load, name, encoding, count):
    data = (CASES / name).read_bytes()
    assert load(data, "wordle").secrets == tuple(sorted(data.decode(encoding).split()))
    assert f"kept {count}" in load.remarks[0] and f"read as {encoding}" in load.remarks[0]


def test_stretched_arabic():
    assert len(load_game("wordle", words=CASES / "arabic-stretched.txt").secrets) == 5


def test_the_whole_file_shows_its_encoding(load):
    assert "señor" in load("crane\n" * 50_000 + "señor\n").secrets


def test_a_named_encoding_is_obeyed(load, tmp_path):
    assert load("ÓRGÃO\nMAÇÃS\n").secrets == ("maçãs", "órgão")
    data = "ВЁДРА".encode("cp1251")[:1] + b"\xb8"  # This is also UTF-8, for a cedilla.
    assert load(data, encoding="cp1251").secrets == (data.decode("cp1251").lower(),)
    with pytest.raises(InputError, match="not text in utf-8"):
        load("señor".encode("cp1252"), encoding="utf-8")
    (tmp_path / "more").write_text("ветер", encoding="utf-8")
    game = load("книга".encode("cp1251"), encoding="cp1251", guesses=tmp_path / "more")
    assert game.guesses == ("книга", "ветер")


@pytest.mark.parametrize("header", ["word,count\n", "Words\n\nword,count\n", ""])
@pytest.mark.parametrize("missing", ["n/a", "NA", "-", ""])
def test_a_first_entry_without_its_count_is_an_entry(load, header, missing):
    assert load(header + lines("{w},{c}").replace("120", missing)).secrets == WORDS


def test_counts_that_go_unused_get_a_remark(load):
    for text in (lines("{w} {c}"), "word,count\n" + lines("{w},{c}"), WEIGHTED["object"]):
        assert not load(text).weights and "without --weighted" in load.remarks[0]
    for text in (lines("{w}"), lines("{i} {w}"), "rank,word\n" + lines("{c},{w}")):
        assert load(text).secrets == WORDS and "--weighted" not in load.remarks[0]


def test_weights_from_a_second_file(load, tmp_path):
    counts = tmp_path / "counts"
    counts.write_text("word,count\nthe,900\nCrane,2\ncrane,5\ndough,4\nox,0.5\n")
    game = load("crane dough fjord gizmo", weights=counts)
    assert (game.weights, game.weight_scale) == ((70, 40, 5, 5), 10)
    assert "the 2 secrets that it lacks" in load.remarks[1]
    assert load_game("jotto", weights=counts).weight_of["crane"] == 70
    codes = load_game("mastermind", pegs=2, colors=2, weights={"11": 3, "12": 2})
    assert codes.weights == (3, 2, 2, 2)
    counts.write_text("animal;seen\nSea lion;3\nbat;7\nyak;2\n")
    animals = load_game("table", table=CASES / "animals.csv", weights=counts)
    assert animals.weight_of.items() >= {"bat": 7, "crab": 2, "sea lion": 3}.items()
    with pytest.raises(InputError, match="none of the secrets"):
        load("crane dough", weights=counts)


def test_no_letter_changes_length_with_its_case():
    letters = [chr(code) for code in range(0x2000) if chr(code).isalpha()]
    for letter in letters:
        assert len(normalize(letter)) == len(unicodedata.normalize("NFC", letter))
        assert normalize(normalize(letter)) == normalize(letter)


@pytest.mark.parametrize(
    ("content", "options", "message", "settled_by", "secrets"),
    [
        ("dog,perro\nbook,libro\nworld,mundo\n", {}, "--word-column", {"word_column": 2},
         "libro mundo perro"),
        ("zebra cat\nox apple\n", {}, "--word-column all", {"word_column": "all"}, "apple zebra"),
        ('var La=["cigar"],Ta=["aahed"];', {}, "'La' and 'Ta'", {"word_column": "Ta"}, "aahed"),
        ("crane,7,9\ndough,3,8\n", {"weighted": True}, "--weight-column", {"weight_column": 3},
         "crane dough"),
        ("1 crane\n2 dough\n", {"weighted": True}, "number the rows", {"weight_column": "1"},
         "crane dough"),
        ("crane\t1.234\ndough\t7\n", {"weighted": True}, "line 1: .* '1.234'.* --decimal",
         {"decimal": "comma"}, "crane dough"),
        ("word,count\ncrane,5\ndough,1,200\n", {"weighted": True}, "line 3: .* one number",
         {"weight_column": 2}, "crane dough"),
    ],
)  # fmt: skip
def test_doubt_names_the_option_that_settles_it(
    load, content, options, message, settled_by, secrets
):
    with pytest.raises(InputError, match=message):
        load(content, **options)
    assert load(content, **options, **settled_by).secrets == tuple(secrets.split())


@pytest.mark.parametrize("line", [1, 2, 4])
@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        ("-3", "negative"),
        ("", "missing"),
        ("many", "not a number"),
        ("n/a", "not a number"),
        ("nan", "not a number"),
        ("1e999999999", "100 digits"),
    ],
)
def test_a_bad_weight_names_its_line(load, line, separator, weight, cause):
    rows = [f"{w}{separator}{weight if n == line else 7}" for n, w in enumerate(WORDS[:4], 1)]
    with pytest.raises(InputError, match=f"line {line}: .*'{WORDS[line - 1]}'.*{cause}"):
        load("\n".join(rows), weighted=True)


def test_a_bad_weight_in_json_names_its_line(load):
    with pytest.raises(InputError, match=r"line 3: .*'dough' is missing"):
        load('{\n"crane": 1,\n"dough": null\n}', weighted=True)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0.1", "0.25", "0"], ["0.1", "0.25", "0"]),
        (["1,234,567", "1,234", "5.5"], ["1234567", "1234", "5.5"]),
        (["1.234,5", "1.234", "2"], ["1234.5", "1234", "2"]),
        (["1 234", "1'000", "2"], ["1234", "1000", "2"]),
        (["1.5e-40", "1e30", ".5"], ["1.5e-40", "1e30", "0.5"]),
    ],
)
def test_weights_are_exact(load, cells, values):
    game = load("".join(f"{w}\t{c}\n" for w, c in zip(WORDS, cells, strict=False)), weighted=True)
    assert [Fraction(w, game.weight_scale) for w in game.weights] == list(map(Fraction, values))


def test_repeats_add_their_weights_whatever_the_order(load):
    rows = ["crane 2", "Crane 5", "dough 1", "CRANE 0.5"]
    for _ in range(4):
        rows.append(rows.pop(0))
        game = load("\n".join(rows), weighted=True)
        assert (game.weights, game.weight_scale) == ((75, 10), 10)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no word for this game: read 0"),
        ("word,count\n", {}, "no word for this game: read 0"),
        ("cat\noranges\n", {}, "--length"),
        ("crane\ndough\n", {"weighted": True}, "line 1: the weight .* is missing"),
        ("crane 0\ndough 0.0\n", {"weighted": True}, "every weight is zero"),
        ('["crane", "dough"', {}, "never closed"),
        ('["crane", "dou', {}, "never closed"),
        ("crane\n/* note\ndough\n", {}, "never closed"),
        (gzip.compress(b"crane\n" * 9, mtime=0)[:-9], {}, "cut short"),
        (b"PK\x03\x04", {}, "no workbook"),
        (b"%PDF-1.4\n", {}, "not text"),
        ("<html><body>crane</body></html>", {}, "HTML"),
        (b"\xe1rbol", {"encoding": "klingon"}, "not a text encoding"),
        ("crane\n", {"encoding": "utf-9"}, "not a text encoding"),
        ("crane,1\n", {"word_column": 7}, "not among its 2 columns"),
        ("[" * 1000, {}, "nested deeper"),
    ],
)
def test_refusals(load, content, options, message):
    with pytest.raises(InputError, match=message):
        load(content, **options)


@pytest.mark.slow
def test_limits(load):
    for content, message in [
        (b"a" * (64 * 2**20 + 1), "larger than the limit of 64 MB"),
        (gzip.compress(b"a" * (64 * 2**20 + 1), 1), "unpacks to more than"),
        ("a\n" * 2_000_001, "limit of 2,000,000 lines"),
        ("a b " * 1_000_001, "limit of 2,000,000 lines"),
        (("crane" + ",1" * 1000 + "\n") * 10_001, "limit of 10,000,000 cells"),
    ]:
        with pytest.raises(InputError, match=message):
            load(content)


def test_a_system_dictionary_with_and_without_names(load):
    text = "A\nAA's\nAaron\nAaron's\nAmber\nabbey\namber\nångström\néclat\n"
    assert load(text).secrets == ("aaron", "abbey", "amber", "éclat")
    assert load(text, skip_capitalized=True).secrets == ("abbey", "amber", "éclat")


def test_exclusions():
    lists = {"words": WORDS[:4], "guesses": WORDS[3:6]}
    game = load_game("wordle", **lists, exclude=["CRANE", "joker", "ox"], exclude_secrets=["dough"])
    assert (game.secrets, game.extra_guesses) == (("fjord", "gizmo"), ("dough", "lever"))
    assert len(load_game("jotto", exclude=[]).secrets) == 4442


def test_a_list_of_one_length_needs_no_length(load):
    game = load("word\nto\npH\nat\n", guesses="easy")
    assert game.secrets == ("at", "ph", "to")
    assert {len(guess) for guess in game.extra_guesses} == {2}
    assert load("pear reap", "x-jotto").rules.max_length == 8
    with pytest.raises(InputError, match="1 to 10 letters"):
        load("abcdefghijk", "wordle")


@pytest.mark.slow
def test_first_guesses_may_be_unlisted_or_codes(run, tmp_path):
    def first_from(text, *game):
        (tmp_path / "first").write_text(text)
        options = ["--first-from", tmp_path / "first", "--time", 0, "--threads", 1]
        done = run("build", *game, *options, "-o", tmp_path / "tree")
        return load_tree(tmp_path / "tree").options.first_from, done.stderr

    guesses, remarks = first_from("Salet\ncrane\nox\n", "jotto", "--words", INPUTS / "plain.txt")
    assert guesses == ("crane", "salet") and "lack 1 guess, such as 'salet'" in remarks
    guesses, _ = first_from("# openings\n1122\n1123, 1234\n1189\n", "mastermind")
    assert guesses == ("1122", "1123", "1234")


@pytest.mark.slow
def test_random_lists_survive_every_layout(load):
    rng = random.Random(1)
    pool = load_game("jotto").secrets
    for _ in range(150):
        counts = {word: rng.randrange(1000) + 1 for word in rng.sample(pool, rng.randint(1, 30))}
        case = rng.choice([str.lower, str.upper, str.title])
        separator = rng.choice([",", ";", "\t", " ", " | "])
        order = rng.choice([1, -1])
        rows = [("word", "count")] * rng.randrange(2) + [(case(w), c) for w, c in counts.items()]
        text = rng.choice(["\n", "\r\n"]).join(separator.join(map(str, r[::order])) for r in rows)
        data = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        assert load(rng.choice([data, gzip.compress(data)]), weighted=True).weight_of == counts


def mutated(rng, data):
    """`data` after a few cuts, copies and insertions of what parsers trip on."""
    pieces = [*(bytes([byte]) for byte in b"\"'[]{}(),;:=#/*\\\n\r\t -.e019\0\x1b\xff"), b"\\ud800"]
    for _ in range(rng.randint(1, 6)):
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 0, 1, 5, 40, 1000])
        data = data[:start] + rng.choice([b"", rng.choice(pieces), data[-start:]]) + data[stop:]
    return data


@pytest.mark.slow
def test_fuzzed_lists_give_a_sound_game_or_one_clean_line(load, rounds=2500):
    rng = random.Random(2)
    seeds = [text.encode() for text in (*UNWEIGHTED.values(), *WEIGHTED.values())]
    seeds += [path.read_bytes() for path in sorted(INPUTS.glob("[a-z]*"))]
    loaded = 0
    for _ in range(rounds):
        column = rng.choice([None, None, None, 2, "word", "all"])
        data = mutated(rng, rng.choice(seeds))
        try:
            game = load(data, weighted=rng.random() < 0.4, word_column=column)
        except InputError as error:
            assert str(error).isprintable()
            continue
        loaded += 1
        assert list(game.secrets) == sorted(set(game.secrets))
        assert all(word.isprintable() and word == normalize(word) for word in game.secrets)
        assert min(game.weight_of.values()) >= 0 and load.remarks[0].isprintable()
    assert rounds / 5 < loaded < rounds
