"""The program plays both sides."""

from rich.text import Text

from unriddle.cli.play import board
from unriddle.cli.play.setup import Setup
from unriddle.cli.play.terminal import Terminal


def watch(setup: Setup, secret: str | None) -> None:
    """Without a secret the devil replies."""
    game, terminal = setup.game, Terminal()
    history: list[tuple[str, str]] = []
    with terminal.thinking():
        guess = setup.next_guess(history, insist=True)
    against = "the devil" if secret is None else "a random secret"
    terminal.say(f"{game.spec}. I play{' at random' * setup.at_random} against {against}.", "bold")
    candidates = setup.candidates(history)
    while guess is not None and len(history) != setup.max_guesses:
        with terminal.thinking():
            reply = setup.reply(history, guess, secret)
        history.append((guess, reply))
        candidates = setup.candidates(history)
        note = f"  ({len(candidates):,} left)"
        terminal.say(Text.assemble(board.row(game, len(history), guess, reply), (note, "dim")))
        with terminal.thinking():
            guess = setup.next_guess(history)
    if guess is None and setup.is_within_limit(history):
        verdict = f"Found in {board.length(game, history)}.", "bold green"
    else:
        verdict = f"Not found in {board.count(game, len(history))}.", "bold red"
    terminal.say(Text.assemble("\n", verdict, " The secret was ", board.secret(game, secret or candidates[0]), "."))
    if game.lies:
        terminal.say(board.lies(game, history, secret or candidates[0], "The maker"))
