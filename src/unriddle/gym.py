"""A Gymnasium environment over any game, in text. Importing this module registers it as `Unriddle-v0`."""

import random
import string
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, Literal

import numpy as np

from unriddle.advice.grade import gradable
from unriddle.advice.regret import Judge
from unriddle.errors import InputError, unknown
from unriddle.games.game import Game, one_board
from unriddle.games.history import false_rows, read_rows
from unriddle.games.lies import without_lies
from unriddle.games.load import GameLike
from unriddle.games.prompts.messages import move_in
from unriddle.games.prompts.prompt import Prompt
from unriddle.games.rules import Rules, require_sure
from unriddle.kinds.position import Position
from unriddle.kinds.registry import among_familiar, start
from unriddle.play.match import Match, StagedMatch
from unriddle.search.options import check_number

try:
    import gymnasium
except ImportError as error:
    raise ImportError("The environment needs Gymnasium. Install unriddle with its extra: unriddle[gym].") from error

__all__ = ["GameEnv"]

_REWARDS = "win", "regret"
_OPTIONS = "secret", "history"
_MOST_REFUSALS = 20
"""In an episode, where they cost no turn."""
_MESSAGE_LENGTH = 512
_LONGEST_START = 100
"""Rows of a history for which the spaces have room."""


class _GameText(gymnasium.spaces.Text):
    """A text space whose observations can cross shared memory."""

    def fitted(self, text: str) -> str:
        """A message may quote anything that an agent wrote. Characters from outside the game become escapes."""
        shown = (letter if letter in self.character_set else ascii(letter)[1:-1] for letter in text[: self.max_length])
        return "".join(shown)[: self.max_length]


class _SharedTexts(Sequence[str]):
    """The observations of a vector environment, decoded when they are read. A copy is a tuple.

    Gymnasium reads shared memory once and expects a live view. For its own `Text` it gets a snapshot from before the
    first reset.
    """

    def __init__(self, space: _GameText, memory: Any, n: int = 1) -> None:
        self._space, self._rows = space, np.frombuffer(memory.get_obj(), np.int32).reshape(n, space.max_length)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return gymnasium.spaces.unflatten(self._space, self._rows[index])

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


gymnasium.vector.utils.read_from_shared_memory.register(_GameText, _SharedTexts)  # type: ignore[arg-type]


