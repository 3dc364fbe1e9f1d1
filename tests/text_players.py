"""Players that know only the text of a prompt, and a dictionary. Nothing here imports the package."""

import ast
import functools
import itertools
import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

import wordfreq

LANGUAGES = {"English": "en", "Spanish": "es", "Portuguese": "pt", "French": "fr", "German": "de", "Italian": "it"}
LANGUAGES |= {"Dutch": "nl"}


def find(pattern, text):
    found = re.search(pattern, text, re.MULTILINE)
    return found and (found[1] if found.re.groups == 1 else found.groups())


@dataclass
class Player:
    """Keeps the secrets that fit, and plays the move that leaves the fewest at worst."""

    secrets: list
    moves: list | None
    """None where a move is a candidate."""
    reply: object
    lies: int = 0
    fits: object = str.__eq__
    """From the true reply and the one shown."""
    is_open: object = lambda move, rows: True
    rows: list = field(default_factory=list)

    def __post_init__(self):
        self.spare = dict.fromkeys(self.secrets, self.lies)

    def move(self):
        left = [*self.spare]
        played = [move for move, _ in self.rows if not self.lies]
        moves = self.moves or (left[:20] if len(left) > 60 else left)
        moves = [move for move in moves if move not in played and self.is_open(move, self.rows)]

        def worst(move):
            sizes = Counter()
            for secret in left[:300]:
                sizes[self.reply(move, secret)] += 4 ** self.spare[secret]
            return max(sizes.values()), move not in left[:1]

        return min(moves, key=worst)

    def hear(self, move, reply):
        self.rows.append((move, reply))
        spare = {s: lies - (not self.fits(self.reply(move, s), reply)) for s, lies in self.spare.items()}
        self.spare = {secret: lies for secret, lies in spare.items() if lies >= 0}
        assert self.spare, "the reply does not follow the rules of the prompt"


class Boards:
    def __init__(self, players):
        self.players, self.unsolved = players, players

    def move(self):
        def pairs_left(move):
            cells = Counter((id(each), each.reply(move, s)) for each in self.unsolved for s in [*each.spare][:100])
            return sum(size * size for size in cells.values())

        fewest = min(self.unsolved, key=lambda player: len(player.spare))
        return min([*fewest.spare][:20], key=pairs_left)

    def hear(self, move, reply):
        for player, part in zip(self.players, reply.split("/"), strict=True):
            assert (part == "-") == all(player is not other for other in self.unsolved)
            if part != "-":
                player.hear(move, part)
        self.unsolved = [player for player in self.unsolved if set(player.rows[-1][1]) != {"G"}]


def has_one_false_tile(true, shown):
    return true == shown if {"G"} in ({*true}, {*shown}) else sum(map(str.__ne__, true, shown)) == 1


def player_for(text):
    reader = next(reader for words, reader in READERS.items() if words in text)
    secrets, moves, reply, *more = reader(text)
    options = {"lies": int(find(r"I may lie in up to (\d+)", text) or 0), **(more[0] if more else {})}
    if "exactly one position is false" in text:
        options["fits"] = has_one_false_tile
    players = [Player(secrets, moves, reply, **options) for _ in range(int(find(r"There are (\d+) boards", text) or 1))]
    player = Boards(players) if len(players) > 1 else players[0]
    for row in re.findall("^(.*) -> (.*)$", text.partition("Played so far")[2], re.MULTILINE):
        player.hear(*row)
    return player


# Codes and words


def pegs(guess, secret):
    black = sum(a == b for a, b in zip(guess, secret, strict=True))
    return f"{black}A{(Counter(guess) & Counter(secret)).total() - black}B"


def slots(guess, secret):
    return "".join("G" if a == b else "Y" if a in secret else "B" for a, b in zip(guess, secret, strict=True))


def tiles(guess, secret):
    rest, marks = [b for a, b in zip(guess, secret, strict=True) if a != b], ""
    for a, b in zip(guess, secret, strict=True):
        marks += "G" if a == b else "Y" if a in rest else "B"
        if marks[-1] == "Y":
            rest.remove(a)
    return marks


def code_rule(text):
    is_alone = "judged alone" in text
    if "xAyB" in text:
        return (lambda *pair: "{0[G]}A{0[Y]}B".format(Counter(slots(*pair)))) if is_alone else pegs
    if "xA" in text:
        return lambda *pair: pegs(*pair).partition("A")[0] + "A"
    if "the reply win" in text:
        return lambda a, b: "win" if a == b else str((Counter(a) & Counter(b)).total())
    return slots if is_alone else tiles


