"""The one registry of families. It holds only text, so that listing them imports and builds nothing."""

from dataclasses import dataclass
from functools import partial

from unriddle.errors import unknown

GAME_FORMAT = "unriddle-game"
ATTRIBUTES_FORMAT = "unriddle-attributes"


@dataclass(frozen=True)
class Setting:
    """An option in a spec."""

    name: str
    values: str
    """Its choices with `|` between them, or a placeholder such as `N`."""
    default: str | None
    meaning: str


@dataclass(frozen=True)
class Family:
    name: str
    usage: str
    """The form of its spec, without options."""
    summary: str
    default: str | None
    """The game that the name alone gives. None where a file is needed."""
    example: str
    options: tuple[Setting, ...]


@dataclass(frozen=True, kw_only=True)
class Entry(Family):
    """A family, and how its games are made. Its options lack `lies`, which every family gets.

    A function is named as `module:function`, inside this package. load.py imports it.
    """

    load: str = "catalogue:load"
    """Makes a game from a `Spec`, or with extensions from the spec's text. The default gets `builder` too."""
    restore: str | None = None
    """For a family that reads files. Takes the spec's text and `provenance.contents` of any shape, and checks both."""
    aliases: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    """If there are any, a spec starts with the path of such a file, and not with the family's name."""
    stands_for: str | None = None
    """In place of `load`: the spec that this name is short for. A user's argument and options replace that spec's."""
    builder: str | None = None
    """For a family that is written in the language. See catalogue/."""
    format: str | None = None
    """Contents with this "format" belong to the family, whatever their game is named."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


def _pegs(repeats: str) -> tuple[Setting, ...]:
    return (
        Setting(
            "symbols", "TEXT", None, "A character for each colour, or names as in red+green+blank; spare ones last"
        ),
        Setting("reply", "pegs|black|slots|slot-counts|tiles", "pegs", "What a reply tells"),
        Setting("guess-repeats", "yes|no", repeats, "Whether a guess may repeat a symbol"),
        Setting("leading-zero", "yes|no", "yes", "Whether a secret may start with 0"),
        Setting("guess-leading-zero", "yes|no", "yes", "Whether a guess may start with 0"),
        Setting("spare", "N", "0", "Further colours, for guesses only"),
    )


_SYMMETRY = Setting("symmetry", "yes|no", "yes", "Whether to try only one of each class of equivalent experiments")
_BOARDS = Setting("boards", "N", "1", "Independent boards, on all of which each guess is played")
_HARD = Setting("hard", "yes|no", "no", "Whether a guess must use what earlier replies revealed")
_FIBBLE = Setting("fibble", "yes|no", "no", "Whether one tile lies in every row but the winning one")
_COMMUTATIVE = Setting("commutative", "yes|no", "no", "Whether the secret with its operands swapped wins too")
_LETTERS = (
    Setting("pattern", "TEXT", None, "Letters known from the start, with a dot for each other, as in d...."),
    Setting("accents", "keep|fold", "keep", "Whether a letter with an accent counts as the plain letter"),
    Setting("letters", "TEXT", None, "The letters that accents=fold keeps, such as ñ"),
    Setting("punctuation", "yes|no", "no", "Whether any printing character is a letter"),
)
_LANGUAGE = Setting(
    "language", "en|de|es|fr|it|nl|pt", "en", "The language of the words. It sets accents and letters too"
)
_LISTS = (
    Setting("answers", "FILE", None, "The possible secrets, instead of English words"),
    Setting("guesses", "FILE", None, "Further words that may be guessed"),
)
_WORDS = (
    *_LISTS,
    Setting("reply", "tiles|black|jotto", "tiles", "What a reply tells"),
    _HARD,
    _FIBBLE,
    Setting("offensive", "yes|no", "no", "Whether vulgar words and slurs may be answers, where no list is given"),
    _BOARDS,
    *_LETTERS,
)
_COINS = (
    Setting("direction", "unknown|light|heavy", "unknown", "How the fakes differ"),
    Setting("name-direction", "yes|no", "yes", "Whether the direction must be found too"),
    Setting("genuine", "N", "0", "Further coins, known to be genuine"),
    Setting("fakes", "N|any", "1", "Exactly this many fakes, or any number"),
    Setting("at-most", "N", None, "From none to this many fakes, instead of fakes"),
    Setting("pans", "N", "2", "The pans of a balance; more than two need a single fake"),
    Setting("balances", "N", "1", "Balances that may be used in one move"),
    _SYMMETRY,
)
_LIES = Setting("lies", "N", "0", "How many replies may be false")


_word_entry = partial(Entry, load="words.spec:load", restore="words.spec:restore")
"""words/spec.py allows the options that the family lists."""


def _boards_entry(name: str, boards: int) -> Entry:
    summary = f"Wordle on {boards} boards at once, in {boards + 5} turns."
    return _word_entry(
        name, f"{name}:LENGTH", summary, f"wordle:5,boards={boards}", name, (_LANGUAGE, *_LISTS, *_LETTERS)
    )


REGISTRY = (
    Entry(
        "mastermind",
        "mastermind:PEGSxCOLOURS",
        "Guess a code whose symbols may repeat.",
        "mastermind:4x6",
        "mastermind:4x4,reply=black",
        _pegs("yes"),
        load="pegs.peg_game:load",
    ),
    Entry(
        "ab",
        "ab:PEGSxCOLOURS",
        "Bulls and Cows, also named bulls: no symbol stands twice.",
        "ab:4x10",
        "ab:3x10,leading-zero=no",
        _pegs("no"),
        load="pegs.peg_game:load",
        aliases=("bulls",),
    ),
    Entry(
        "super-mastermind",
        "super-mastermind",
        "Mastermind with five pegs and eight colours.",
        "mastermind:5x8",
        "super-mastermind",
        _pegs("yes"),
        stands_for="mastermind:5x8",
    ),
    _word_entry("words", "words:LENGTH", "Wordle, Jotto and their relatives.", "words:5", "words:4,hard=yes", _WORDS),
    _word_entry(
        "wordle",
        "wordle:LENGTH",
        "Wordle as played: six turns, and any word of the language may be the answer.",
        "wordle:5",
        "wordle:hard=yes",
        (_LANGUAGE, *_LISTS, _HARD, _FIBBLE, _BOARDS, *_LETTERS),
    ),
    _boards_entry("dordle", 2),
    _boards_entry("quordle", 4),
    _boards_entry("octordle", 8),
    _word_entry(
        "fibble",
        "fibble:LENGTH",
        "Wordle with one false tile in each row, in nine turns.",
        "wordle:5,fibble=yes",
        "fibble",
        (_LANGUAGE, *_LISTS, *_LETTERS),
    ),
    _word_entry(
        "nerdle",
        "nerdle:LENGTH",
        "Guess an equation in six turns.",
        "nerdle:8",
        "nerdle:6",
        (_COMMUTATIVE, _HARD, _BOARDS),
    ),
    _word_entry("primel", "primel:DIGITS", "Guess a prime in six turns.", "primel:5", "primel:4", (_HARD, _BOARDS)),
    _word_entry(
        "fallout",
        "fallout:answers=FILE",
        "Fallout's terminals: hear how many letters are in place, in four turns.",
        None,
        "fallout:answers=examples/terminal.txt",
        (Setting("answers", "FILE", None, "The words on the screen"),),
    ),
    Entry(
        "number",
        "number:N",
        "Guess a number, and hear if it is too low or high.",
        "number:100",
        "number:50",
        (),
        load="numbers:load",
    ),
    Entry(
        "ulam",
        "ulam:N",
        "Find a number by asking if it is in any set.",
        "ulam:100",
        "ulam:1000000,lies=1",
        (),
        load="ulam:load",
    ),
    Entry(
        "table",
        "FILE.csv",
        "A row for each secret and a column for each question; also .tsv, .xlsx, .xls, .ods, .json, NEXUS and DELTA.",
        None,
        "examples/printer.csv",
        (
            Setting("guess", "rows", None, "Makes it an attribute game: see the family attributes"),
            Setting("sheet", "NAME", None, "The sheet of a workbook"),
            Setting("encoding", "NAME", None, "The encoding of a text, such as windows-1250"),
            Setting("transpose", "yes|no", "no", "Whether the secrets are the columns"),
            Setting("header", "ROW|yes|no", None, "The number of the row with the headings, or whether there is one"),
            Setting("skip", "ROWS", None, "Rows to leave out, as in A+B"),
            Setting("keep", "ROWS", None, "Rows that are secrets, whatever they look like"),
            Setting("hidden", "read|skip", None, "What to do with a workbook's hidden rows and columns"),
            Setting("costs", "ROW", None, "The row that gives the cost of each question"),
            Setting("needs", "ROW", None, "The row that says what must come before each question"),
            Setting("errors", "RATE|ROW", None, "How often a reply is false, as in 5% or 5%:COLUMNS, or its row"),
            Setting("names", "COLUMNS", None, "The column that names the secrets"),
            Setting("weights", "COLUMN", None, "The column that says how likely each secret is"),
            Setting("notes", "COLUMNS", None, "Columns to show with the answer"),
            Setting("ignore", "COLUMNS", None, "Columns to leave out"),
            Setting("only", "COLUMNS", None, "The only columns to ask about"),
            Setting("questions", "COLUMNS", None, "Questions in which each word or number is a reply"),
            Setting("numbers", "COLUMNS", None, "Measurements, or all"),
            Setting("chances", "COLUMNS", None, "Columns with the chance of yes, or all"),
            Setting("ticks", "COLUMNS", None, "Columns in which a gap means no"),
            Setting("signs", "COLUMNS", None, "Columns that together list each row's signs"),
            Setting("empty", "REPLY", None, "The reply that an empty cell stands for"),
            Setting("unknown", "CELLS", None, "Further spellings of a cell that allows any reply, as in -999+x"),
            Setting("misfits", "unknown", None, "Lets a cell that does not fit its column allow any reply"),
            Setting("decimal", "point|comma", None, "The decimal mark, where 1.200 is unclear"),
            Setting("cells", "several|literal", "several", "Whether a cell such as 'a or b' allows several replies"),
            Setting("block", "BLOCKS", None, "In NEXUS, the only blocks of characters to read"),
            Setting("gaps", "reply|unknown", None, "In NEXUS, whether a gap is the reply n/a or allows any reply"),
        ),
        load="tables.loader:load",
        restore="tables.table_game:restore",
        extensions=("csv", "tsv", "xlsx", "xlsm", "xlsb", "xls", "ods", "nex", "nexus", "nxs"),
    ),
    Entry(
        "attributes",
        "FILE.csv,guess=rows",
        "Guess a row of a table, and get a mark for each column, as in Loldle. A table's options for its layout apply.",
        None,
        "examples/dragons.csv,guess=rows",
        (
            Setting("only", "COLUMNS", None, "The compared columns, in the order of their marks"),
            Setting("numbers", "COLUMNS", None, "Columns whose numbers give U or D"),
            Setting("dates", "COLUMNS", None, "Columns whose whole dates give U or D"),
            Setting("years", "COLUMNS", None, "Columns of dates, of which only the years are compared"),
            Setting("date-starts", "day|month", None, "What comes first in 01/02/2010"),
            Setting("first-year", "YEAR", None, "The earliest year that two digits can stand for"),
            Setting("order", "VALUES", None, "Words that give U or D, from the lowest up, as in small+medium+large"),
            Setting("lists", "COLUMNS", None, "Columns whose cells are lists, which give Y if they overlap"),
            Setting("values", "COLUMNS", None, "Columns whose cells are only equal or not"),
            Setting("slots", "COLUMNS", None, "Columns that give Y if the secret has the value in another of them"),
            Setting("repeated", "first|apart", None, "What to do with several rows of one name"),
            Setting("misfits", "unknown", None, "Lets a cell that is no number give B in a column of numbers"),
        ),
        load="attributes.loader:load",
        restore="attributes.loader:restore",
        format=ATTRIBUTES_FORMAT,
    ),
    Entry(
        "file",
        "FILE.game",
        "Your own game, in the game language.",
        None,
        "examples/lamps.game",
        (
            _SYMMETRY,
            Setting("twins", "apart|merge", "apart", "Whether secrets that no experiment tells apart are one answer"),
        ),
        load="logic.files:load",
        restore="logic.files:load",
        extensions=("game",),
    ),
    Entry(
        "saved",
        "FILE.json",
        "Your own game, from a Python function: see save_game.",
        None,
        "examples/higher-lower.json",
        (),
        load="stored.reader:load",
        restore="stored.reader:restore",
        extensions=("json",),
        format=GAME_FORMAT,
    ),
    Entry(
        "coins",
        "coins:N",
        "Find the fake coins with a balance.",
        "coins:12",
        "coins:9,direction=light",
        _COINS,
        builder="catalogue.coins:build",
    ),
    Entry(
        "string-matching",
        "string-matching:PEGSxCOLOURS",
        "Mastermind with black pegs only.",
        "string-matching:4x4",
        "string-matching:5x2",
        (_SYMMETRY,),
        builder="catalogue.mastermind:string_matching",
    ),
    Entry(
        "set-mastermind",
        "set-mastermind:PEGSxCOLOURS",
        "Mastermind in which a guess has a set of colours for each position.",
        "set-mastermind:3x3",
        "set-mastermind:2x4,colours=2",
        (Setting("colours", "N", None, "The most colours in a set; all but one unless given"), _SYMMETRY),
        builder="catalogue.mastermind:with_sets",
    ),
    Entry(
        "ask-mastermind",
        "ask-mastermind:PEGSxCOLOURS",
        "Mastermind with a question about one position or one colour.",
        "ask-mastermind:4x4",
        "ask-mastermind:3x3,ask=place",
        (
            Setting("ask", "colour|place|both|none", "colour", "Which colour is here, or where is this colour"),
            _SYMMETRY,
        ),
        builder="catalogue.mastermind:with_questions",
    ),
    Entry(
        "bags",
        "bags:N",
        "Bags of Gold: a scale tells how many of the coins on it are fake.",
        "bags:10",
        "bags:5,coins=3",
        (Setting("coins", "N", "5", "The most coins in one weighing"), _SYMMETRY),
        builder="catalogue.bags:build",
    ),
    Entry(
        "group-testing",
        "group-testing:N",
        "Find the bad items: a test tells whether a group holds one.",
        "group-testing:15",
        "group-testing:6,bad=2",
        (Setting("bad", "N", "1", "How many items are bad"), _SYMMETRY),
        builder="catalogue.group_testing:build",
    ),
    Entry(
        "blackbox",
        "blackbox:SIDE",
        "Black Box: find the marbles in a grid by sending rays.",
        "blackbox:6",
        "blackbox:4,marbles=2",
        (
            Setting("marbles", "N", "3", "The marbles in the grid"),
            Setting("twins", "either|apart", "either", "Whether layouts that no ray tells apart are one answer"),
            _SYMMETRY,
        ),
        builder="catalogue.blackbox:build",
    ),
    Entry(
        "code777",
        "code777:CARDS",
        "Find a hand of cards: has it more of one kind than of another?",
        "code777:3",
        "code777:2",
        (
            Setting("cards", "yes|no", "yes", "Whether a kind may be one card, besides a colour or number"),
            _SYMMETRY,
        ),
        builder="catalogue.code777:build",
    ),
)


def list_games(name: str | None = None) -> tuple[Family, ...]:
    """Every family of games, or only the one with this name."""
    entries = REGISTRY if name is None else (find(name),)
    return tuple(Family(e.name, e.usage, e.summary, e.default, e.example, (*e.options, _LIES)) for e in entries)


def find(name: str) -> Entry:
    """By its name, an alias or an extension."""
    wanted = name.partition(":")[0].strip(" .").lower()
    for entry in REGISTRY:
        if wanted in (*entry.names, *entry.extensions):
            return entry
    raise unknown("game", name, [entry.name for entry in REGISTRY])


def option_names(name: str) -> list[str]:
    return [option.name for option in find(name).options]
