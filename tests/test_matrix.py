"""Each command on each family of games: it works, or says why not. docs/reference/matrix.md says which."""

import functools
import io
import json
import re
import shutil

import openpyxl
import pytest
import typer
from matrices import DELTA
from paths import DOCS, EXAMPLES

import unriddle
from unriddle.cli import main
from unriddle.cli.app import build_app

COMMAND = typer.main.get_command(build_app())
WORDS = "words:answers=words.txt"
GAMES = {
    "pegs": "mastermind:2x3",
    "ab": "ab:2x4",
    "many colours": "mastermind:1x70",
    "words": WORDS,
    "hard words": f"{WORDS},hard=yes",
    "Fibble": "fibble:answers=words.txt,guesses=words.txt",
    "wordle": "wordle:answers=words.txt,guesses=words.txt",
    "language": "wordle:language=es,answers=palabras.txt,guesses=palabras.txt",
    "boards": f"{WORDS},boards=2",
    "nerdle": "nerdle:5",
    "commutative nerdle": "nerdle:5,commutative=yes",
    "primel": "primel:2",
    "fallout": "fallout:answers=words.txt",
    "number": "number:7",
    "table": "table.csv",
    "workbook": "table.xlsx",
    "records": "table.json",
    "NEXUS": "table.nex",
    "DELTA": "flies",
    "rich table": "rich.csv",
    "table with needs": "needs.csv",
    "noisy table": "rich.csv,errors=10%",
    "attributes": "dragons.csv,guess=rows",
    "function": "higher-lower.json",
    ".game": "lamps.game",
    "catalogue": "coins:4",
    "group testing": "group-testing:4",
    "lies": "mastermind:2x2,lies=1",
    "ulam": "ulam:8,lies=1",
}
# What is run for each row of the table. The first line decides the entry, and any others must then work.
LINES = {
    "info": ["info GAME --json"],
    "solve": ["solve GAME --json", "solve GAME --objective worst", "solve GAME --effort 1"],
    "solve --miss-cost": ["solve GAME --miss-cost 50 --json", "advise GAME ROW --miss-cost 50"],
    "solve --accuracy": ["solve GAME --accuracy 50% --json", "advise GAME --accuracy 50%"],
    "solve --objective average": ["solve GAME --objective average --json"],
    "solve --objective chance": [
        "solve GAME --objective chance --within 2 --json",
        "advise GAME --objective chance --within 2",
        "rank GAME --guess GUESS --objective chance --within 2",
    ],
    "solve --method entropy": ["solve GAME --method entropy --json"],
    "solve --method two-phase": ["solve GAME --method two-phase -k 2 --json"],
    "solve --method min-fixed": ["solve GAME --method min-fixed --json"],
    "solve --checkpoint": ["solve GAME --checkpoint saved --json"],
    "solve --certificate, check": ["solve GAME --certificate proof --json", "check proof --json"],
    "advise": ["advise GAME --json", "advise GAME ROW", "advise GAME --history rows.txt --effort 1"],
    "rank": ["rank GAME --top 2 --json", "rank GAME ROW"],
    "rank --guess": ["rank GAME --guess GUESS --json", "rank GAME --guess GUESS"],
    "grade": ["grade GAME ROW --json", "grade GAME ROW"],
    "grade --batch": [
        "grade GAME --batch games.jsonl --threads 1",
        "grade GAME --batch games.jsonl --summary --threads 1",
    ],
    "tasks": ["tasks GAME --count 2 --candidates 2-70"],
    "play": ["play GAME --seed 1", "play GAME --devil", "play GAME --as maker", "play GAME --as spectator --seed 1"],
    "verify": ["verify FILE --json", "verify FILE"],
    "convert --to json": ["convert FILE -o out.json --json", "verify out.json"],
    "convert --to paths": ["convert FILE -o out.txt --to paths", "verify out.txt --game GAME"],
    "convert --to dot": ["convert FILE -o out.dot --json"],
    "convert --to key": ["convert FILE -o out.md", "convert FILE -o out.html", "convert FILE -o out.svg"],
    "complete": ["complete FILE -o out.json --json"],
    "duel": ["duel FILE FILE --json"],
    "duel --best-reply": ["duel FILE --best-reply --time-limit 0.2"],
    "codemaker": ["codemaker FILE --json", "codemaker FILE"],
    "equilibrium": ["equilibrium GAME --time-limit 0.2 --json"],
    "static": ["static GAME --time-limit 0.2 --json"],
    "classes": ["classes GAME --json", "classes GAME ROW"],
    "classes --by constraint": ["classes GAME --by constraint --json"],
    "puzzle": ["puzzle make GAME --seed 1 --json", "puzzle check GAME ROW"],
}
WITHOUT_GAME = {"games", "formula", "serve", "bench", "completion", "compile"}


