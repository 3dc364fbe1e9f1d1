"""Shell completion. Each script hands the line back to this command, so it never needs renewing.

Typer's own completion cannot follow a game's spec, which bash cuts at every `:` and `=`.
"""

import re
import shlex
from contextlib import suppress
from typing import Annotated, Any, Literal

import typer

from unriddle.errors import InputError

# Where nothing is offered, each shell completes a file's name. No space follows an offer that ends in =.
_SCRIPTS = {
    "bash": r"""_unriddle() {
    local offer
    COMPREPLY=()
    while IFS= read -r offer; do
        COMPREPLY+=("$offer")
        [[ $offer != *= ]] || compopt -o nospace 2>/dev/null
    done < <(unriddle completion bash --line "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
    return 0
}
complete -o default -F _unriddle unriddle""",
    "zsh": r"""_unriddle() {
    local -a offers
    offers=(${(f)"$(unriddle completion zsh --line "${(j: :)words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
    if (( $#offers )); then
        compadd -Q -S '' -- ${(M)offers:#*=}
        compadd -Q -- ${offers:#*=}
        return 0
    fi
    compset -P '*='
    _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _unriddle unriddle""",
    "fish": r"""function __unriddle
    set -l line (commandline --current-process --cut-at-cursor)
    set -l offers (unriddle completion fish --line "$line" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        set -l parts (string match --regex '^(.*=|)(.*)' -- (commandline --current-token --cut-at-cursor))
        printf '%s\n' "$parts[2]"(__fish_complete_path "$parts[3]")
    end
end
complete --command unriddle --no-files --arguments '(__unriddle)'""",
}


def completion(
    context: typer.Context,
    shell: Annotated[Literal["bash", "zsh", "fish"], typer.Argument(metavar="bash|zsh|fish", help="Your shell.")],
    line: Annotated[str | None, typer.Option("--line", hidden=True)] = None,
) -> None:
    """Print the script that lets Tab complete commands, options and games.

    \b
    Example:
      unriddle completion fish | source     # in ~/.config/fish/config.fish
      eval "$(unriddle completion bash)"    # in ~/.bashrc
      eval "$(unriddle completion zsh)"     # in ~/.zshrc
    """
    if line is None:
        print(_SCRIPTS[shell])
        return
    try:
        *before, word = shlex.split(line + "$")  # the $ stands for an empty last word after a space
    except ValueError:
        return
    word = word[:-1]
    kept = re.sub(r"[^:=]*$", "", word) if shell == "bash" else ""
    for offer in _offers(context.find_root(), before[1:], word):
        if offer.startswith(word):
            print(offer.removeprefix(kept))


def _offers(context: Any, before: list[str], word: str) -> list[str]:
    command, position, awaited = context.command, 0, None
    for earlier in before:
        if awaited:
            awaited = None
        elif earlier.startswith("-"):
            option = _options(command, context).get(earlier)
            awaited = option if option and not option.is_flag else None
        elif earlier in getattr(command, "commands", ()):
            command = command.commands[earlier]
        else:
            position += 1
    if awaited:
        return _values(awaited, context, word)
    if word.startswith("-"):
        options, (name, equals, value) = _options(command, context), word.partition("=")
        if equals and name in options:
            return [f"{name}={offer}" for offer in _values(options[name], context, value)]
        return list(options)
    if hasattr(command, "commands"):
        return list(command.commands)
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    return _values(arguments[position], context, word) if position < len(arguments) else []


def _options(command: Any, context: Any) -> dict[str, Any]:
    shown = [each for each in command.get_params(context) if each.param_type_name == "option" and not each.hidden]
    return {name: option for option in shown for name in (*option.opts, *option.secondary_opts)}


def _values(parameter: Any, context: Any, word: str) -> list[str]:
    placeholder = parameter.metavar or ""
    if placeholder in ("GAME", "[GAME]", "[NAME]"):
        return _specs(word)
    return [item.value for item in parameter.shell_complete(context, word)] or _choices(placeholder)


def _choices(placeholder: str) -> list[str]:
    """yes and no from yes|no; nothing from N or FILE."""
    return [choice for choice in placeholder.split("|") if choice.islower()]


def _specs(word: str) -> list[str]:
    """A family's name; after its colon, the family's options and their values."""
    from unriddle.games.families import list_games

    if ":" not in word:
        return [family.name for family in list_games() if family.default]
    last = re.split("[:,]", word)[-1]
    start, (name, equals, _) = word.removesuffix(last), last.partition("=")
    with suppress(InputError):
        settings = {setting.name: setting.values for setting in list_games(word)[0].options}
        if equals:
            return [f"{start}{name}={choice}" for choice in _choices(settings.get(name, ""))]
        return [f"{start}{setting}=" for setting in settings]
    return []
