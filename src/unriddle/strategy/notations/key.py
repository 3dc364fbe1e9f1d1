"""A numbered key in Markdown, as biologists print it."""

import re

from unriddle import limits
from unriddle.names import letter_label
from unriddle.strategy.notations.steps import Ending, Step, number_steps
from unriddle.strategy.notations.wording import Wording, plain, preparations, shown_reply
from unriddle.strategy.tree import Strategy

OPENING = "<!-- A key by unriddle -->"
# Users' text never starts a line, so only inline markup needs escaping. That includes links without brackets.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#@{}^]|:(?=//|[\w+-]+:)|(?<=www)\.", re.IGNORECASE)
_SQUARES = str.maketrans("GYB", "🟩🟨⬜")


def write(strategy: Strategy) -> str:
    wording = Wording(strategy)
    root, steps = number_steps(strategy, limits.MAX_KEY_BRANCHES)
    preamble = f"{wording.accuracy} {wording.instructions(steps)}"
    lines = [OPENING, f"# {_escaped(wording.title)}", "", _escaped(preamble)]
    if isinstance(root, Ending):
        lines += ["", f"It is {_target(root)}"]
    for step in steps:
        origin = f" ({step.parents[0].number})" if len(step.parents) == 1 else ""
        cost = f" *({cost})*" if (cost := wording.cost(step)) else ""
        first = f"*{_escaped(preparations(step.preparations))}* " if step.preparations else ""
        lines += ["", f"**{step.number}**{origin}. {first}{_escaped(step.guess)}{cost}", ""]
        for place, (target, replies) in enumerate(step.leads.items()):
            shown = " or ".join(_reply(wording, reply) for reply in replies)
            lines.append(f"- {step.number}{letter_label(place).lower()}. {shown} … {_target(target)}")
    return "\n".join(lines) + "\n"


def _reply(wording: Wording, reply: str) -> str:
    return f"{reply.translate(_SQUARES)} {reply}" if wording.reply_pieces(reply) else _escaped(shown_reply(reply))


def _target(target: Step | Ending) -> str:
    if isinstance(target, Step):
        return f"go to {target.number}"
    text = f"**{_escaped(target.answer)}**"
    if target.otherwise is not None:
        text += f", else **{_escaped(target.otherwise)}**"
    return f"{text}: {_escaped(target.notes)}" if target.notes else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))
