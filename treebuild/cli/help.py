"""What `--help` shows. The commands are listed here, so that it need not import each of them."""

from typing import NamedTuple

import click

from treebuild.text import in_a_row


class Entry(NamedTuple):
    job: str
    first_example: str
    second_example: str


GROUPS = {
    "Play": {
        "play": Entry(
            "Advise each guess of a game that you are playing.",
            "wordle",
            'jotto --after "sport=2 spare=3"',
        ),
        "host": Entry(
            "Hide a secret, and score your guesses.",
            "jotto",
            "wordle --strict --max-depth 6",
        ),
        "duel": Entry(
            "Play a match: both sides hide a secret, and guess in turn.",
            "jotto",
            "mastermind --level easy",
        ),
        "score": Entry(
            "Print the reply to one guess.",
            "wordle crane react",
            "mastermind 1122 1234",
        ),
    },
    "Play better": {
        "rank": Entry(
            "List the best guesses at a position.",
            "wordle --after crane=BYBBY",
            "mastermind --by optimal --after 1123=1,1 --top 3",
        ),
        "review": Entry(
            "Show what each guess of a played game cost.",
            'mastermind --after "1122=1,0 1344=1,1 3526=X"',
            'jotto --secret mover --after "sport spare mover"',
        ),
        "simulate": Entry(
            "Play many games by a simple strategy.",
            "mastermind --strategy entropy --every-secret",
            "wordle --secret mummy --games 500",
        ),
    },
    "Find a strategy": {
        "build": Entry(
            "Search for the best strategy, and save it as a tree.",
            "mastermind --exact",
            "wordle --words my-words.txt --max-depth 6 --time 60 -o mine.msgpack",
        ),
        "equilibrium": Entry(
            "Find the best random ways to hide and to guess.",
            "mastermind --pegs 3 --colors 4 --gap 0.001",
            "jotto --words my-words.txt --time 300",
        ),
        "opening": Entry(
            "Find the best guesses to make first, whatever the replies.",
            "jotto --size 3 --top 5",
            "mastermind --pegs 3 --size 2 --exact",
        ),
        "trees": Entry("List the trees that come with treebuild.", "", "--json"),
    },
    "Look at a strategy": {
        "inspect": Entry(
            "Show a tree's figures and its longest games.",
            "mastermind --worst",
            "wordle-daily --secret crane",
        ),
        "draw": Entry(
            "Draw a tree as a picture or a web page.",
            "mastermind -o mastermind.svg",
            "wordle-daily -o wordle.html",
        ),
        "compare": Entry(
            "Show where two trees differ.",
            "jotto-easy jotto-easy-worst",
            "jotto-easy twisted-jotto-easy --top 3",
        ),
    },
    "Check and exchange": {
        "verify": Entry(
            "Replay a tree by the rules, and check what it claims.",
            "mastermind",
            "mine.msgpack --proof mine.proof",
        ),
        "certify": Entry(
            "Write a proof of a tree's bound that anyone can check.",
            "mine.msgpack",
            "mastermind --depth 4 -o five.proof",
        ),
        "export": Entry(
            "Write a tree in a text format.",
            "mastermind -o mastermind.txt",
            "wordle-daily --format sheet -o sheet.html",
        ),
        "import": Entry(
            "Read a tree that another solver wrote.",
            "mastermind mastermind.txt",
            "wordle tree.txt --words my-words.txt -o theirs.msgpack",
        ),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}

FIRST_STEPS = {
    "play wordle": "Get advice on today's Wordle.",
    "play jotto": "Let it guess your five-letter word.",
    "build key --table example": "Turn a table into the shortest key.",
    "build mastermind --exact": "Find and prove the best strategy.",
}

# An option that is under none of these, and is no game option, is listed first.
_HEADINGS = {
    "Which tree is best": "minimize within max_depth opening first_from",
    "When to stop": "time exact stop_at gap",
    "The machine": "threads memory checkpoint scheduler",
}


def write_first_steps(formatter: click.HelpFormatter) -> None:
    with formatter.section("Where to start"):
        rows = [(f"treebuild {command}", job) for command, job in FIRST_STEPS.items()]
        formatter.write_dl(rows, col_max=40)


def write_commands(formatter: click.HelpFormatter) -> None:
    width = max(map(len, COMMANDS))
    for title, group in GROUPS.items():
        with formatter.section(title):
            formatter.write_dl([(name.ljust(width), entry.job) for name, entry in group.items()])


class HelpedCommand(click.Command):
    """`command`, whose help has its options under headings and ends with two examples."""

    def __init__(self, name: str, command: click.Command) -> None:
        super().__init__(name, callback=command.callback, params=command.params, help=command.help)
        self._examples = [f"treebuild {name} {words}".rstrip() for words in COMMANDS[name][1:]]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from treebuild.cli.options import GAME_NAMES, GAME_OPTION_GROUPS

        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        left = {each.name: row for each in options if (row := each.get_help_record(ctx))}
        if "words" in left:
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(
                    f"GAME is {in_a_row(GAME_NAMES, 'or')}. A TREE is a file, "
                    "or a name from 'treebuild trees', and brings its own game."
                )
        own = {heading: names.split() for heading, names in _HEADINGS.items()}
        sections = {}
        for heading, names in (own | GAME_OPTION_GROUPS).items():
            # One or two options do not need a heading of their own.
            if len(found := [name for name in names if name in left]) > 2:
                sections[heading] = list(map(left.pop, found))
        for heading, rows in {"Options": list(left.values()), **sections}.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=26)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in self._examples))
