"""A NEXUS file (Maddison, Swofford and Maddison, 1997), with its blocks of characters joined by taxon."""

from collections.abc import Iterator, Sequence

from unriddle.errors import AmbiguousError, InputError
from unriddle.files import place_in
from unriddle.names import counted, listing
from unriddle.readers.characters.matrix import INAPPLICABLE, Matrix, Text, check_size
from unriddle.readers.characters.nexus_block import CharacterBlock
from unriddle.readers.characters.nexus_words import Block, label_key, read_blocks
from unriddle.readers.options import Labels, ReadingOptions

OPTIONS = "encoding", "block", "skip", "only", "ignore", "errors", "gaps"


def read_nexus(path: str, options: ReadingOptions) -> Matrix:
    file = Text(path, options)
    blocks = read_blocks(file)
    found = [block for block in blocks if block.name in ("DATA", "CHARACTERS")]
    if not found:
        raise InputError(f"{path} has no DATA or CHARACTERS block, so it holds no matrix of characters.")
    labels = Labels([block.title for block in found], range(1, len(found) + 1))
    chosen = labels.given(options, "block", f"{path} has no block of characters") or range(len(found))
    read = {
        at: CharacterBlock(found[at], _taxa(found[at], blocks), _gap_mode(blocks, options)) for at in sorted(chosen)
    }
    names: dict[str, str] = {}
    for at, own in read.items():
        if names and "block" not in options and names.keys().isdisjoint(map(label_key, own.names)):
            readings = (("block", labels.reference(at), f"it has {own.names[0][:80]!r}") for at, own in read.items())
            place = place_in(path, file.text, found[at].position)
            raise AmbiguousError.about(options.ambiguity(place, "this block is about other taxa.", *readings))
        names |= {key: name for name in own.names if (key := label_key(name)) not in names}
    check_size(path, len(names) * sum(len(own.characters) for own in read.values()))
    for own in read.values():
        rows = {label_key(name): row for row, name in enumerate(own.names)}
        for character in own.characters if [*rows] != [*names] else ():
            character.cells = [character.cells[rows[key]] if key in rows else None for key in names]
    reading = [sentence for at, own in read.items() for sentence in _sentences(at, found[at], own, len(names))]
    declared = dict.fromkeys(name for at in read for name in _taxa(found[at], blocks))
    if absent := [name for name in declared if label_key(name) not in names]:
        reading.append(f"The taxa that have no row in a matrix are left out: {listing(absent, 6)}.")
    return Matrix(path, [*names.values()], [each for own in read.values() for each in own.characters], reading)


def _taxa(block: Block, blocks: Sequence[Block]) -> list[str]:
    """Those of the TAXA block that it links to, or else of the last one before it."""
    earlier = [other for other in blocks if other.name == "TAXA" and other.position < block.position]
    if link := block.settings("LINK").get("TAXA"):
        earlier = [other for other in earlier if label_key(other.title) == label_key(link[0].label)] or earlier
    if not earlier:
        return []
    names, count = block.labels(earlier[-1].words("TAXLABELS")), earlier[-1].count("NTAX")
    if names and count and count != len(names):
        cause = f"there are {len(names)} TAXLABELS, but NTAX is {count}. Quote a name that has blanks."
        raise block.file.error(earlier[-1].position, cause)
    return names


def _gap_mode(blocks: Sequence[Block], options: ReadingOptions) -> str:
    stated = [word.text.upper() for block in blocks for word in block.settings("OPTIONS").get("GAPMODE", ())]
    given = {"unknown": "MISSING", "reply": "NEWSTATE"}.get(options.choice("gaps", ("unknown", "reply")))
    return given or (stated[-1] if stated else "")


def _sentences(at: int, block: Block, read: CharacterBlock, taxon_count: int) -> Iterator[str]:
    title = f", {block.title[:80]!r}," if block.title else ""
    size = f"{counted(len(read.characters), 'character')} of {counted(len(read.names), 'taxon', 'taxa')}"
    others = " The other taxa allow any reply there." if len(read.names) < taxon_count else ""
    yield f"NEXUS block {at + 1}{title} has {size}.{others}"
    if any(INAPPLICABLE in cell for character in read.characters for cell in set(character.cells) if cell):
        yield "A gap in it is the reply n/a. With gaps=unknown it would allow any reply."
    if not all(alphabet.gap_is_reply for alphabet in read.alphabets):
        where = " in its sequences" if any(alphabet.gap_is_reply for alphabet in read.alphabets) else " in it"
        yield f"A gap{where} allows any reply. With gaps=reply it would be the reply n/a."
