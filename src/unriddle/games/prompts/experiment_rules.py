"""The rules of a game in the language, for a prompt: the catalogue's in plain words, and any other by its formulas."""

from collections.abc import Callable

from unriddle.games.logic.description import Experiment
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.logic.twins import UpToTwins
from unriddle.games.logic.writer import write
from unriddle.games.spec import Spec
from unriddle.names import counted

_LANGUAGE = [
    "I hold a secret that makes each of the VARIABLES below true or false, so that every CONSTRAINT holds.",
    "The answer is the values of the TARGET variables, or of all if no TARGET is given.",
    "An EXPERIMENT has a name and a number of parameters. To play it, write the name without quotes, and then a "
    "symbol of the ALPHABET for each parameter, with blanks between.",
    "PARAMS_DISTINCT lists parameters that must differ. Those of PARAMS_SORTED must follow the alphabet's order, or "
    "be equal.",
    "The reply is the name of the one OUTCOME whose formula holds. If an OUTCOMEX settles the answer, it costs one "
    "more turn.",
    "A MAPPING has a variable for each symbol, in the alphabet's order. F$2 is the variable that the mapping F has "
    "for the second parameter. ! is not. AtLeast-2, AtMost-2 and Exactly-2 count the true formulas in their brackets.",
    "",
]
_CHARGE = "Unless the experiment that settles the answer is a right guess, one more turn is counted."


def catalogue_rules(game: LogicRules) -> list[str] | None:
    """None for a user's own game."""
    is_own = "text" in (game.provenance.contents or {})
    describe = None if is_own else _CATALOGUE.get(game.spec.partition(":")[0])
    return describe(game, Spec.parse(game.spec)) if describe else None


def experiment_rules(game: LogicRules) -> list[str]:
    if (lines := catalogue_rules(game)) is None:
        source = (game.provenance.contents or {}).get("text") or ""
        comments = [line for line in source.splitlines() if line.startswith("#")]
        lines = [*_LANGUAGE, *comments, write(game.description).rstrip()]
    if isinstance(game, UpToTwins):
        lines.append("Secrets that no experiment tells apart count as one answer.")
    return lines


def _coins(game: LogicRules, spec: Spec) -> list[str]:
    count, pans, balances = int(spec.argument or 0), spec.number("pans", 2), spec.number("balances", 1)
    fakes = spec.options.get("fakes", "1")
    most = spec.options.get("at-most", count if fakes == "any" else None)
    direction = spec.options.get("direction", "unknown")
    how = "all heavier or all lighter" if direction == "unknown" else "lighter" if direction == "light" else "heavier"
    is_asked = direction == "unknown" and spec.switch("name-direction", True)
    lines = [
        f"There are {counted(count, 'coin')}, numbered from 1. "
        f"The number of fakes is {f'exactly {fakes}' if most is None else f'from 0 to {most}'}.",
        f"Fakes weigh the same as each other, and are {how} than genuine coins.",
        f"The answer is which coins are fake{', and whether they are heavier or lighter' if is_asked else ''}.",
    ]
    if genuine := game.description.alphabet[count:]:
        lines.append(f"These further coins are genuine, and come last in the order of coins: {' '.join(genuine)}")
    lines.append(
        f"A balance has {pans} pans, which must hold equally many coins. Write weighN for N coins in each pan, and "
        f"then the coins pan by pan, as in: weigh1 {' '.join(game.description.alphabet[:pans])}"
    )
    lines.append("Use no coin twice. List each pan's coins in rising order, and order the pans by their first coins.")
    if pans == 2:
        lines.append("The first pan is the left. The reply is the pan that goes down, left or right, or else level.")
    else:
        lines.append("The reply is the number of the odd pan and its way, as in 3 down or 1 up, or else level.")
    if balances > 1:
        lines.append(
            f"You may load up to {balances} balances at once, the fullest first. Write weigh2+1 for 2 coins a pan on "
            "the first and 1 on the second, and then the coins balance by balance. Their replies are joined by /."
        )
    return lines


def _code(game: LogicRules) -> str:
    size, colours = counted(len(game.description.mappings), "position"), len(game.description.alphabet)
    return f"The secret is a code with {size}, each with a colour from 1 to {colours}. Colours may repeat."


def _example(experiment: Experiment) -> str:
    return " ".join([experiment.name, *"1" * experiment.arity])


