"""Pictures for `--plot`. matplotlib is an extra, and is imported only to draw."""

import importlib.util
import io
import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unriddle import files
from unriddle.errors import InputError
from unriddle.names import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from unriddle import Duel, Game, Robustness, Score
    from unriddle.games.rules import Rules

_BLUE, _ORANGE, _GREY = "#2b6ca3", "#e08a2e", "#aab2ba"
_MAX_ROWS = 20
_MAX_LABELLED = 16
_STYLE: Any = {
    "text.parse_math": False,  # a $ in a user's name stays a $
    "svg.fonttype": "none",
    "svg.hashsalt": "unriddle",  # the same result gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.w_pad": 0.15,
    "figure.constrained_layout.h_pad": 0.08,
    "legend.frameon": False,
    "savefig.dpi": 150,
}


def check_plot(path: str | None, game: "Game | None" = None, output: str | None = None) -> None:
    """Raise now what drawing would raise after a long search. `output` is where a strategy will be written."""
    if path is None:
        return
    if _format(path) not in ("svg", "png"):
        raise InputError(f"--plot writes SVG or PNG, so the name must end in .svg or .png, and {path!r} does not.")
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib. Install the extra plot: pip install 'unriddle[plot]'.")
    if game is not None and game.lies and not game.traits.has_lists:
        raise InputError(f"A strategy for {game.spec} follows no single secret, so there is no distribution to plot.")
    if output is not None and os.path.realpath(path) == os.path.realpath(output):
        raise InputError(f"-o and --plot both name {path}. The picture would replace the strategy.")
    files.check_writable(path)


def plot_key(
    path: str,
    rules: "Rules",
    score: "Score",
    max_guesses: int | None = None,
    time_limit: float | None = None,
    effort: float | None = None,
) -> None:
    """With errors or chances, cost against accuracy. The other keys on that curve take a search within the limits."""
    if score.accuracy is None:
        plot_score(path, rules.game, score)
        return
    from unriddle.kinds.registry import start
    from unriddle.search.options import Options, Resources

    points = start(rules).trade_offs(Options(max_guesses=max_guesses), Resources(time_limit=time_limit, effort=effort))
    cost, accuracy = float(score.expected_cost), float(score.accuracy)
    with _figure(path, rules.game.spec, 6.4, 4.4) as figure:
        axes = figure.subplots()
        costs, accuracies = zip(*points, strict=True)
        axes.plot(costs, accuracies, ".-", color=_BLUE, label="The best keys found for other miss costs")
        label = f"This key: {percent(accuracy)} at {cost:.4g}"
        axes.plot([cost], [accuracy], "o", color=_ORANGE, markersize=9, label=label)
        axes.set(xlabel="Expected cost" if rules.game.traits.has_costs else "Questions on average", ylabel="Accuracy")
        axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:.4g}%")
        axes.grid(color=_GREY, alpha=0.3)
        axes.legend(loc="lower right")


def plot_score(path: str, game: "Game", score: "Score") -> None:
    with _figure(path, game.spec, 6.4, 4) as figure:
        _draw_score(figure.subplots(), game, score)


def plot_classes(path: str, result: "Robustness") -> None:
    """The distribution, and beside it the range and the mean of each class. Without symmetry those add nothing."""
    if len(result.classes) == result.score.secrets:
        plot_score(path, result.game, result.score)
        return
    shown = sorted(result.classes, key=lambda each: (-each.mean, -each.least))[:_MAX_ROWS]
    with _figure(path, result.game.spec, 11, max(4.2, 1.6 + 0.3 * len(shown))) as figure:
        left, right = figure.subplots(1, 2)
        _draw_score(left, result.game, result.score)
        rows, means = range(len(shown)), [float(each.mean) for each in shown]
        least, greatest = [each.least for each in shown], [each.greatest for each in shown]
        right.hlines(rows, least, greatest, color=_GREY, linewidth=3, label="least to greatest")
        right.plot(means, rows, "o", color=_ORANGE, markersize=8, label="mean")
        right.set_yticks(rows, [f"{_label(each.example, 24)} ({each.size:,})" for each in shown])
        right.set(ylim=(len(shown) - 0.5, -0.5), xlim=(min(least) - 0.5, max(greatest) + 0.5))
        right.set(xlabel=_guess_axis(result.game), ylabel="Secret like (how many)")
        margin = right.secondary_yaxis("right")
        margin.set_yticks(rows, [f"{mean:.3f}" for mean in means])
        margin.tick_params(length=0)
        margin.spines["right"].set_visible(False)
        right.locator_params(axis="x", integer=True, min_n_ticks=1)
        part = f", best {len(shown)} of {len(result.classes):,} classes" if len(shown) < len(result.classes) else ""
        right.set_title(f"Over all symmetric variants{part}")
        figure.legend(loc="outside lower right", ncols=2)


