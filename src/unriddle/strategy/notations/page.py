"""One HTML page that needs no other file. It holds the key, which is what prints; its script asks from that key."""

import base64
import hashlib
from html import escape
from importlib.resources import files

from unriddle import limits
from unriddle.strategy.notations.steps import Ending, Step, number_steps
from unriddle.strategy.notations.wording import Piece, Wording, plain, preparations, shown_reply
from unriddle.strategy.tree import Strategy

OPENING = "<!doctype html>"
_PAGE = """{opening}
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<title>{title}</title>
<style>
{style}</style>
<body class="{kind}">
<h1>{title}</h1>{accuracy}
<main id="session" hidden>
<ol id="trail"></ol>
<div id="now" tabindex="-1" aria-live="polite"></div>
<p><button id="back">Back</button> <button id="restart">Start again</button> <button id="print">Print the key</button>
</main>
<details id="whole" open>
<summary>The whole key</summary>
<p>{instructions}</p>
<div id="key">
{key}
</div>
</details>
<script>{script}</script>
</html>
"""


def write(strategy: Strategy) -> str:
    wording = Wording(strategy)
    root, steps = number_steps(strategy, limits.MAX_KEY_BRANCHES)
    markup = _Markup(wording)
    key = "\n".join(map(markup.step, steps)) if isinstance(root, Step) else markup.target(root)
    script, style = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.js", "page.css"))
    return _PAGE.format(
        opening=OPENING,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        title=escape(wording.title),
        accuracy=wording.accuracy and f"\n<p>{escape(wording.accuracy)}</p>",
        style=style + markup.colours(),
        kind="codes" if wording.codes else "questions",
        instructions=escape(wording.instructions(steps)),
        key=key,
        script=script,
    )


class _Markup:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._classes: dict[tuple[str, str], str] = {}

    def colours(self) -> str:
        """The style of the pieces that were written so far."""
        return "".join(f".{name}{{background:{fill};color:{ink}}}\n" for (fill, ink), name in self._classes.items())

    def step(self, step: Step) -> str:
        origin = f" <small>({step.parents[0].number})</small>" if len(step.parents) == 1 else ""
        cost = f" <small>{cost}</small>" if (cost := self._wording.cost(step)) else ""
        first = f'<em class="first">{escape(plain(preparations(step.preparations)))}</em> ' if step.preparations else ""
        guess = f'<span class="guess">{first}{self._code(step.guess)}{cost}</span>'
        leads = [self._lead(replies, target) for target, replies in step.leads.items()]
        if step.win is not None:
            leads.append(self._lead([step.win], Ending(step.guess), ' class="win"'))
        heading = f'<h2><span class="number">{step.number}{origin}</span> {guess}</h2>'
        return f'<section id="s{step.number}">{heading}<ul>\n{"".join(leads)}</ul></section>'

    def _lead(self, replies: list[str], target: Step | Ending, attributes: str = "") -> str:
        shown = (self._pieces(self._wording.reply_pieces(reply)) or escape(shown_reply(reply)) for reply in replies)
        return f'<li{attributes}><span class="reply">{" or ".join(shown)}</span>{self.target(target)}</li>\n'

    def target(self, target: Step | Ending) -> str:
        if isinstance(target, Step):
            return f'<a href="#s{target.number}">{target.number}</a>'
        text = f"<b>{self._code(target.answer)}</b>"
        if target.otherwise is not None:
            text += f" else <b>{self._code(target.otherwise)}</b>"
        if target.notes:
            text += f' <span class="notes">{escape(plain(target.notes))}</span>'
        return f'<span class="ending">{text}</span>'

    def _code(self, text: str) -> str:
        return self._pieces(self._wording.code_pieces(text)) or escape(plain(text))

    def _pieces(self, pieces: list[Piece]) -> str:
        if not pieces:
            return ""
        items = []
        for piece in pieces:
            name = self._classes.setdefault((piece.fill, piece.ink), f"c{len(self._classes)}")
            items.append(f'<i class="{name}">{escape(piece.symbol)}</i>')
        return f'<span class="{"tiles" if pieces[0].is_tile else "pegs"}">{"".join(items)}</span>'
