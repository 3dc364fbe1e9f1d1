"""A position on several boards. It keeps each board's candidates apart, and never lists their combinations."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from unriddle import clock, limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import ContradictionError, InputError, Place, Suspect, TooLargeError, cannot_finish
from unriddle.games.arrays import Array, History
from unriddle.games.history import Row, narrow, parse_played
from unriddle.games.rules import Rules
from unriddle.games.words.boards import HIDDEN, SEPARATOR, SOLVED, BoardsGame
from unriddle.games.words.widening import widen
from unriddle.kinds.boards.boards_heuristic import expected_guesses, good_guess
from unriddle.kinds.boards.boards_search import BoardsSearch, Candidates, Plan, check_options
from unriddle.kinds.boards.boards_solver import WORK_PER_NODE
from unriddle.kinds.cache import Cache
from unriddle.kinds.contradictions import describe_suspects, diagnose
from unriddle.kinds.details import Details
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.kinds.position import Position
from unriddle.kinds.words.policy import count_likely, turns_after
from unriddle.search.counting import counting_bounds
from unriddle.search.one_move import spread
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount, Score, replay
from unriddle.strategy.tree import Strategy

_FEW_PAIRS = 20_000
"""Up to this many pairs of a combination and a guess, the exact search gets the whole time limit."""
_TRIED, _TRIED_NODES = 1_000, 4_000
"""Otherwise, up to this many combinations, it gets that many nodes."""
_WEIGHED_BY_DEVIL = 64  # combinations
_LIKELY = 0.02
"""With a prior, an estimate may pass over the words that weigh less than this share of their board's heaviest."""
_MOST_NAMED = 1_000  # combinations of words, or of replies


