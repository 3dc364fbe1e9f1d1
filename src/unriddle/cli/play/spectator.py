"""The program plays both sides."""

from rich.text import Text

from unriddle.cli.play import screen
from unriddle.cli.play.setup import Setup
from unriddle.cli.play.terminal import Terminal
from unriddle.names import figure
from unriddle.play.match import StagedMatch


def watch(setup: Setup, match: StagedMatch) -> None:
    game, terminal = match.game, Terminal()
    with terminal.thinking():
        guess = setup.next_guess(match.position, insist=True)
    manner = " at random" if setup.at_random else ""
    terminal.say(
        f"{game.spec}. I play{manner} against {'the devil' if match.has_devil else 'a random secret'}.", "bold"
    )
    while guess is not None:
        with terminal.thinking():
            match.play_own(guess)
        left = (
            screen.chances(match.position, 1) if game.traits.has_risk else f"{figure(match.position.count, ',')} left"
        )
        note = f"  ({left})"
        terminal.say(Text.assemble(screen.row(game, len(match.history), *match.history[-1]), (note, "dim")))
        with terminal.thinking():
            guess = None if match.is_over else setup.next_guess(match.position)
    if game.traits.has_risk:
        match.name(str((match.position.stopped() if match.is_over else setup.ending(match.position)).answer))
        verdict = screen.named(match)
    elif match.won:
        verdict = f"Found in {screen.length(match.position)}.", "bold green"
    else:
        verdict = f"Not found in {screen.count(game, len(match.history))}.", "bold red"
    terminal.say(Text.assemble("\n", verdict, " The secret was ", screen.secret(game, match.secret), "."))
    if game.lies:
        terminal.say(screen.lies(game, match.history, match.secret, "The maker"))
