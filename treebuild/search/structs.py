"""What the kernels and their callers share: constants, structs, and how work is divided."""

from enum import IntFlag, auto

from treebuild.native.layout import Bytes, Cells, Floats, Ints, Longs, Shorts, Struct

# A memo word holds a total and a guess, which limits both.
TOTAL_BITS = 44
GUESS_BITS = 20
IMPOSSIBLE = (1 << TOTAL_BITS) - 1
NO_CAP = 1 << 30

ANY, CONSISTENT, HARD, ULTRA = range(4)
RUNNING, OUT_OF_BUDGET, STOPPED, OUT_OF_ROOM = range(4)

ENTRY_WORDS = 4
BUCKET_WORDS = 2 * ENTRY_WORDS

# A packed tree is in preorder. A node holds its guess, one of its secrets, whether the guess can
# win, and its subtree's nodes and longest game.
GUESS, WITNESS, WINS, SPAN, HEIGHT, NODE_FIELDS = range(6)

# Which tree to write out: the least total, the best found, or any that fits the cap.
BEST_TREE, GOOD_TREE, ANY_TREE = range(3)

# With up to this many replies, the size of every part can be counted.
FEW_REPLIES = 40
# Each further turn that a secret needs makes it about this many times as hard to place.
HARDNESS_PER_TURN = 2.0
# In choosing which part to try first it counts for more, since a part with such a secret has fewer
# choices, and so is quicker to refute.
URGENCY_PER_TURN = 6
# One guess in this many survives each stage of a race. Many cheap looks beat a few dear ones.
RACE_RATIO = 6
# The most rows that a scan copies aside.
TILE_ROWS = 64
# The sieve looks at parts of up to this size, as does a glance of the checker of proofs.
LARGEST_SIFTED = 32
# An endgame has a bit for each member in a word of 32, and is found among so many nearest secrets.
LARGEST_ENDGAME, NEIGHBOURS = 31, 48


class Pruning(IntFlag):
    """The rules that only save work. Tests demand the same optimum with each on and off."""

    MEMO = auto()
    CLASSES = auto()
    MEMBERS = auto()
    SCAN = auto()
    FANOUT = auto()
    GLANCE = auto()
    SHARES = auto()
    SYMMETRY = auto()
    VIEWS = auto()
    CORES = auto()
    ENDGAMES = auto()
    PLANES = auto()
    EQUAL_ROWS = auto()
    ASK_FIRST = auto()
    DOMINANCE = auto()
    PRICE_STEPS = auto()
    TIGHT_ROOM = auto()
    SIEVE = auto()


EVERY_RULE = ~Pruning(0)


class View(Struct):
    """The matrix, or a compact copy of the rows and columns that a position still needs."""

    cells: Cells
    stride: int
    columns: int
    row_start: Longs  # by secret
    own_column: Ints  # by secret: the column that wins against it
    guess_of: Ints  # by column
    most_parts: Ints  # by block of columns: no guess there makes more parts, the win included
    avoided: Shorts  # by column: every bit is set if the guess is avoided
    hint_bytes: int
    hint_rows: Bytes  # by [byte of a guess's hints, column]
    has_planes: int
    planes: Longs  # by [row, run of columns, reply]: whether each guess gets that reply
    plane_start: Longs  # by secret. The first row of planes is empty
    least_remembered: int  # a smaller position is quicker to scan again than to look up


class Survey(Struct):
    """The search for a matrix's endgames. Secrets agree in a guess that answers them alike."""

    cells: Cells
    stride: int
    own_column: Ints
    secret_count: int
    width: int  # the secrets, in whole blocks
    sample: Cells  # by [block of secrets, one of a block of sampled guesses, lane]
    agreed: Bytes  # by [secret in hand, any secret]: in how many of the sampled guesses
    neighbours: Longs
    near: int  # the least agreement of a neighbour
    close: int  # the least mean agreement within an endgame