class BoardsPosition(Position):
    game: BoardsGame

    def __init__(self, rules: Rules, history: History, numbers: Sequence[Array]) -> None:
        """`numbers` has each board's candidates. A solved board keeps its word."""
        super().__init__(rules, history)
        self._numbers, self._single = numbers, self.game.single
        shown = history[-1][1].split(SEPARATOR) if history else [""] * len(numbers)
        self._is_solved = [reply in (SOLVED, self._single.winning_reply) for reply in shown]
        self._is_hidden = [reply == HIDDEN for reply in shown]

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "BoardsPosition":
        assert rules.game.boards is not None
        return cls(rules, (), [np.arange(rules.game.boards.single.secret_count)] * rules.game.boards.count)

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        """Every board must be solved, so the bounds of one hold for each choice of words on the others."""
        game = rules.game
        assert game.boards is not None
        single, count = game.boards.single, game.secret_count
        total, worst = counting_bounds(single, rules.goal, single.secret_count)
        total, worst = total * count // single.secret_count, max(worst, min(game.boards.count, single.secret_count))
        return Info(game, rules.goal, count, game.guess_count, total, worst, True, None, None)

    # The candidates

    @property
    def count(self) -> int:
        return math.prod(map(len, self._numbers))

    @property
    def weight(self) -> int:
        return _weight(self._boards)

    @cached_property
    def _boards(self) -> list[Candidates]:
        return [Candidates.of(self._single, numbers) for numbers in self._numbers]

    @property
    def _unsolved(self) -> list[Candidates]:
        return [board for board, is_solved in zip(self._boards, self._is_solved, strict=True) if not is_solved]

    @property
    def _in_sight(self) -> list[Candidates]:
        """The unsolved boards that showed their tiles in the last row."""
        boards = zip(self._boards, self._is_solved, self._is_hidden, strict=True)
        return [board for board, is_solved, is_hidden in boards if not (is_solved or is_hidden)]

    def _words(self, board: Candidates) -> tuple[str, ...]:
        """The likeliest first."""
        order = np.argsort(-board.weights, kind="stable")
        return tuple(map(self._single.secrets.__getitem__, board.words[order].tolist()))

    def names(self) -> Iterator[str]:
        return map(SEPARATOR.join, itertools.product(*map(self._words, self._boards)))

    def census(self) -> tuple[tuple[str, ...], int]:
        return tuple(self.names()) if self.count <= _MOST_NAMED else (), self.count

    def details(self) -> Details:
        boards = zip(self._boards, self._is_solved, strict=True)
        words = tuple(() if is_solved else self._words(board) for board, is_solved in boards)
        return Details(boards=words, likely_by_board=self.likely_by_board)

    @property
    def likely_by_board(self) -> tuple[int, ...]:
        if self._single.weights is None:
            return ()
        boards = zip(self._boards, self._is_solved, strict=True)
        return tuple(0 if is_solved else count_likely(board.weights) for board, is_solved in boards)

    @property
    def likely(self) -> int | None:
        return math.prod(filter(None, self.likely_by_board)) if self.likely_by_board else None

    @property
    def basis(self) -> str | None:
        return self.game.traits.basis

    @property
    def turns_left(self) -> int | None:
        return turns_after(self.game, self.history)

    def _cells(self, guess: str) -> list[dict[str, Array]]:
        """For each board, its candidates by reply."""
        boards = zip(self._numbers, self._is_solved, strict=True)
        matrix = self._single.reply_matrix
        return [{SOLVED: numbers} if is_solved else matrix.cells(guess, numbers) for numbers, is_solved in boards]

    def _combined(self, guess: str, cells: Sequence[Mapping[str, Array]]) -> dict[str, "BoardsPosition"]:
        positions = {}
        for outcome in itertools.product(*(board.items() for board in cells)):
            reply, numbers = SEPARATOR.join(reply for reply, _ in outcome), [cell for _, cell in outcome]
            positions[reply] = BoardsPosition(self.rules, (*self.history, (guess, reply)), numbers)
        return positions

    def split(self, guess: str) -> Mapping[str, "BoardsPosition"]:
        cells = self._cells(guess)
        if math.prod(map(len, cells)) > limits.MAX_BOARD_COMBINATIONS:
            raise TooLargeError(f"The boards can answer {guess} in too many ways to list.")
        return self._combined(guess, cells)

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        """Empty where the replies are too many to name."""
        cells = self._cells(guess)
        positions = self._combined(guess, cells) if math.prod(map(len, cells)) <= _MOST_NAMED else {}
        return {reply: position.count for reply, position in positions.items()}

    def weight_kept(self, after: Position) -> Amount:
        return after.weight

    def expected_information(self, guess: str) -> float:
        weights = Candidates.of(self._single, np.arange(self._single.secret_count)).weights
        bits = 0.0
        for cells in self._cells(guess):
            shares = np.array([weights[cell].sum() for cell in cells.values()])
            bits += float(spread(shares / shares.sum()).sum())
        return bits

    # Play

    def after(self, rows: History) -> "BoardsPosition":
        history, position = (*self.history, *rows), self
        for guess, reply in rows:
            cells = position._typed_cells(guess, reply)
            if {} in cells:
                return self._widened(cells.index({}), history)
            [position] = position._combined(guess, cells).values()
        position.notices = self.notices
        return position

    def _typed_cells(self, guess: str, typed: str) -> list[dict[str, Array]]:
        """Each board's cell, if it has one. A solved board may also be typed as all green, or with its true tiles."""
        place, cells = Place(row=len(self.history) + 1), []
        if self.is_won:
            raise InputError(f"the game was already won in row {len(self.history)}.", place=place)
        for board, (numbers, reply) in enumerate(zip(self._numbers, typed.split(SEPARATOR), strict=True)):
            if self._is_solved[board]:
                word = self._single.secrets[numbers[0]]
                if reply not in (SOLVED, HIDDEN, self._single.winning_reply, self._single.unchecked_reply(guess, word)):
                    raise InputError(f"board {board + 1} was solved by {word}. Write {SOLVED} for it.", place=place)
                cells.append({SOLVED: numbers})
            elif reply == HIDDEN:
                cells.append({HIDDEN: numbers})
            elif reply == SOLVED:
                raise InputError(f"board {board + 1} is not solved yet. Give its tiles for {guess}.", place=place)
            else:
                left = narrow(self._single, [(guess, reply)], numbers)
                cells.append({reply: left} if len(left) else {})
        return cells

    def _widened(self, board: int, history: History) -> "BoardsPosition":
        """The position after all rows, with the further answers that this board needs."""
        rows = self._rows(board, history)
        if (wider := widen(self._single, rows)) is None:
            raise self._diagnose(history, board)
        replies = [reply.split(SEPARATOR) for _, reply in history]
        seen = (shown for shown in replies if shown[board] != HIDDEN)
        for shown, (_, reply) in zip(seen, wider.rows, strict=False):
            shown[board] = reply
        suspects = describe_suspects(diagnose(self._single, rows).suspects, rows) if wider.suggests_typo else []
        opening = self.whole(replace(self.rules, game=BoardsGame(wider.game, self.game.count)))
        opening.notices = *self.notices, "\n".join([f"Board {board + 1}: {wider.notice}", *suspects])
        guesses = (guess for guess, _ in history)
        return opening.after(tuple(zip(guesses, map(SEPARATOR.join, replies), strict=True)))

    def _rows(self, board: int, history: History) -> History:
        """As that board saw them, up to its win."""
        rows = []
        for guess, reply in history:
            if (shown := reply.split(SEPARATOR)[board]) not in (SOLVED, HIDDEN):
                rows.append((guess, shown))
            if shown in (SOLVED, self._single.winning_reply):
                break
        return tuple(rows)

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        """`at` is the board that has no candidate. A suspect's replies are for the whole row."""
        shown = [reply.split(SEPARATOR) for _, reply in history]
        rows: list[Row] = []
        for (guess, _), tiles in zip(history, shown, strict=True):
            rows.append((guess, None if tiles[at] == HIDDEN else tiles[at]))
            if tiles[at] == self._single.winning_reply:
                break

        def on_every_board(suspect: Suspect) -> Suspect:
            tiles = shown[suspect.row - 1]
            replies = (SEPARATOR.join([*tiles[:at], reply, *tiles[at + 1 :]]) for reply in suspect.replies)
            return replace(suspect, replies=tuple(replies))

        error = diagnose(self._single, rows).restated(f"On board {at + 1}, ")
        error.suspects = tuple(map(on_every_board, error.suspects))
        return error

    @property
    def is_won(self) -> bool:
        return all(self._is_solved)

    def draw_secret(self, chance: random.Random) -> str:
        """Each board gets another word, as in the real game, while the list has enough."""
        single, count = self._single.familiar, self.game.count
        words: list[str] = []
        while len(words) < count:
            [word] = chance.choices(single.secrets, single.weights)
            if word not in words or len(words) >= single.secret_count:
                words.append(word)
        return SEPARATOR.join(words)

    def draw_candidate(self, chance: random.Random) -> str:
        """Each board gets another word, where its candidates allow that."""
        words: list[int] = []
        for board in self._boards:
            weights = np.where(np.isin(board.words, words), 0, board.weights)
            words += chance.choices(board.words.tolist(), (weights if weights.any() else board.weights).tolist())
        return SEPARATOR.join(self._single.secrets[word] for word in words)

    # Evaluation

    def suited_to(self, options: Options, has_strategy: bool = False) -> "BoardsPosition":
        check_options(options)
        return self

    def search(self, options: Options, resources: Resources) -> BoardsSearch:
        assert not self.history, "a later position is evaluated by a plan, which needs no whole tree"
        return BoardsSearch(self.game, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        began, single, boards = clock.now(), self._single, self._unsolved
        if options.first is not None:
            options = replace(options, first=parse_played(self.game, options.first))
        recommended = single.reply_matrix.recommended
        guesses = np.arange(single.guess_count) if recommended is None else np.flatnonzero(recommended)
        if any(self._is_hidden):
            guess = options.first or good_guess(single, self._in_sight or boards, guesses)
            hint = self._estimate(guess, options)  # the next reply may be hidden too, so nothing can be promised
            return replace(hint, value=replace(hint.value, misses=None), seconds=clock.now() - began)
        likely = boards if single.weights is None else [self._likely(board) for board in boards]
        is_whole = all(len(part.words) == len(board.words) for part, board in zip(likely, boards, strict=True))
        budget, value = resources.budget, options.objective.value
        # A forced guess needs a plan only for its total, and part of the words would not give that.
        plan = self._plan(likely, guesses, options, budget) if is_whole or not options.first else None
        guess = options.first or (plan.guess if plan else good_guess(single, boards, guesses))
        if not is_whole:
            plan = self._plan_for_all(guess, guesses, options, budget)
        is_exact = plan is not None and recommended is None and (is_whole or options.first is not None)
        plan = plan or self._narrow_plan(guess, guesses, options, budget)
        if plan and not (plan.lost and options.max_guesses is not None):
            solved = self.weight // _weight(boards)
            own = value(solved * plan.total, plan.worst)
            lower = own if is_exact else value(solved * plan.floor, self.fewest_guesses)
            # A guess that was left out might lose less, or have a better worst case at a greater total.
            is_unbeaten = not plan.lost and (not options.objective.has_two_stages or plan.worst == self.fewest_guesses)
            optimal = is_exact or (lower == own and is_unbeaten)
            found = Value(solved * plan.total, plan.worst, lower, optimal, misses=solved * plan.lost)
            return Evaluation((plan.guess,), found, seconds=clock.now() - began)
        if is_exact:
            raise cannot_finish(options.max_guesses, options.first)
        return replace(self._estimate(guess, options), seconds=clock.now() - began)

    def _estimate(self, guess: str, options: Options) -> Evaluation:
        """Its total is no bound. A win is sure if the turns suffice to try every word that the guess may leave."""
        boards, won = self._unsolved, self._single.winning_reply
        total = round(Fraction(expected_guesses(self._single, boards, guess)) * self.weight)
        total = max(total, self.fewest_guesses * self.weight)
        cells = (self._single.reply_matrix.cells(guess, board.words) for board in boards)
        most = 1 + sum(max((len(cell) for reply, cell in split.items() if reply != won), default=0) for split in cells)
        misses = 0 if most <= (self.turns_left or 0) else None
        return Evaluation((guess,), Value(total, lower=self._lower_bound(options), misses=misses), is_estimate=True)

    def _plan_for_all(self, guess: str, guesses: Array, options: Options, budget: Budget) -> Plan | None:
        """With the unlikely words too. The guess gives way only to one that guarantees a win where it does not."""
        if self.count > _TRIED:
            return None
        plan = self._plan(self._unsolved, guesses, replace(options, first=guess), budget)
        if plan and plan.lost and options.first is None:
            free = self._plan(self._unsolved, guesses, options, budget)
            return free if free and not free.lost else plan
        return plan

    def _narrow_plan(self, guess: str, guesses: Array, options: Options, budget: Budget) -> Plan | None:
        """Some play after the guess that always wins in time. It tries one guess of each sort in a position."""
        if self.count > _TRIED or options.objective.minimises_worst:
            return None
        plan = self._plan(self._unsolved, guesses, replace(options, first=guess), budget, width=1)
        return plan if plan and not plan.lost else None

    def _likely(self, board: Candidates) -> Candidates:
        """The heaviest word, and those others that are likely and may be recommended."""
        kept, matrix = board.weights >= _LIKELY * board.weights.max(), self._single.reply_matrix
        if matrix.recommended is not None:
            kept &= matrix.recommended[matrix.own_guess[board.words]]
        kept[board.weights.argmax()] = True
        return Candidates(board.words[kept], board.weights[kept])

    def _plan(
        self,
        boards: Sequence[Candidates],
        guesses: Array,
        options: Options,
        budget: Budget,
        width: int | None = None,
    ) -> Plan | None:
        count = math.prod(len(board.words) for board in boards)
        is_small = count * len(guesses) <= _FEW_PAIRS
        is_unlimited = is_small or (not budget.is_limited and count <= limits.MAX_BOARD_COMBINATIONS)
        if is_unlimited or count <= _TRIED:
            with suppress(OutOfBudgetError):
                budget = budget if is_unlimited else budget.within(_TRIED_NODES * WORK_PER_NODE)
                return Plan(self._single, boards, guesses, options, budget, turns=self.turns_left, width=width)
        return None

    @property
    def fewest_guesses(self) -> int:
        """A number of boards that share no candidate. Each needs a guess of its own."""
        count, is_taken = 0, np.zeros(self._single.secret_count, bool)
        for board in sorted(self._unsolved, key=lambda board: len(board.words)):
            if not is_taken[board.words].any():
                count, is_taken[board.words] = count + 1, True
        return count

    def _lower_bound(self, options: Options) -> int:
        return options.objective.value(self.fewest_guesses * self.weight, self.fewest_guesses)

    def _replay(self, strategy: Strategy) -> Score:
        falling = (sorted(board.weights.tolist(), reverse=True) for board in self._boards)  # as in `names`
        weights = [*map(math.prod, itertools.product(*falling))]
        return replay(strategy, weights, [*self.names()], self.history)

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        return Evaluation((guess,), Value.of(score, self._lower_bound(options)), source="strategy")

    # For the devil

    @property
    def needs_time(self) -> bool:
        return self.count > _WEIGHED_BY_DEVIL or self.count * self._single.guess_count > _FEW_PAIRS

    @property
    def most_guesses(self) -> int:
        """Every word of every board can be tried."""
        return sum(len(board.words) for board in self._unsolved)

    def some_candidate(self) -> str:
        words: list[str] = []
        for board in map(self._words, self._boards):
            words.append(next((word for word in board if word not in words), board[0]))
        return SEPARATOR.join(words)

    @property
    def _shortage(self) -> int:
        """How many boards cannot have a word of their own. Boards that hid no tiles have equal or disjoint cells."""
        sharing = Counter((int(numbers[0]), len(numbers)) for numbers in self._numbers)
        return sum(max(boards - words, 0) for (_, words), boards in sharing.items())

    def devil_cells(self, guess: str) -> Mapping[str, "BoardsPosition"]:
        """Only those that leave each board a word of its own. Where they are too many to weigh up, just one."""
        cells = self._cells(guess)
        if self.count > _WEIGHED_BY_DEVIL:
            cells = self._largest(cells)
        positions = self._combined(guess, cells)
        least = min(position._shortage for position in positions.values())
        kept = (item for item in positions.items() if item[1]._shortage == least)
        return dict(sorted(kept, key=lambda item: -item[1].count))

    def _largest(self, cells: Sequence[Mapping[str, Array]]) -> list[dict[str, Array]]:
        """Each board keeps its largest cell in which the boards before it have left a word."""
        won, kept = self._single.winning_reply, []
        boards_in: Counter[int] = Counter()  # by a cell's first word
        for board in cells:
            ranks = {reply: (len(cell) > boards_in[cell[0]], len(cell), reply != won) for reply, cell in board.items()}
            reply = max(ranks, key=ranks.__getitem__)
            boards_in[board[reply][0]] += 1
            kept.append({reply: board[reply]})
        return kept


def _weight(boards: Sequence[Candidates]) -> int:
    return math.prod(int(board.weights.sum()) for board in boards)