def _string_matching(game: LogicRules, spec: Spec) -> list[str]:
    return [
        _code(game),
        f"Write guess and then a colour for each position, as in: {_example(game.description.experiments[0])}",
        "The reply is xA, where x is the number of positions in which the guess and the secret agree.",
        _CHARGE,
    ]


def _set_mastermind(game: LogicRules, spec: Spec) -> list[str]:
    [guess] = game.description.experiments
    each = counted(guess.arity // len(game.description.mappings), "colour")
    return [
        _code(game),
        f"Write guess and then a set of {each} for each position in turn, as in: {_example(guess)}",
        "List each set in rising order. Repeat a colour to make a set smaller.",
        "The reply is xA, where x is the number of positions whose secret colour is in their set.",
    ]


def _ask_mastermind(game: LogicRules, spec: Spec) -> list[str]:
    ask = spec.options.get("ask", "colour")
    lines = [
        _code(game),
        f"Write guess and then a colour for each position, as in: {_example(game.description.experiments[0])}",
        "The reply is xAyB. x is the number of positions in which the guess and the secret agree. y is the number of "
        "further colours of the guess that the secret has in other positions. Each is matched at most once.",
    ]
    if ask in ("colour", "both"):
        lines.append("Or ask for the colour in one position, counted from 1, as in: colour at 1")
    if ask in ("place", "both"):
        lines.append("Or ask for the positions of one colour, as in: where is 1")
        lines.append("That reply lists them, counted from 1, with blanks between, or is nowhere.")
    return [*lines, _CHARGE]


def _bags(game: LogicRules, spec: Spec) -> list[str]:
    return [
        f"There are {counted(len(game.description.alphabet), 'bag')} of coins, numbered from 1. Any of them may be "
        "fake, even none or all. The answer is which.",
        f"Weigh up to {counted(len(game.description.experiments), 'coin')}. Write weighN for N coins, and then the "
        "bag of each coin in rising order. A bag may give several coins, as in: weigh2 1 1",
        "The reply is the number of weighed coins that came from fake bags.",
    ]


def _group_testing(game: LogicRules, spec: Spec) -> list[str]:
    return [
        f"There are {len(game.description.alphabet)} items, numbered from 1. The number of bad items is exactly "
        f"{spec.number('bad', 1)}, and the answer is which.",
        f"Test a group of up to {counted(len(game.description.experiments), 'item')}. Write testN for N different "
        "items, and then the items in rising order, as in: test1 2",
        "The reply is bad if the group holds a bad item, and good otherwise.",
    ]


def _blackbox(game: LogicRules, spec: Spec) -> list[str]:
    side = int(spec.argument or 0)
    return [
        f"A grid of {side} by {side} squares hides {counted(spec.number('marbles', min(3, side)), 'marble')}, each on "
        "a square of its own. The answer is where. Columns are letters from a at the left, and rows are numbers "
        "from 1 at the top.",
        "An experiment sends a ray straight in from a port, which is just outside the grid. Write its name: "
        + ", ".join(experiment.name for experiment in game.description.experiments),
        "Before each step the ray looks ahead. A marble straight ahead stops it, with the reply hit. Otherwise one "
        "marble diagonally ahead turns it a quarter turn away from that marble, and two turn it back.",
        "The reply is reflected if it would turn before it has entered, or if it leaves by its own port. Otherwise "
        "the reply is the port by which it leaves.",
    ]


def _code777(game: LogicRules, spec: Spec) -> list[str]:
    return [
        f"The secret is a hand of {counted(len(game.description.mappings), 'card')}, in no order. "
        "A card is red, green or blue, and has the number one, two or three. Cards may be alike.",
        f"The kinds of card are: {' '.join(game.description.alphabet)}",
        "Write more and then two different kinds, as in: more red two",
        "The reply is yes if the hand has more cards of the first kind than of the second, and no otherwise.",
    ]


_CATALOGUE: dict[str, Callable[[LogicRules, Spec], list[str]]] = {
    "coins": _coins,
    "string-matching": _string_matching,
    "set-mastermind": _set_mastermind,
    "ask-mastermind": _ask_mastermind,
    "bags": _bags,
    "group-testing": _group_testing,
    "blackbox": _blackbox,
    "code777": _code777,
}