def read_pegs(text):
    length, joint = int(find(r"code of (\d+)", text)), "." if "with a dot" in text else ""

    def codes(role):
        rule, symbols = find(rf"^{role} (.*)\. Its symbols are among: (.*)", text)
        rows = itertools.product(symbols.split(), repeat=length)
        rows = (row for row in rows if "may repeat" in rule or len(set(row)) == length)
        return [joint.join(row) for row in rows if row[0] != "0" or "start with 0" not in rule]

    rule, split = code_rule(text), (lambda code: code.split(".")) if joint else list
    secrets, guesses = codes("The secret"), codes("A guess")
    return secrets, None if secrets == guesses else guesses, lambda a, b: rule(split(a), split(b))


@functools.cache
def dictionary(language, length):
    """The commonest first."""
    return [word for word in wordfreq.top_n_list(language, 40_000) if len(word) == length and word.isalpha()]


def read_words(text):
    if listed := find("It is one of: (.*)", text):
        words = listed.split()
    else:
        language, length = find(r"secret (\w+) word of (\d+)", text)
        words = dictionary(LANGUAGES[language], int(length))
    kept = find("letters of their own: (.*)", text) or ""

    @functools.cache
    def plain(word):
        folds = "counts as the plain letter" in text
        return "".join(unicodedata.normalize("NFD", x)[0] if folds and x not in kept else x for x in word)

    pattern, rule = find(r"the pattern (\S+)", text) or ".*", code_rule(text)
    words = [word for word in words if re.fullmatch(pattern, plain(word))]
    return words, None, lambda guess, secret: rule(plain(guess), plain(secret))


def read_primes(text):
    digits = int(find(r"prime of (\d+)", text))
    numbers = range(max(10 ** (digits - 1), 2), 10**digits)
    return [str(n) for n in numbers if all(n % d for d in range(2, int(n**0.5) + 1))], None, code_rule(text)


def read_equations(text):
    length, found = int(find(r"equation of (\d+)", text)), []
    for size in range(3, length - 1):
        for left in map("".join, itertools.product("0123456789+-*/", repeat=size)):
            if re.fullmatch(r"[1-9]\d*([-+*/][1-9]\d*)+", left):
                value = eval(re.sub(r"\d+", r"F(\g<0>)", left), {"F": Fraction})
                found += [f"{left}={value}"] * (str(value).isdigit() and size + 1 + len(str(value)) == length)

    def terms(equation):
        parts = re.findall(r"([-+]?)([^-+]+)", equation.partition("=")[0])
        return sorted((sign == "-", sorted(re.findall(r"[*/]\d+", f"*{term}"))) for sign, term in parts)

    swaps = "reordered wins too" in text
    return found, None, lambda guess, secret: tiles(guess, guess if swaps and terms(guess) == terms(secret) else secret)


# Numbers, tables and listed replies


def read_numbers(text):
    numbers = range(1, int(find(r"from 1 to (\d+)", text)) + 1)
    if "too low" in text:
        return [*map(str, numbers)], [*map(str, numbers)], lambda a, b: "=<>"[(int(a) < int(b)) - (int(a) > int(b))]

    def reply(question, secret):
        low, high = map(int, question.split("-"))
        return "yes" if low <= secret <= high else "no"

    return [*numbers], [f"{low}-{high}" for low in numbers for high in numbers if low <= high], reply


def read_table(text):
    columns, questions, needs = [], {}, {}
    for at, (name, rest) in enumerate(re.findall(r'^\d+\. (".*?") (?=has|is)(.*)', text, re.MULTILINE)):
        values, *more = map(json.loads, re.findall(r'\[".*?"\]', rest))
        columns.append(values)
        if "is a measurement" in rest:
            own = {
                q: dict.fromkeys(values, "no") | dict.fromkeys(values[: n + 1], "yes") for n, q in enumerate(more[0])
            }
        else:
            own = {json.loads(name): {value: value for value in values}}
        questions |= {question: (at, replies) for question, replies in own.items()}
        needs |= dict.fromkeys(own, re.findall(r'only after "(.*?)" got one of (\[.*?\])', rest))
    secrets = []
    for row in map(json.loads, re.findall(r'^".*?"(?: \(.*?\))?: (\[.*\])$', text, re.MULTILINE)):
        cells = zip(row, columns, strict=True)
        secrets += itertools.product(*([cell] if isinstance(cell, str) else cell or every for cell, every in cells))

    def is_open(question, rows):
        return all(dict(rows).get(other) in json.loads(replies) for other, replies in needs[question])

    return secrets, [*questions], lambda q, row: questions[q][1][row[questions[q][0]]], {"is_open": is_open}


