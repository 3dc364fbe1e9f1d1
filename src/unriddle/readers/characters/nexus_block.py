"""One DATA or CHARACTERS block of a NEXUS file: its taxa, its labels and its matrix."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from unriddle.errors import InputError
from unriddle.names import counted
from unriddle.readers.characters.matrix import INAPPLICABLE, Cell, Character, check_size
from unriddle.readers.characters.nexus_entries import DATATYPES, Alphabet, Entry, is_set
from unriddle.readers.characters.nexus_words import Block, Word, label_key, whole_number

_SETTINGS = {"DATATYPE", "RESPECTCASE", "MISSING", "GAP", "SYMBOLS", "EQUATE", "MATCHCHAR", "LABELS", "NOLABELS"}
_SETTINGS |= {"TRANSPOSE", "INTERLEAVE", "ITEMS", "STATESFORMAT", "TOKENS", "NOTOKENS"}
_COMMANDS = {"DIMENSIONS", "FORMAT", "ELIMINATE", "TAXLABELS", "CHARSTATELABELS", "CHARLABELS", "STATELABELS", "MATRIX"}
_RUN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}|\.)(?:\\([1-9][0-9]{0,8}))?)?")


@dataclass
class _Row:
    """A row of the matrix as it is written. In a transposed matrix it is a character."""

    label: str
    position: int
    entries: list[Entry] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    """[entry]: that of its word."""
    sections: list[int] = field(default_factory=list)
    """Its number of entries after each of its lines, in an interleaved matrix."""


class CharacterBlock:
    def __init__(self, block: Block, taxa: Sequence[str], gap_mode: str) -> None:
        """`taxa` are those of the TAXA block that it belongs to, if there is one."""
        self._block, self._error = block, block.file.error
        self._format = block.settings("FORMAT")
        self._check_commands()
        if not (count := block.count("NCHAR")):
            raise self._error(block.position, "the block needs DIMENSIONS with NCHAR, its number of characters.")
        self._taxa = block.labels(block.words("TAXLABELS")) or taxa
        self._count, self._taxon_count = count, block.count("NTAX")
        check_size(block.file.path, count * (self._taxon_count or len(self._taxa) or 1))
        self._is_transposed = is_set(self._format, "TRANSPOSE")
        self._has_labels = "NOLABELS" not in self._format and is_set({"LABELS": [], **self._format}, "LABELS")
        self.alphabets = self._alphabets(gap_mode)
        """[character]"""
        self._names, self._state_labels = [""] * count, dict[int, list[str]]()
        self._read_labels()
        rows = self._read_rows()
        if self._is_transposed:
            self.names = [*self._taxa] or [f"Taxon {at + 1}" for at in range(len(rows[0].entries))]
            columns = [(row.entries, row.positions) for row in self._in_order(rows)]
        else:
            self.names = self._taxon_names(rows)
            entries = zip(*(row.entries for row in rows), strict=True)
            positions = zip(*(row.positions for row in rows), strict=True)
            columns = [([*own], [*places]) for own, places in zip(entries, positions, strict=True)]
        if len({*map(label_key, self.names)}) < len(self.names) or not all(map(label_key, self.names)):
            keys = [*map(label_key, self.names)]
            name = next(name for name, key in zip(self.names, keys, strict=True) if not key or keys.count(key) > 1)
            raise self._error(block.position, f"each taxon needs a name of its own, and {name[:80]!r} is none.")
        cells = [self._cells(at, *column) for at, column in enumerate(columns)]
        self._check_first_symbol(cells)
        self.characters = [self._character(at, own) for at, own in enumerate(cells)]
        for at in self._listed(block.words("ELIMINATE")):
            self.characters[at].is_eliminated = True

    def _check_commands(self) -> None:
        """A setting that is passed over, or a command that a missing ; hides, would change what the matrix says."""
        block = self._block
        for name, words in block.commands.items():
            for word in words:
                if word.starts_line and not word.is_quoted and word.text.upper() in _COMMANDS and name != "MATRIX":
                    raise self._error(word.position, f"a ; is missing before {word.text}.")
        if strange := sorted(self._format.keys() - _SETTINGS):
            raise self._error(block.words("FORMAT")[0].position, f"FORMAT has no setting {strange[0][:40]!r}.")
        if not block.words("MATRIX"):
            raise self._error(block.position, "the block has no MATRIX.")

    def _listed(self, words: Sequence[Word]) -> Iterator[int]:
        r"""The places of characters in a list such as `1 4-7 10-.\3`."""
        for text in re.sub(r" ?([-\\]) ?", r"\1", " ".join(word.text for word in words)).split():
            run = _RUN.fullmatch(text)
            last = run and (self._count if run[2] == "." else int(run[2] or run[1]))
            if not run or not last or not 1 <= int(run[1]) <= last <= self._count:
                raise self._error(words[0].position, f"{text[:40]!r} is no range of the characters 1 to {self._count}.")
            yield from range(int(run[1]) - 1, last, int(run[3] or 1))

    def _alphabets(self, gap_mode: str) -> list[Alphabet]:
        words = self._format.get("DATATYPE") or [Word("STANDARD", self._block.position, False)]
        if words[0].text.upper() != "MIXED":
            return [self._alphabet(words[0], gap_mode)] * self._count
        found: dict[int, Alphabet] = {}
        for kind, *listed in _split(words[1:], ","):  # as in MrBayes: MIXED(STANDARD:1-20,DNA:21-900)
            found |= dict.fromkeys(self._listed(listed[1:]), self._alphabet(kind, gap_mode))
        if len(found) < self._count or len({alphabet.has_tokens for alphabet in found.values()}) > 1:
            raise self._error(words[0].position, "MIXED should give each character a type other than CONTINUOUS.")
        return [found[at] for at in range(self._count)]

    def _alphabet(self, datatype: Word, gap_mode: str) -> Alphabet:
        if datatype.text.upper() not in DATATYPES:
            raise self._error(datatype.position, f"the DATATYPE should be one of {', '.join(DATATYPES)}.")
        try:
            return Alphabet(datatype.text.upper(), self._format, gap_mode)
        except InputError as error:
            raise self._error(self._block.words("FORMAT")[0].position, error.cause) from None

    def _read_labels(self) -> None:
        block, names = self._block, self._block.words("CHARLABELS")
        if len(names) > self._count:
            cause = f"there are {len(names)} CHARLABELS, but NCHAR is {self._count}. Quote a label that has blanks."
            raise self._error(names[self._count].position, cause)
        self._names[: len(names)] = block.labels(names)
        for command in ("STATELABELS", "CHARSTATELABELS"):
            for number, *words in _split(block.words(command), ","):
                at = (whole_number(number.text) or 0) - 1
                if not 0 <= at < self._count:
                    cause = f"{number.text[:40]!r} should be the number of a character, from 1 to {self._count}."
                    raise self._error(number.position, cause)
                if command == "CHARSTATELABELS":
                    if words and words[0].mark != "/":
                        self._names[at] = block.labels([words.pop(0)])[0]
                    if words and words.pop(0).mark != "/":
                        raise self._error(
                            number.position, "a / or a comma should follow the name. Quote one with blanks."
                        )
                for word in words[1:]:
                    if word.starts_line and not word.is_quoted and word.text == str(at + 2):
                        raise self._error(word.position, "a comma is missing before this. If it is a label, quote it.")
                self._state_labels[at] = block.labels(words) or self._state_labels.get(at, [])

    def _read_rows(self) -> list[_Row]:
        taxon_count = self._taxon_count or len(self._taxa)
        width, height = (taxon_count, self._count) if self._is_transposed else (self._count, taxon_count)
        words = self._block.words("MATRIX")
        if not taxon_count and (self._is_transposed or not self._has_labels):
            raise self._error(self._block.position, "the block needs DIMENSIONS with NTAX, its number of taxa.")
        rows = self._interleaved(words, height) if is_set(self._format, "INTERLEAVE") else self._whole(words, width)
        for row in rows:
            if len(row.entries) != width:
                raise self._wrong_width(row, width)
            if row.sections != rows[0].sections:
                raise self._error(row.position, f"the lines of {row.label[:80]!r} are not as long as the first row's.")
        if len(rows) != height and (self._taxon_count or self._is_transposed or not self._has_labels):
            key = "NCHAR" if self._is_transposed else "NTAX"
            raise self._error(words[0].position, f"the matrix has {counted(len(rows), 'row')}, but {key} is {height}.")
        if self._is_transposed and self._taxa and len(self._taxa) != width:
            raise self._error(self._block.position, f"there are {len(self._taxa)} TAXLABELS, but NTAX is {width}.")
        check_size(self._block.file.path, len(rows) * width)
        return rows

    def _wrong_width(self, row: _Row, width: int) -> InputError:
        shown, key = f" {row.label[:80]!r}" if row.label else "", "NTAX" if self._is_transposed else "NCHAR"
        return self._error(
            row.position,
            f"the row{shown} does not have {counted(width, 'entry', 'entries')}, as {key} says. Check its length, "
            "the quotes around a name with blanks, and INTERLEAVE in the FORMAT.",
        )

    def _whole(self, words: Sequence[Word], width: int) -> list[_Row]:
        rows, at = [], 0
        while at < len(words):
            row, at = self._started(words, at)
            while at < len(words) and len(row.entries) < width:
                at = self._take(row, words, at)
            rows.append(row)
            if len(row.entries) != width:  # a short row takes the next name for entries, so the fault may lie earlier
                starts = {word.position for word in words if word.starts_line}
                pairs = pairwise(rows) if rows[0].position in starts else ()
                raise self._wrong_width(next((own for own, after in pairs if after.position not in starts), row), width)
        return rows

    def _interleaved(self, words: Sequence[Word], height: int) -> list[_Row]:
        rows: dict[object, _Row] = {}
        at = line = 0
        while at < len(words):
            first = at
            row, at = self._started(words, at)
            row = rows.setdefault(label_key(row.label) if self._has_labels else line % height, row)
            while at < len(words) and (at == first or not words[at].starts_line):
                at = self._take(row, words, at)
            row.sections.append(len(row.entries))
            line += 1
        return [*rows.values()]

    def _started(self, words: Sequence[Word], at: int) -> tuple[_Row, int]:
        label = self._block.labels([words[at]])[0] if self._has_labels else ""
        return _Row(label, words[at].position), at + self._has_labels

    def _take(self, row: _Row, words: Sequence[Word], at: int) -> int:
        """Add the entries of one word or one pair of brackets. Returns the place after them."""
        word, (group, end) = words[at], self._block.group(words, at)
        if word.mark in ("(", "{"):
            entries = [tuple(each.text for each in group if each.mark != ",")]
        elif word.mark:
            raise self._error(word.position, f"{word.mark} cannot stand here. Put a name that has it in single quotes.")
        else:
            entries = [(word.text,)] if self.alphabets[0].has_tokens else [*zip(word.text)]
        row.entries += entries
        row.positions += [word.position] * len(entries)
        return end

    def _taxon_names(self, rows: Sequence[_Row]) -> list[str]:
        """A row may give a taxon of the TAXLABELS by its number."""
        if not self._has_labels:
            return [*self._taxa] if len(self._taxa) == len(rows) else [f"Taxon {at + 1}" for at in range(len(rows))]
        known = {str(at + 1): name for at, name in enumerate(self._taxa)} | {
            label_key(name): name for name in self._taxa
        }
        has_own = self._block.name == "DATA" or "NEWTAXA" in self._block.settings("DIMENSIONS")
        for row in rows if known and (self._block.words("TAXLABELS") or not has_own) else ():
            if label_key(row.label) not in known:
                raise self._error(row.position, f"{row.label[:80]!r} is not among the TAXLABELS.")
        return [known.get(label_key(row.label), row.label) for row in rows]

    def _in_order(self, rows: list[_Row]) -> list[_Row]:
        """The rows of a transposed matrix. Their labels name the characters, or refer to those with names."""
        places = {str(at + 1): at for at in range(self._count)}
        places |= {label_key(name): at for at, name in enumerate(self._names) if name}
        order = {places.get(label_key(row.label), at): row for at, row in enumerate(rows)}
        rows = [order[at] for at in range(len(rows))] if len(order) == len(rows) else rows
        for at, row in enumerate(rows):
            self._names[at] = self._names[at] or ("" if row.label == str(at + 1) else row.label)
        return rows

    def _cells(self, at: int, entries: Sequence[Entry], positions: Sequence[int]) -> list[Cell]:
        alphabet, meanings = self.alphabets[at], dict[Entry, Cell]()
        for entry in dict.fromkeys(entries):
            try:
                is_match = meanings and alphabet.matches_first(entry)
                meanings[entry] = (
                    meanings[entries[0]] if is_match else alphabet.cell(entry, self._state_labels.get(at, ()))
                )
            except InputError as error:
                row = entries.index(entry)
                cause = f"in character {at + 1} of {self.names[row][:80]!r}, {error.cause}"
                raise self._error(positions[row], cause) from None
        return [*map(meanings.__getitem__, entries)]

    def _check_first_symbol(self, cells: Sequence[Sequence[Cell]]) -> None:
        """Without SYMBOLS the first label is that of 0. A matrix that counts from 1 would get the wrong labels."""
        used = {at: _states(cells[at]) for at, labels in self._state_labels.items() if labels}
        used = {at: own for at, own in used.items() if not self.alphabets[at].has_given_symbols}
        is_short = any(len(self._state_labels[at]) in own for at, own in used.items())
        if is_short and not any(0 in own for own in used.values()):
            cause = 'the states seem to count from 1, but their labels count from 0. Give SYMBOLS="123" in the FORMAT.'
            raise self._error(self._block.position, cause)

    def _character(self, at: int, cells: list[Cell]) -> Character:
        """Its states are those that have a label or that some taxon has."""
        alphabet, labels = self.alphabets[at], dict(enumerate(self._state_labels.get(at, ())))
        if alphabet.is_continuous:
            return Character(self._names[at], cells)
        labels = {place: label for place, label in labels.items() if label}
        kept = sorted(_states(cells) | labels.keys())
        states = [labels.get(place) or f"{'state ' * bool(labels)}{alphabet.symbols[place]}" for place in kept]
        places: dict[object, int] = {place: new for new, place in enumerate(kept)} | {INAPPLICABLE: INAPPLICABLE}
        renumbered = {cell: cell and frozenset(map(places.__getitem__, cell)) for cell in set(cells)}
        return Character(self._names[at], [*map(renumbered.__getitem__, cells)], states)


def _states(cells: Sequence[Cell]) -> set[int]:
    return {state for cell in set(cells) for state in cell or () if isinstance(state, int) and state != INAPPLICABLE}


def _split(words: Sequence[Word], mark: str) -> list[list[Word]]:
    return [[*part] for is_mark, part in groupby(words, lambda word: word.mark == mark) if not is_mark]