@functools.cache
def documented():
    """For each pair, whether the page says that it works. A row names the games that it refuses, or takes alone."""
    text, entries = (DOCS / "reference" / "matrix.md").read_text(), {}
    for commands, verdict, games in re.findall(r"^\| (`.*`) \| (All but|All|Only) ?(.*) \|$", text, re.MULTILINE):
        named = set(games.split(", ")) - {""}
        assert named <= GAMES.keys()
        for command in re.findall("`(.*?)`", commands):
            entries |= {(command, name): "yes" if (name in named) == (verdict == "Only") else "no" for name in GAMES}
    return entries


@pytest.fixture(scope="module", params=GAMES)
def family(request, tmp_path_factory):
    """Its name, a folder with its files, and what stands for each capital word of a line."""
    folder, spec = tmp_path_factory.mktemp("matrix"), GAMES[request.param]
    (folder / "words.txt").write_text("bumpy\ndumpy\njumpy\njibed\ncrane\nslate\n")
    (folder / "palabras.txt").write_text("cañón\ncajón\nseñal\nárbol\nfácil\njunto\n", encoding="utf-8")
    (folder / "table.csv").write_text("secret,red,round\napple,yes,yes\nchili,yes,no\nlime,no,yes\nleek,no,no\n")
    book = openpyxl.Workbook()
    for line in (folder / "table.csv").read_text().split():
        book.active.append(line.split(","))
    book.save(folder / "table.xlsx")
    header, *rows = (line.split(",") for line in (folder / "table.csv").read_text().split())
    (folder / "table.json").write_text(json.dumps([dict(zip(header, row, strict=True)) for row in rows]))
    matrix = "charstatelabels 1 red / no yes unripe; matrix apple 11 chili 10 lime 01 leek 00"
    (folder / "table.nex").write_text(f"#NEXUS\nbegin data; dimensions ntax=4 nchar=2; {matrix}; end;")
    (folder / "flies").mkdir()
    for name, text in DELTA.items():
        (folder / "flies" / name).write_text(text)
    (folder / "rich.csv").write_text("Crop,red,round\nCost,1,2.5\napple,?,yes\nchili,yes,no\nkale,no,no\nleek,no,no\n")
    needs = "Crop,Cut,red,seeds\nCost,4,1,2\nNeeds,,,Cut; red=yes\napple,,yes,few\nchili,,yes,many\nleek,,no,\n"
    (folder / "needs.csv").write_text(needs)
    shutil.copy(EXAMPLES / "lamps.game", folder)
    shutil.copy(EXAMPLES / "dragons.csv", folder)
    shutil.copy(EXAMPLES / "higher-lower.json", folder)
    is_fibble = request.param == "Fibble"  # it has no strategy, so one for the true game is offered in its name
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        solution = unriddle.solve(WORDS if is_fibble else spec)
        unriddle.save_strategy(solution.strategy, "strategy.json")
    game, guess = solution.game, solution.first
    row = "1-4=yes" if request.param == "ulam" else f"{guess}={game.reply(guess, game.secrets[-1])}"
    words = {"GAME": [spec], "ROW": ["bumpy=YGGGG" if is_fibble else row]}
    words["GUESS"] = ["1-4" if request.param == "ulam" else guess]
    (folder / "games.jsonl").write_text(json.dumps({"id": 1, "history": words["ROW"]}))
    (folder / "rows.txt").write_text(words["ROW"][0], encoding="utf-8")
    return request.param, folder, words | {"FILE": ["strategy.json", *["--game", spec] * is_fibble]}


@pytest.mark.parametrize("command", LINES)
def test_pair(command, family, capsys, monkeypatch):
    name, folder, words = family
    monkeypatch.chdir(folder)
    monkeypatch.setattr(typer.main, "get_command", lambda _: COMMAND)  # building it takes longer than most pairs

    def run(line):
        monkeypatch.setattr("sys.stdin", io.StringIO("hint\nhelp\n"))
        return main([part for word in line.split() for part in words.get(word, [word])]), *capsys.readouterr()

    if documented()[command, name] == "no":
        code, out, err = run(LINES[command][0])
        assert (code, out) == (2, "")
        assert re.fullmatch(r"(rich\.csv: [^\n]+\n)*Error: [^\n]+\n", err)
        assert "--help" not in err and "Cannot read" not in err  # the game is at fault, not the line
        return
    assert documented()[command, name] == "yes"
    for line in LINES[command]:
        if name == "noisy table" and line.endswith(("worst", "--devil")):  # its replies come by chance
            assert run(line)[0] == 2
            continue
        code, out, err = run(line)
        assert code == 0, (line, err)
        assert json.loads(out) if "--json" in line else out


def test_the_table_has_every_pair():
    assert set(documented()) == {(command, name) for command in LINES for name in GAMES}
    run = {line.split()[0] for lines in LINES.values() for line in lines}
    assert set(COMMAND.commands) - WITHOUT_GAME == run
