"""What is known of each position, in a table that threads share without locks.

An entry is two words of facts and the two halves of a 128-bit key, each XORed with one of the
facts. An entry torn between two writers then matches no key: the memo forgets, and never lies.
"""

from treebuild.native.language import (
    bit_length,
    entry,
    inline,
    kernel,
    prefetch,
    read_shared,
    write_shared,
)
from treebuild.native.layout import Longs
from treebuild.search.kernels.hooks import stage_of
from treebuild.search.kernels.stack import mix, uses
from treebuild.search.structs import (
    BUCKET_WORDS,
    ENTRY_WORDS,
    GUESS_BITS,
    IMPOSSIBLE,
    TOTAL_BITS,
    Frame,
    Pruning,
    Search,
)

_MEMO = Pruning.MEMO.value
# The first word holds `lower`, then these. The second holds `upper`, then the guess.
_SCANNED = TOTAL_BITS
_LEVEL = _SCANNED + 1
_GAINED = _LEVEL + 7
_WORTH = _GAINED + 6
_GAINED_MASK = (1 << _WORTH - _GAINED) - 1
_MOST_WORTH = (1 << 63 - _WORTH) - 1
_GUESS_MASK = (1 << GUESS_BITS) - 1
# The turns and the goal's salt take the bits below this.
_STAGE = 44


@kernel
def _make_key(search: Search, position: Frame) -> None:
    """From the secrets, the turns, and whatever decides the prices and the legal guesses."""
    secrets, salts = position.secrets, search.salts
    low = mix(position.turns + search.goal_salt + (stage_of(search, position) << _STAGE))
    high = mix(low)
    for index in range(position.size):
        low += salts[2 * secrets[index]]
        high += salts[2 * secrets[index] + 1]
    for word in range(search.hint_words):
        low, high = mix(low ^ position.hints[word]), mix(high + mix(position.hints[word]))
    position.key_low, position.key_high = low, high | 1


@inline
def _bucket(search: Search, position: Frame) -> Longs:
    if not position.key_high:
        _make_key(search, position)
    mask = read_shared(search.bucket_mask)
    return search.memo + (position.key_low & mask) * BUCKET_WORDS


@inline
def _level_mask(position: Frame) -> int:
    """A fit has no weight and so gains nothing. Its level is a width, and needs those bits too."""
    return (1 << (_GAINED if position.weight else _WORTH) - _LEVEL) - 1


@inline
def _coarseness(position: Frame) -> int:
    """The low bits of `gained` that are not kept: it is counted in about a secret's weight."""
    return int(max(bit_length(position.weight) - bit_length(position.size) - 1, 0))


@inline
def _merge(slot: Longs, position: Frame) -> bool:
    """If `slot` is about `position`, take in what it knows."""
    below, above = read_shared(slot), read_shared(slot + 1)
    if read_shared(slot + 2) ^ below != position.key_low:
        return False
    if read_shared(slot + 3) ^ above != position.key_high:
        return False
    position.lower = max(position.lower, below & IMPOSSIBLE)
    position.scanned |= below >> _SCANNED & 1
    gained = (below >> _GAINED & _GAINED_MASK) << _coarseness(position)
    position.gained = max(position.gained, gained if position.weight else 0)
    position.level = max(position.level, below >> _LEVEL & _level_mask(position))
    if above & IMPOSSIBLE < position.upper or (position.upper == IMPOSSIBLE and not position.guess):
        position.upper, position.guess = above & IMPOSSIBLE, above >> TOTAL_BITS & _GUESS_MASK
    return True


@inline
def expect(search: Search, position: Frame) -> None:
    prefetch(_bucket(search, position))


@inline
def recall(search: Search, position: Frame) -> None:
    if uses(search, _MEMO):
        bucket = _bucket(search, position)
        if not _merge(bucket, position):
            _merge(bucket + ENTRY_WORDS, position)


@kernel
def remember(search: Search, position: Frame) -> None:
    """Store `position`, in place of the bucket's smaller one: that is the cheaper to redo."""
    if not uses(search, _MEMO):
        return
    slot = _bucket(search, position)
    other = slot + ENTRY_WORDS
    if _merge(other, position):
        slot = other
    elif not _merge(slot, position):
        search.stores += 1
        if read_shared(other) >> _WORTH < read_shared(slot) >> _WORTH:
            slot = other
    below = position.lower | position.scanned << _SCANNED
    below |= min(position.level, _level_mask(position)) << _LEVEL
    gained = position.gained >> _coarseness(position) if position.weight else 0
    below |= min(gained, _GAINED_MASK) << _GAINED
    below |= min(bit_length(position.size * position.size), _MOST_WORTH) << _WORTH
    above = position.upper | position.guess << TOTAL_BITS
    write_shared(slot, below)
    write_shared(slot + 1, above)
    write_shared(slot + 2, position.key_low ^ below)
    write_shared(slot + 3, position.key_high ^ above)


@entry
def spread_memo(memo: Longs, first: int, last: int, old_count: int) -> None:
    """After the table has doubled, move the entries of these buckets that now belong higher up."""
    for index in range(first * BUCKET_WORDS, last * BUCKET_WORDS, ENTRY_WORDS):
        slot = memo + index
        if (read_shared(slot) ^ read_shared(slot + 2)) & old_count:
            for word in range(ENTRY_WORDS):
                write_shared(slot + old_count * BUCKET_WORDS + word, read_shared(slot + word))
                write_shared(slot + word, 0)