def _text_space(game: Game, prompt: Prompt) -> _GameText:
    """It holds the prompt with a history, every guess and every reply."""
    texts = [*_spellings(without_lies(game))]
    letters = set(string.printable).union(prompt.text(), *texts)
    row = max(_MESSAGE_LENGTH // 2, 2 * max(map(len, texts), default=0) + len(" -> \n"))
    length = len(prompt.text()) + _MESSAGE_LENGTH + min(prompt.turns, _LONGEST_START) * row
    return _GameText(length, min_length=0, charset=frozenset(letters))


def _spellings(game: Game) -> Iterator[str]:
    """Texts that have every character of the guesses and replies, and are as long. Short ASCII may be left out."""
    if codes := one_board(game).code_format:
        yield from (codes.separator.join([symbol] * codes.length) for symbol in codes.symbols)
        if codes.is_words:  # a word may bear accents that its symbols lack
            yield from game.guesses
    elif game.sat_reasoner is not None:  # its guesses may be too many to list, and are made of names in its source
        yield (game.provenance.contents or {}).get("text", "")
    elif game.traits.has_lists:
        for guess in game.guesses:
            yield from (guess, *game.replies_to(guess))


class GameEnv(gymnasium.Env[str, str]):
    """An action is a message with a guess, and the observation is its reply. A refused action tells nothing.

    It uses up a turn, except in a game with turns of its own, such as Wordle, which lets the player try again.
    The reward `win` is 1 for the move that wins. The reward `regret` is the move's skill, as in `grade`.
    """

    def __init__(
        self,
        game: GameLike = "mastermind",
        *,
        max_guesses: int | None = None,
        reward: Literal["win", "regret"] = "win",
        effort: float | None = None,
        time_limit: float | None = None,
        rules: str | None = None,
    ) -> None:
        """No reward depends on the clock, so a `time_limit` counts as the `effort` that so many seconds would do."""
        if reward not in _REWARDS:
            raise unknown("reward", str(reward), _REWARDS)
        check_number("The limit on guesses", max_guesses, 1)
        self._opening = start(Rules.of(gradable(game) if reward == "regret" else game))
        require_sure(self._opening.game, "The environment")
        self._own_turns = self._opening.game.traits.turns
        self._prompt = Prompt(self._opening.game, max_guesses, rules)
        self._turns, self._used, self._refused = self._prompt.turns, 0, 0
        self._judge = None
        if reward == "regret":
            self._judge = Judge(self._opening, time_limit if effort is None else effort)
            self._opening = self._judge.opening
        self._text = _text_space(self._opening.game, self._prompt)
        self.action_space, self.observation_space = deepcopy(self._text), self._text
        self.match: Match | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Observes the prompt. The option `history` gives the rows to start after, and `secret` names the secret.

        Without either, a seed gives the secret that it gives a `Match`.
        """
        super().reset(seed=seed)
        self.match, options = None, options or {}
        for name in options:
            if name not in _OPTIONS:
                raise unknown("option of reset", str(name), _OPTIONS)
        seed = int(self.np_random.integers(1 << 62)) if seed is None else seed
        position, secret = self._start(options.get("history")), options.get("secret")
        game, history = position.game, position.history
        if history and secret is None:
            secret = among_familiar(position).draw_candidate(random.Random(seed))
        elif secret is not None and len(false := false_rows(game, history, game.parse_secret(secret))) > game.lies:
            raise InputError(f"The secret {secret} does not fit row {sorted(false)[game.lies]}.")
        self.match = StagedMatch(position, seed=seed, secret=secret, max_guesses=self._turns)
        self._used, self._refused = len(history), 0
        return self._prompt.text(history), {"candidates": position.count}

    def _start(self, history: Any) -> Position:
        if history is None:
            return self._opening
        if not isinstance(history, Iterable):
            raise InputError(f"The history should be a list of rows, not {history!r:.40}.")
        position = self._opening.after(read_rows(self._opening.game, history))
        if position.notices:
            raise InputError(f"No secret of {self._opening.game.spec} fits that history.")
        if position.history and (position.is_over or len(position.history) >= self._turns):
            raise InputError(f"After that history {'the game is over' if position.is_over else 'no turn is left'}.")
        return position

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        if (match := self.match) is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        before, reward = match.position, 0.0
        info: dict[str, Any] = {}
        if match.is_over or self._is_spent:
            observation = "The game is over."
        else:
            try:
                played = [guess for guess, _ in match.history]
                observation = match.guess(move_in(match.game, action, played) if isinstance(action, str) else action)
                info["guess"] = match.history[-1][0]
            except InputError as error:
                observation = info["error"] = error.cause
            if "error" in info and self._own_turns is not None:
                self._refused += 1
            else:
                self._used += 1
            if self._judge is None:
                reward = float(match.position.is_over and self._used + match.surcharge <= self._turns)
            elif "error" in info:
                reward = -self._wasted_turn()
            else:
                regret = self._judge.regret(before, match.position)
                info["proved"] = regret.proved
                reward = -self._wasted_turn() if regret.skill is None else float(regret.skill)
        # Using up the game's own turns loses the game. Any other limit only cuts the episode short.
        is_lost = self._own_turns is not None and self._used >= max(self._turns, self._own_turns)
        terminated = match.position.is_over or is_lost
        truncated = not terminated and self._is_spent
        info["candidates"] = match.position.count
        if terminated or truncated:
            info["secret"] = match.secret
        return self._text.fitted(observation), reward, terminated, truncated, info

    @property
    def _is_spent(self) -> bool:
        return self._used >= self._turns or self._refused >= _MOST_REFUSALS

    def _wasted_turn(self) -> float:
        """The regret of a move that tells nothing. Where questions have costs, that of the dearest."""
        game = self._opening.game
        return float(max(game.cost_of([(guess, "")]) for guess in game.guesses)) if game.traits.has_costs else 1.0


gymnasium.register("Unriddle-v0", entry_point="unriddle.gym:GameEnv")