class Frame(Struct):
    """A position on the kernels' stack, and what is known of its least total.

    `lower` is proven. `upper` is the total of some tree, which starts with `guess`. Until
    there is a tree, a `guess` other than 0 is a lead: a tree too deep for `turns` starts with it.
    """

    secrets: Ints  # heaviest first
    size: int
    weight: int
    turns: int  # guesses left
    longest: int  # the most turns that one of the secrets needs on its own
    depth: int  # guesses made
    fanout: int  # no legal guess makes more losing parts, here or further down
    matrix: View
    hints: Longs  # what hard mode demands of a guess, or the guesses that ultra has ruled out
    key_low: int
    key_high: int  # 0 until the key is needed
    lower: int
    upper: int
    guess: int
    scanned: int  # whether `lower` has had the one-ply bound, or in a fit the endgames'
    gained: int  # about how much of `lower` came from trying guesses
    level: int  # the search of limited width has done all the levels below this


class Search(Struct):
    """One thread's state, and the problem that it shares with the others."""

    matrix: View
    secret_count: int
    replies: int  # the highest cell
    weights: Longs
    prices: Longs  # by guess
    deadline: int  # the objective's own: a number of guesses made
    verdicts: Ints  # in a key, by secret
    shares_verdicts: int  # whether some two secrets have one verdict
    verdict_weights: Longs  # by verdict, zero between uses
    needs: Ints  # by secret: the turns that it takes once it is the only one left
    salts: Longs  # two random words for each secret
    goal_salt: int
    growth: int  # each turn costs this many times the one before: 1 but to make trees shallow
    guess_rule: int
    hint_words: int
    hints: Longs  # by [guess, word]
    as_secrets: Cells  # for ultra, by [guess, other guess]: the reply if the other were the secret
    avoids: int  # whether any guess is avoided
    innocent: Bytes  # by secret: whether it is not avoided
    endgame_stride: int  # 0 while the endgames are not in use
    endgames: Ints  # by secret: the endgames that it is in, and a 0
    endgame_sizes: Ints  # by endgame, zero between uses
    endgame_lengths: Ints
    cover_until: int  # the work at which the search for a cover gives up
    has_blind: int
    blind: Ints
    places: int  # 0 unless the game is symmetric in places and symbols
    symbol_count: int
    symbols: Bytes  # by [guess, place]
    symmetry_count: int
    symmetries: Bytes
    pruning: int
    memo: Longs
    bucket_mask: Longs  # this and the next are one word, which other threads write
    stop_flag: Longs
    path: Ints  # the guesses made
    top: int  # the stack that the kernels allocate from
    end: int
    stack_room: int  # how much of the thread's own stack the kernels may use
    floor: int
    starts: Longs  # scratch, by row of a scan, with room for a last group of rows
    values: Shorts  # what the last scan made of each column
    bonuses: Shorts  # by column, zero between scans
    ruled_out: Shorts  # by column, for ultra
    tile: Cells
    sums: Longs  # planes of what a scan has counted
    unplaced: Longs  # by block of columns, the guesses that break the cap
    units: Shorts  # by row of a scan, its weight in the scan's unit
    counts: Ints  # by reply, zero between splits
    running_counts: Longs  # by reply, at most `running_zero` between uses
    running_zero: int
    replies_seen: Ints
    row_replies: Ints
    layers: Longs  # scratch, three words for each secret
    logs: Floats  # by size, its logarithm to base 2
    tree: Ints
    tree_size: int
    nodes: int
    stores: int
    work: int
    budget: int
    status: int


def race_field(stages: int, guesses: int) -> int:
    """How many of `guesses` race when there are this many stages still to come."""
    size = 1
    for _ in range(stages):
        size = min(size * RACE_RATIO, guesses)
    return size


def claim_of(size: int) -> int:
    """A part's claim on what the parts of a guess must gain together.

    A small part is cheap to solve outright, so a claim goes by the cube root of its size.
    """
    root = 4
    while root * root * root < 64 * size:
        root += 1
    return root


def share_of(lacking: int, claim: int, claims: int) -> int:
    return int(lacking * (claim / claims) + 0.999)


def urgency_of(need: int) -> int:
    """What a secret that needs so many turns adds to its part's claim to be tried first."""
    urgency = 1
    for _ in range(1, min(need, 10)):
        urgency *= URGENCY_PER_TURN
    return urgency