def plot_duel(path: str, result: "Duel", names: tuple[str, str]) -> None:
    """Both distributions, above one bar of the chances."""
    games = [strategy.game for strategy in result.strategies]
    # Shares, since the two may play games of different sizes.
    shares = [{n: 100 * count / score.secrets for n, count in score.distribution.items()} for score in result.scores]
    with _figure(path, " against ".join(dict.fromkeys(game.spec for game in games)), 8, 5.8) as figure:
        top, bottom = figure.subplots(2, height_ratios=(8, 1))
        _draw_bars(top, games[0], shares, "{:.2f}")
        top.set_ylabel("Secrets, %")
        players = [
            f"{role}: {_label(Path(name).name, 40)}, average {float(score.average or 0):.4f}"
            for role, name, score in zip(("Player", "Opponent"), names, result.scores, strict=True)
        ]
        top.legend(top.containers, players, loc="lower left", bbox_to_anchor=(0, 1))
        start, outcomes = 0.0, ("Player wins", "Draw", "Opponent wins")
        for name, chance, colour in zip(
            outcomes, map(float, (result.win, result.draw, result.loss)), (_BLUE, _GREY, _ORANGE), strict=True
        ):
            bottom.barh(0, chance, left=start, color=colour, label=f"{name} {chance:.2%}")
            start += chance
        bottom.set_xlim(0, 1)
        bottom.set_axis_off()
        figure.legend(*bottom.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _draw_score(axes: "Axes", game: "Game", score: "Score") -> None:
    _draw_bars(axes, game, [score.distribution], "{:,.0f}")
    average = "" if score.average is None else f"average {float(score.average):.4f}, "
    weighted = "weighted " if score.weighted else ""
    noun = "secret" if score.secrets == 1 else "secrets"
    axes.set_title(f"{score.secrets:,} {noun}, {weighted}{average}worst case {score.worst}")


def _draw_bars(axes: "Axes", game: "Game", distributions: Sequence[Mapping[int, float]], style: str) -> None:
    """One or two distributions, side by side. `style` formats the number above a bar."""
    least, most = min(map(min, distributions)), max(map(max, distributions))
    width = 0.8 / len(distributions)
    for place, (distribution, colour) in enumerate(zip(distributions, (_BLUE, _ORANGE), strict=False)):
        middles = [guesses - 0.4 + width * (place + 0.5) for guesses in distribution]
        bars = axes.bar(middles, list(distribution.values()), width, color=colour)
        if (most - least + 1) * len(distributions) <= _MAX_LABELLED:
            axes.bar_label(bars, fmt=style, padding=2, fontsize="small")
    margin = max(0.7, (4 - most + least) / 2)  # a lone bar should not fill the picture
    axes.set(xlabel=_guess_axis(game), ylabel="Secrets", xlim=(least - margin, most + margin))
    axes.margins(y=0.1)
    axes.locator_params(integer=True, min_n_ticks=1)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    if most - least < _MAX_LABELLED:
        axes.set_xticks(range(least, most + 1))


def _guess_axis(game: "Game") -> str:
    return game.traits.guess_words[1].capitalize() + (", with the worst lies" if game.lies else "")


def _label(text: str, most: int) -> str:
    """Without control characters, which XML forbids."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most - 1] + "\u2026"


def _format(path: str) -> str:
    return Path(path).suffix[1:].lower()


@contextmanager
def _figure(path: str, title: str, width: float, height: float) -> Iterator["Figure"]:
    """A figure that is saved once it is drawn. It needs no display, and ignores the user's matplotlibrc."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an SVG's viewer brings its own fonts
        figure = Figure((width, height), layout="constrained")
        figure.suptitle(textwrap.fill(_label(title, 120), int(width * 8)), fontweight="bold")
        yield figure
        picture = io.BytesIO()
        figure.savefig(picture, format=_format(path), metadata={"Date": None})
    with files.writing(path) as file:
        file.write(picture.getvalue())
