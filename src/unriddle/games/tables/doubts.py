"""Where a table may well mean something else than it is read as. Each doubt comes with the option that settles it."""

import re
import unicodedata
from collections.abc import Iterator

from unriddle.games.tables.layout import COST_NAME, NAME_HEADING, WEIGHT_HEADING, Layout, is_numbering
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.spelling import TRUTHS, fold, is_number, number_key

_TOTAL = re.compile(r"(?:grand )?(?:total|sum)s?:?")
_LIKE_COSTS = re.compile(r"cost|(?:test )?(?:costs?|time|price|duration|minutes|effort|kosten)\b")
_LIKE_WEIGHTS = re.compile(
    r"\b(?:prob|probability|prior|likelihood|chance|odds|freq|frequency|prevalence|incidence|occurrences|cases"
    r"|sightings|failure rate|mtbf)\b|^(?:p|%|share|percent|percentage)$"
)
_LIKE_NOTES = re.compile(
    r"(?:\w+ )?(?:fix|remedy|remedies|action|solution|repair|treatment|advice|resolution|notes?|comments?|remarks?"
    r"|description|explanation)|what to do|how to fix"
)
_LIKE_IDENTIFIER = re.compile(
    r"(?:\w+ )?(?:id|url)|#|no\.?|nr\.?|index|serial(?: number)?|part (?:no\.?|number)|image|photo|picture|source"
    r"|reference|unnamed: 0"
)
_LIKE_QUESTIONS = re.compile(r"(?:test|question|symptom|sensor|residual|check|feature|trait|attribute)s?")
_LIKE_FAULT = re.compile(r"f_?\d+|fault[ _]?\w+")
_VAGUE = {"n/a", "#n/a", "n.a.", "na", "nan", "null", "??", "both", "either", "any", "maybe", "sometimes", "varies"}
_VAGUE |= {"variable", "not known", "don't know", "unsure", "tbd", "*"}
_TELLING_FROM = 8
"""With fewer secrets than this, a real question may well tell them all apart."""
_PROSE_FROM = 50


def doubts(layout: Layout, table: Table, is_literal: bool) -> Iterator[str]:
    yield from _about_the_header(layout)
    yield from _about_the_names(layout, table)
    columns = {column.name: column for column in table.columns}
    measured = []
    for at in layout.columns("question", "numbers"):
        if (column := columns.get(layout.headings[at])) is None:
            yield f"every cell of {layout.headings[at][:80]!r} is unknown, so it is left out."
        elif column.bands is None:
            if doubt := _about_the_role(layout, at, column):
                yield doubt
            elif _is_measured(column):
                measured.append(at)
            yield from _about_the_replies(column, is_literal)
    if measured:
        yield (
            f"each number under {layout.headings[measured[0]][:80]!r} counts as a reply of its own. "
            f"To ask by thresholds, add {layout.option('numbers', *measured)}."
        )


def _about_the_header(layout: Layout) -> Iterator[str]:
    corner = layout.headings[layout.names_at]
    if not layout.has_header:
        if NAME_HEADING.fullmatch(fold(name := layout.cells(layout.names_at)[0])):
            yield f"{name[:80]!r} is taken as a secret. If its row is the header, remove header=no."
        return
    questions = layout.columns("question", "numbers")
    like_data = sum(_is_like_its_cells(layout, at) for at in questions)
    if like_data and (2 * like_data >= len(questions) or like_data > 1) and not NAME_HEADING.fullmatch(fold(corner)):
        yield (
            f"the first row, {corner[:80]!r}, is taken as the header, but looks like a secret and its replies. "
            "If the header is missing, add ,header=no."
        )
    if "transpose" not in layout.options and (
        _LIKE_QUESTIONS.fullmatch(fold(corner))
        or all(_LIKE_FAULT.fullmatch(fold(layout.headings[at])) for at in questions)
        or any(WEIGHT_HEADING.fullmatch(fold(name)) for name in layout.cells(layout.names_at))
    ):
        yield "each row is taken as a secret. Add ,transpose=yes if the secrets are the columns, or else ,transpose=no."


def _is_like_its_cells(layout: Layout, at: int) -> bool:
    heading, cells = fold(layout.headings[at]), set(map(fold, layout.cells(at)))
    if heading in cells or (heading in TRUTHS and cells <= TRUTHS.keys()):
        return True
    return is_number(heading) and all(map(is_number, cells))


