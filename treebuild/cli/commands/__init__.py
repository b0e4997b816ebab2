"""The commands by the user's job, listed here so that `--help` need not import each of them."""

GROUPS = {
    "Find a strategy": {
        "build": "Search for the best strategy, and write its tree.",
        "equilibrium": "Find the best random ways to hide and to guess.",
        "opening": "Find the best guesses to make first, whatever the replies.",
        "trees": "List the shipped trees.",
    },
    "Play": {
        "play": "Guess your secret by following a tree.",
        "host": "Hide a secret, and score your guesses.",
        "duel": "Play a match: both sides hide a secret, and guess in turn.",
        "score": "Print the reply to one guess.",
    },
    "Play better": {
        "rank": "List the best guesses at a position.",
        "review": "Show what each guess of a played game cost.",
        "simulate": "Play many games by a simple strategy.",
    },
    "Look at a strategy": {
        "inspect": "Show a tree's figures and its longest games.",
        "draw": "Draw a tree as a picture or a web page.",
        "compare": "Show where two trees differ.",
    },
    "Check and exchange": {
        "verify": "Replay a tree by the rules, and check what it claims.",
        "certify": "Write a proof of a tree's bound that anyone can check.",
        "export": "Write a tree in a text format.",
        "import": "Read a tree that another solver wrote.",
    },
}
COMMANDS = {name: job for commands in GROUPS.values() for name, job in commands.items()}
