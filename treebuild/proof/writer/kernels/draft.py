"""What `claims` shares with the writer of proofs, which may import this file: it needs no numba."""

from treebuild.native.layout import Bytes, Ints, Longs, Struct
from treebuild.search.structs import LARGEST_ENDGAME, Pruning

# The checker of proofs can follow every bound that the hooks give under these.
CHECKED_RULES = (
    Pruning.MEMO
    | Pruning.MEMBERS
    | Pruning.SCAN
    | Pruning.FANOUT
    | Pruning.VIEWS
    | Pruning.PLANES
    | Pruning.PRICE_STEPS
    | Pruning.SIEVE
)

# A claim is about the part that a guess leaves of its parent's position, and that holds the
# witness. The next two fields are its key.
PARENT, GUESS, WITNESS, BOUND, KEY_LOW, KEY_HIGH, CLAIM_FIELDS = range(7)
ENDGAME_FIELDS = 1 + LARGEST_ENDGAME


class Draft(Struct):
    """The claims of a proof so far, and what the checker will assume in reading them."""

    claims: Longs
    count: int
    room: int
    slots: Ints  # a hash table of the claims' numbers
    slot_mask: int
    filed: int  # whether `slots` has every claim
    fits: int  # whether it asks only if some tree fits
    endgames: Ints  # then, by claim: the size and the members of an endgame that outlasts it
    max_depth: int
    forced: Ints  # the opening, or else the first guesses allowed
    forced_count: int
    forced_turns: int
    timed_turns: int  # up to so many guesses made, their number is part of a position
    glanced: int  # the most secrets of a part whose one-ply bound is left to the checker
    symmetries: int
    images: Ints  # by [symmetry, secret]
    lowers: Bytes  # by [symmetry, column]: whether the guess's image has a lower number
    inside: Bytes  # by secret, zero between uses
    every_rule: int
    tried: int  # of the first claim's guesses
    to_try: int
    least: int  # the least total of those