def read_attributes(text):
    legends, win = re.findall(r'^\d+\. ".*": (.*)', text, re.MULTILINE), find(r"gets the reply (\w+)", text)
    rows = {name: json.loads(row) for name, row in re.findall(r'^"(.*?)"(?: \(.*?\))?: (.*)', text, re.MULTILINE)}

    def mark(legend, ours, theirs):
        if ours != theirs and "higher" in legend:
            return "U" if float(theirs[0]) > float(ours[0]) else "D"
        return "G" if ours == theirs else "Y" if {*ours} & {*theirs} else "B"

    return [*rows], None, lambda a, b: win if a == b else "".join(map(mark, legends, rows[a], rows[b]))


def read_listed(text):
    secrets = json.loads(find("these secrets: (.*)", text))
    replies = json.loads("{" + ",".join(re.findall(r'^".*": \[.*', text, re.MULTILINE)) + "}")
    return secrets, [*replies], lambda guess, secret: replies[guess][secrets.index(secret)]


# Games in the language


def read_formulas(text):
    def listed(keyword, part=text):
        return [re.findall(r"[^\s,']+", line) for line in re.findall(rf"^ *{keyword} (.*)", part, re.MULTILINE)]

    @functools.cache
    def compiled(formula):
        formula = re.sub(r"(\w+)-(\d+)\(", r"\1(\2, ", formula).replace("!", "not ")
        return compile(ast.parse(re.sub(r"(\w+)\$(\d+)", r"at('\1', \2)", formula), mode="eval"), "", "eval")

    def holds(formula, values, symbols=()):
        names = dict(zip(variables, values, strict=True))
        names |= {"And": lambda *x: all(x), "Or": lambda *x: any(x), "Exactly": lambda n, *x: sum(x) == n}
        names |= {"AtLeast": lambda n, *x: sum(x) >= n, "AtMost": lambda n, *x: sum(x) <= n}
        names["at"] = lambda mapping, place: names[mappings[mapping][alphabet.index(symbols[place - 1])]]
        return eval(compiled(formula), names)

    [variables], [alphabet], moves = listed("VARIABLES"), listed("ALPHABET"), {}
    mappings = {name: rest for name, *rest in listed("MAPPING")}
    for part in text.split("\nEXPERIMENT ")[1:]:
        name, arity = find(r"'(.*)' (\d+)", part)
        for symbols in itertools.product(alphabet, repeat=int(arity)):
            groups = [
                [[symbols[int(n) - 1] for n in g] for g in listed(f"PARAMS_{k}", part)] for k in ("DISTINCT", "SORTED")
            ]
            if all(len({*g}) == len(g) for g in groups[0]) and all(
                g == sorted(g, key=alphabet.index) for g in groups[1]
            ):
                moves[" ".join([name, *symbols])] = symbols, re.findall(r"OUTCOMEX? '(.*?)' (.*)", part)
    constraints = re.findall("^CONSTRAINT (.*)", text, re.MULTILINE)
    secrets = [
        s for s in itertools.product((False, True), repeat=len(variables)) if all(holds(c, s) for c in constraints)
    ]
    return secrets, [*moves], lambda move, s: next(name for name, f in moves[move][1] if holds(f, s, moves[move][0]))


def numbered(pattern, text):
    return [str(number + 1) for number in range(int(find(pattern, text)))]


