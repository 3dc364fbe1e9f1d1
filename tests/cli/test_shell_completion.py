import os
import pty
import select
import shutil
import subprocess
import sys

import pytest

from unriddle.cli import main


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("s", "solve serve static"),
        ("puzzle ", "check make"),
        ("puzzle make co", "coins code777"),
        ("solve ab --obj", "--objective"),
        ("solve --goal ", "reveal determine"),
        ("solve --goal=r", "--goal=reveal"),
        ("solve --goal reveal --json m", "mastermind"),
        ("solve ab m", ""),
        ("solve ab -o m", ""),
        ("solve ab:4x9,re", "ab:4x9,reply="),
        ("solve words:hard=", "words:hard=yes words:hard=no"),
        ("solve words:answers=", ""),
        ("solve nothing:", ""),
        ("solve 'half a quote", ""),
        ("verify best.json --game n", "nerdle number"),
        ("games u", "ulam"),
        ("formula ", "mastermind ab"),
        ("advise ab --no-c", "--no-cache"),
    ],
)
def test_offers(line, offers, capsys):
    assert main(["completion", "zsh", "--line", f"unriddle {line}"]) == 0
    assert capsys.readouterr().out.split() == offers.split()


SHELLS = {
    "bash": (["--norc", "-i"], 'eval "$(unriddle completion bash)"'),
    "zsh": (["-f", "-i"], 'autoload -Uz compinit; compinit -u -D; eval "$(unriddle completion zsh)"'),
    "fish": (["--no-config", "-i"], "unriddle completion fish | source"),
}


def read_until(terminal, text):
    seen = b""
    while text not in seen:
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 4096)


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_real_shell(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "table.csv").touch()
    flags, setup = SHELLS[shell]
    prompt = "function fish_prompt; echo REA''DY; end" if shell == "fish" else "PS1=REA''DY"
    typed = "unriddle sol\tmaste\t\b:3x3,rep\tbl\t--goal=r\t--weights tab\t--output done.json\n"
    # This stand-in passes completion on, and writes down any other line.
    stand_in = tmp_path / "unriddle"
    real = f'exec "{sys.executable}" -m unriddle "$@"'
    stand_in.write_text(f'#!/bin/sh\n[ "$1" != completion ] || {real}\necho "$@" > line\necho RAN\n')
    stand_in.chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path), "TERM": "dumb"}
    ours, theirs = pty.openpty()
    command = [shell, *flags]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, preexec_fn=lambda: os.login_tty(theirs)) as process:
        try:
            os.write(ours, f"{setup}; {prompt}\n".encode())
            # Only a line editor that has started takes a backspace as it is, so wait for the new prompt.
            read_until(ours, b"READY")
            os.write(ours, typed.encode())
            read_until(ours, b"RAN")
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    expected = "solve mastermind:3x3,reply=black --goal=reveal --weights table.csv --output done.json\n"
    assert (tmp_path / "line").read_text() == expected
