"""From a matrix of characters and the options, to the questions of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from unriddle.errors import InputError
from unriddle.names import counted
from unriddle.readers.characters.delta_characters import plain
from unriddle.readers.characters.matrix import INAPPLICABLE, Cell, Character, Matrix, rules_out
from unriddle.readers.intervals import UNMEASURED, Cut, Interval
from unriddle.readers.options import Labels, ReadingOptions
from unriddle.readers.spellings import NOT_APPLICABLE, told_apart
from unriddle.readers.tables.description import about_question, about_rules
from unriddle.readers.tables.error_rates import given_rate, is_rate, with_rate
from unriddle.readers.tables.measurements import measurement
from unriddle.readers.tables.question import Question


class MatrixDescription:
    """What `Description` is to a spreadsheet. The numbers of the rows and the characters are those of the file."""

    def __init__(self, matrix: Matrix, options: ReadingOptions) -> None:
        self.matrix, characters, source = matrix, matrix.characters, matrix.source
        if not all(is_rate(value) and ":" not in value for value in options.every("errors")):
            raise InputError(f"For {source}, errors= takes a rate, such as 5%.")
        skipped = Labels(matrix.names, range(1, len(matrix.names) + 1)).given(options, "skip", f"{source} has no taxon")
        self.rows = [row for row in range(len(matrix.names)) if row not in skipped]
        if not self.rows:
            raise InputError(f"The option skip leaves no taxon of {source}.")
        self.names = tuple(matrix.names[row] for row in self.rows)
        self.weights = matrix.weights and [matrix.weights[row] for row in self.rows]
        self.headings = told_apart([own.name or f"Character {at + 1}" for at, own in enumerate(characters)])
        labels = Labels(self.headings, range(1, len(characters) + 1), [own.short_name for own in characters])
        only, ignored, noted = (labels.given(options, key, f"{source} has no character") for key in _ROLES)
        self.notes = self._notes(sorted(noted))
        self.left_out: dict[int, str] = {}
        """From a character that is no question to the cause."""
        for at, own in enumerate(characters):
            if at in noted:
                self.left_out[at] = "has notes, which are shown with the answer"
            elif at in ignored or (only and at not in only) or own.is_eliminated:
                self.left_out[at] = "is left out"
            elif own.texts is not None:
                self.left_out[at] = "holds text, and is left out"
            elif not any(map(_says_something, self._where_it_applies(own))):
                self.left_out[at] = "is known of no taxon, and is left out"
        asked = [at for at in range(len(characters)) if at not in self.left_out]
        if not asked:
            raise InputError(f"{source} has no character left that is known of any taxon.")
        self._places = {at: place for place, at in enumerate(asked)}
        rate = given_rate(options)
        self.questions = [with_rate(self._question(at), rate) for at in asked]

    def _notes(self, noted: Sequence[int]) -> tuple[str, ...] | None:
        columns = []
        for at in noted:
            if (texts := self.matrix.characters[at].texts) is None:
                raise InputError(f"The character {self.headings[at][:80]!r} holds no text, so it cannot give notes.")
            columns.append([plain(texts[row]) for row in self.rows])
        notes = tuple("; ".join(filter(None, row)) for row in zip(*columns, strict=True))
        return notes if any(notes) else None

    def _applies(self, character: Character) -> list[bool]:
        """[row]: False where the character's controls surely make it inapplicable."""
        needs = [(self.matrix.characters[control].cells, states) for control, states in character.needs.items()]
        if not needs:
            return [True] * len(self.rows)
        return [not any(rules_out(cells[row], states) for cells, states in needs) for row in self.rows]

    def _where_it_applies(self, character: Character) -> list[Cell]:
        """The cells of the rows. Where it does not apply they are None: only a false reply leads there."""
        rows = zip(self.rows, self._applies(character), strict=True)
        return [character.cells[row] if applies else None for row, applies in rows]

    def _question(self, at: int) -> Question:
        """A dependent character is asked only after its controls, so it needs no reply n/a for their sake."""
        character, cells = self.matrix.characters[at], self._where_it_applies(self.matrix.characters[at])
        for control in character.needs.keys() - self._places.keys():
            cells = self._without_control(cells, control, character.needs[control])
        further = {other for own in character.needs if own in self._places for other in self._restated(at, own)}
        conditions = tuple(
            (self._places[control], states)
            for control, states in sorted(character.needs.items())
            if control in self._places and control not in further
        )
        if character.states is None:
            return replace(self._measurement(at, cells), conditions=conditions)
        has_gap = any(INAPPLICABLE in cell for cell in set(cells) if cell)
        replies = tuple(told_apart([*character.states, *[NOT_APPLICABLE] * has_gap]))
        every = tuple(range(len(replies)))
        allowed = {
            cell: tuple(sorted(every[state] for state in cell if isinstance(state, int))) if cell else every
            for cell in set(cells)
        }  # n/a is the last reply, and INAPPLICABLE is -1
        cell_places = tuple(map(allowed.__getitem__, cells))
        return Question(self.headings[at], "choice", (at,), replies, cell_places, conditions=conditions)

    def _restated(self, at: int, control: int) -> Iterator[int]:
        """The needs of a character that one of its controls has too."""
        own, others = self.matrix.characters[at].needs, self.matrix.characters[control].needs
        return (other for other, states in others.items() if own[other] == states)

    def _without_control(self, cells: Sequence[Cell], control: int, states: frozenset[int]) -> list[Cell]:
        """Where the control is not asked, the reply n/a has to say that the character does not apply."""
        controls, found = self.matrix.characters[control].cells, list[Cell]()
        for row, cell in zip(self.rows, cells, strict=True):
            if rules_out(own := controls[row], states):
                found.append(frozenset([INAPPLICABLE]))
            else:
                found.append(cell if cell is None or (own is not None and own <= states) else cell | {INAPPLICABLE})
        return found

    def _measurement(self, at: int, cells: Sequence[Cell]) -> Question:
        """No count lies between 2 and 3. So for counts each range is first stretched up to the next whole number."""
        character, distinct = self.matrix.characters[at], {cell for cell in cells if cell}
        ends = (cut.number for cell in distinct for own in cell if isinstance(own, Interval) for cut in own)
        are_counts = character.is_integer and all(number == int(number) and abs(number) < 10**20 for number in ends)

        def stretched(own: int | Interval) -> Interval:
            if not isinstance(own, Interval):
                return UNMEASURED
            return own._replace(end=Cut(own.end.number + 1, False)) if are_counts else own

        intervals = {cell: tuple(map(stretched, cell)) for cell in distinct}
        rows = [intervals[cell] if cell else None for cell in cells]
        question = measurement(self.headings[at], self.matrix.source, (at,), character.unit, rows)
        assert question and question.bands  # some cell has a number
        if not are_counts:
            return question
        bands = tuple(
            band if band == UNMEASURED else band._replace(end=Cut(band.end.number - 1, True)) for band in question.bands
        )
        return replace(question, bands=bands, replies=tuple(band.shown(character.unit) for band in bands))

    def sentences(self) -> Iterator[str]:
        """How the file and each character were read."""
        yield from self.matrix.reading
        if skipped := len(self.matrix.names) - len(self.rows):
            yield f"{counted(skipped, 'taxon is', 'taxa are')} left out."
        for at, heading in enumerate(self.headings):
            subject = heading if heading == f"Character {at + 1}" else f"Character {at + 1}, {heading!r},"
            if at in self.left_out:
                yield f"{subject} {self.left_out[at]}."
            else:
                question = self.questions[self._places[at]]
                applies = self._applies(self.matrix.characters[at])
                text = about_question(replace(question, allowed=tuple(compress(question.allowed, applies))), at)
                if not all(applies):
                    text += f" It does not apply to {counted(applies.count(False), 'taxon', 'taxa')}."
                yield f"{subject} {text}{about_rules(question, self.questions, ())}"


_ROLES = "only", "ignore", "notes"


def _says_something(cell: Cell) -> bool:
    return cell is not None and cell != {INAPPLICABLE}