def read_coins(text):
    coins, pans = numbered(r"There are (\d+) coins", text), int(find(r"has (\d+) pans", text))
    ends = [*map(int, re.findall(r"\d+", find("number of fakes is (.*)", text)))]
    ways = {"all heavier or all lighter": (1, -1), "heavier": (1,), "lighter": (-1,)}[find("and are (.*) than", text)]
    fakes = (chosen for count in range(ends[0], ends[-1] + 1) for chosen in itertools.combinations(coins, count))
    every, moves = [*coins, *(find("order of coins: (.*)", text) or "").split()], []
    for each in range(1, len(every) // pans + 1):
        for load in itertools.combinations(itertools.combinations(every, each), pans):
            if len({*itertools.chain(*load)}) == each * pans:
                moves.append(" ".join([f"weigh{each}", *itertools.chain(*load)]))

    def reply(move, secret):
        load, (fake, way) = move.split()[1:], secret
        each = len(load) // pans
        extra = [way * len({*load[at : at + each]} & {*fake}) for at in range(0, len(load), each)]
        if len({*extra}) == 1:
            return "level"
        if pans == 2:
            return "left" if extra[0] > extra[1] else "right"
        return f"{extra.index(way) + 1} {'down' if way > 0 else 'up'}"

    return [*itertools.product(fakes, ways)], moves, reply


def read_relatives(text):
    length, colours = int(find(r"code with (\d+)", text)), numbered(r"colour from 1 to (\d+)", text)
    each = int(find(r"a set of (\d+)", text) or 1)
    sets = itertools.product(itertools.combinations_with_replacement(colours, each), repeat=length)
    moves = [" ".join(["guess", *itertools.chain(*chosen)]) for chosen in sets]
    moves = [f"where is {colour}" for colour in colours if "where is" in text] + moves
    moves = [f"colour at {at + 1}" for at in range(length) if "colour at" in text] + moves

    def reply(move, secret):
        kind, *rest = move.split()
        if kind == "colour":
            return secret[int(rest[1]) - 1]
        if kind == "where":
            return " ".join(str(at) for at, colour in enumerate(secret, 1) if colour == rest[1]) or "nowhere"
        if "xAyB" in text:
            return pegs(rest, secret)
        return f"{sum(colour in rest[at * each : (at + 1) * each] for at, colour in enumerate(secret))}A"

    return [*itertools.product(colours, repeat=length)], moves, reply


def read_bags(text):
    bags, sizes = numbered(r"(\d+) bags", text), map(int, numbered(r"Weigh up to (\d+)", text))
    moves = [
        " ".join([f"weigh{n}", *coins]) for n in sizes for coins in itertools.combinations_with_replacement(bags, n)
    ]
    secrets = [fake for count in range(len(bags) + 1) for fake in itertools.combinations(bags, count)]
    return secrets, moves, lambda move, fake: str(sum(bag in fake for bag in move.split()))


def read_groups(text):
    items, sizes = numbered(r"(\d+) items, n", text), map(int, numbered(r"group of up to (\d+)", text))
    moves = [" ".join([f"test{n}", *group]) for n in sizes for group in itertools.combinations(items, n)]
    secrets = [*itertools.combinations(items, int(find(r"exactly (\d+)", text)))]
    return secrets, moves, lambda move, bad: "bad" if {*bad} & {*move.split()} else "good"


def read_box(text):
    side, marbles = map(int, find(r"grid of (\d+) .* hides (\d+)", text))
    ports = {}
    for name in find("Write its name: (.*)", text).split(", "):
        edge, place = name.split()
        at = int(place) - 1 if place.isdigit() else ord(place) - ord("a")
        spots = {"top": (at - 1j, 1j), "bottom": (at + side * 1j, -1j), "left": (at * 1j - 1, 1)}
        ports[name] = spots.get(edge, (side + at * 1j, -1))
    names = {spot: name for name, (spot, _) in ports.items()}

    def reply(port, secret):
        at, way = ports[port]
        while at + way not in secret:
            turns = [-turn for turn in (1j, -1j) if at + way + way * turn in secret]
            if turns and at in names:
                return "reflected"
            if turns:
                way *= turns[0] if len(turns) == 1 else -1
            elif (at := at + way) in names:
                return "reflected" if names[at] == port else names[at]
        return "hit"

    squares = [complex(x, y) for x in range(side) for y in range(side)]
    return [*itertools.combinations(squares, marbles)], [*ports], reply


def read_cards(text):
    cards = [f"{colour}_{number}" for colour in ("red", "green", "blue") for number in ("one", "two", "three")]
    moves = [f"more {a} {b}" for a, b in itertools.permutations(find("kinds of card are: (.*)", text).split(), 2)]

    def reply(move, hand):
        first, second = (sum(kind in card for card in hand) for kind in move.split()[1:])
        return "yes" if first > second else "no"

    return [*itertools.combinations_with_replacement(cards, int(find(r"hand of (\d+)", text)))], moves, reply


READERS = {
    "secret code of": read_pegs,
    " word of ": read_words,
    "secret prime": read_primes,
    "true equation": read_equations,
    "secret whole number": read_numbers,
    "name of any row": read_attributes,
    "one row of the table": read_table,
    "one of these secrets": read_listed,
    "VARIABLES": read_formulas,
    "A balance": read_coins,
    "secret is a code with": read_relatives,
    "bags of coins": read_bags,
    "bad items": read_groups,
    "marble": read_box,
    "hand of": read_cards,
}