def _about_the_names(layout: Layout, table: Table) -> Iterator[str]:
    heading, names = layout.headings[layout.names_at], table.names
    questions = layout.columns("question", "numbers")
    if "names" not in layout.options:
        named = [at for at in questions if NAME_HEADING.fullmatch(fold(layout.headings[at]))]
        distinct = [at for at in questions if len(set(layout.cells(at))) == len(names) > 2]
        other = next(iter(named or distinct), None)
        if WEIGHT_HEADING.fullmatch(fold(heading)):
            fix = layout.option("names", questions[0] if other is None else other)
            yield f"the first column, {heading!r}, is taken to name the secrets. If it does not, add {fix}."
        elif other is not None and is_numbering(names):
            fix = layout.option("names", other) + layout.option("ignore", layout.names_at)
            yield (
                f"the row numbers are taken as the names. If {layout.headings[other][:80]!r} has the names, "
                f"delete the numbers, or add {fix}."
            )
        elif not NAME_HEADING.fullmatch(fold(heading)) and (
            all(map(is_number, names)) or (distinct and len(set(names)) < len(names))
        ):
            fix = layout.option("names", questions[-1] if other is None else other)
            yield f"{heading[:80]!r} is taken to name the secrets. If another column does, say so, as in {fix}."
    if _TOTAL.fullmatch(fold(names[-1])):
        yield f"{names[-1]!r} is taken as a secret. If it is a sum, delete its row."
    if "costs" not in layout.options:
        for row, name in zip(layout.rows, names, strict=True):
            if _LIKE_COSTS.match(fold(name)) and all(re.search(r"\d", layout.grid[row][at]) for at in questions):
                fix = name if len(name) <= 40 and "," not in name else str(row + layout.has_header)
                yield f"{name[:80]!r} is taken as a secret. If its row gives the costs, add ,costs={fix}."
                break


def _about_the_role(layout: Layout, at: int, column: Column) -> str | None:
    """A heading that ends in a question mark is meant as a question."""
    heading, values = fold(column.name).replace("_", " "), column.values
    taken, ignore = f"{column.name[:80]!r} is taken as a question.", layout.option("ignore", at)
    if not heading.endswith("?") and not all(fold(value) in TRUTHS for value in values):
        is_numeric = all(map(is_number, values))
        like_weights = _LIKE_WEIGHTS.search(heading) or WEIGHT_HEADING.fullmatch(heading) or _sums_to_one(column)
        if like_weights and "weights" not in layout.options:
            if is_numeric:
                return f"{taken} If it says how likely each secret is, add {layout.option('weights', at)}."
            if _LIKE_WEIGHTS.search(heading):
                return f"{taken} If it says how likely each secret is, write it in numbers, or add {ignore}."
        if COST_NAME.match(heading):
            return f"{taken} The costs of questions stand in a row. If it is no question, add {ignore}."
        is_prose = sum(map(len, values)) >= _PROSE_FROM * len(values)
        if (_LIKE_NOTES.fullmatch(heading) or is_prose) and layout.options.get("notes", "").lower() != "no":
            return f"{taken} To show it with the answer instead, add {layout.option('notes', at)}."
        if _LIKE_IDENTIFIER.fullmatch(heading) or NAME_HEADING.fullmatch(heading) or heading == "class type":
            if len(values) < max(len(column.allowed), _TELLING_FROM):
                return f"{taken} If it is a name or an identifier, add {ignore}."
        elif _is_measured(column) and not is_numbering(values):
            return None
    if len(values) == len(set(column.allowed)) == len(column.allowed) >= _TELLING_FROM:
        return f"{column.name[:80]!r} tells all the secrets apart. If it is no question, add {ignore}."
    return None


def _is_measured(column: Column) -> bool:
    return len(column.values) >= _TELLING_FROM and all(is_number(v.partition("-")[0] or v) for v in column.values)


def _sums_to_one(column: Column) -> bool:
    cells = [column.values[allowed[0]].replace(",", ".") for allowed in column.allowed]
    if not all(re.fullmatch(r"0|0?\.\d{1,20}|\d{1,2}(?:\.\d{1,20})? ?%", cell) for cell in cells):
        return False
    return abs(sum(float(cell.rstrip("% ")) / (100 if "%" in cell else 1) for cell in cells) - 1) < 0.02


def _about_the_replies(column: Column, is_literal: bool) -> Iterator[str]:
    name, firsts = column.name[:80], dict[str, str]()
    for reply in column.values:
        if (first := firsts.setdefault(_look(reply), reply)) != reply:
            yield (
                f"{name!r} has the replies {first[:40]!r} and {reply[:40]!r}, which count as different. "
                "If they are the same, spell them alike."
            )
            break
    if is_literal:
        return
    keys = {number_key(fold(reply)) for reply in column.values}
    has_decimals = sum(bool(re.fullmatch(r"\d+,\d+", reply)) for reply in column.values) > 2
    for reply in column.values:
        parts = [part.strip() for part in re.split(r"[/,;|&+]| and | to |(?<=\w)-(?=\w)", fold(reply))]
        if fold(reply) in _VAGUE or (reply.endswith("?") and fold(reply[:-1]) in keys):
            yield f"{reply[:40]!r} under {name!r} counts as a reply of its own. If any reply may be true, write ?."
            break
        if len(parts) > 1 and all(part in keys for part in parts) and not has_decimals:
            either = " or ".join(parts)[:80]
            yield f"{reply[:40]!r} under {name!r} counts as one reply. If it allows several, write {either!r}."
            break


def _look(reply: str) -> str:
    """Equal for replies that differ only as `red.` and `red` do, or `2.0` and `2`, or in blanks or letter width."""
    plain = unicodedata.normalize("NFKC", reply).casefold().replace(" ", "")
    if is_number(plain):
        plain = re.sub(r"^\+?0*(?=\d)", "", plain.replace(",", "."))
        return plain.rstrip("0").rstrip(".") if "." in plain else plain
    return re.sub(r"(?<=\w)[.,;!]$", "", plain)
