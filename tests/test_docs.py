"""The manual's links lead somewhere, and its examples run and print what it shows.

The examples of a page run in order, in one folder that starts with a copy of examples/. A comment on the line above a
block says how to treat it: `<!-- slow -->`, `<!-- not run: REASON -->` or `<!-- file: NAME -->`, which saves it.
In shown output `...` stands for any lines. A command that should fail ends in `# exit 1`.
"""

import io
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer
from paths import DOCS, EXAMPLES, ROOT, SHARED

import unriddle
from unriddle.cli import main
from unriddle.cli.app import build_app

PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROGRAMS = ("unriddle", "./run")
COMMAND = typer.main.get_command(build_app())


@dataclass(frozen=True)
class Block:
    mark: str
    language: str
    text: str


def read(page):
    return page.read_text(encoding="utf-8")


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return [Block(*found) for found in FENCE.findall(read(page))]


def prose(page):
    return FENCE.sub("", read(page))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))


def shell_lines(block):
    """Each line of a shell block, with the output shown below it."""
    text = block.text.replace("\\\n", "")
    if block.language == "console":
        return [tuple(step.split("\n", 1)) for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]
    return [(line, "") for line in text.splitlines()] if block.language == "sh" else []


def calls(line):
    """The arguments and the piped input of each call of unriddle in a line. Other programs are left out."""
    words = shlex.split(line, comments=True)
    arguments, piped = [], ""
    for word in [*words, ";"]:
        if word not in {"&&", "|", ";", ">", ">>"}:
            arguments.append(word)
            continue
        if arguments and arguments[0] in PROGRAMS:
            yield arguments[1:], piped
        piped = arguments[1].replace("\\n", "\n") if arguments[:1] == ["printf"] else ""
        arguments = []


def parse(arguments):
    """Raises unless the command exists and takes these arguments. Returns its words, such as `puzzle make`."""
    command, path = COMMAND, []
    while hasattr(command, "commands") and not arguments[0].startswith("-"):
        path.append(arguments[0])
        command, arguments = command.commands[arguments[0]], arguments[1:]
    if not {"--help", "--version"} & set(arguments):
        command.make_context("unriddle", list(arguments)).close()
    return tuple(path)


def commands(command=COMMAND, path=()):
    yield path, command
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, word))


def assert_shown(shown, printed):
    def lines(text):
        # Time varies, and so do the nodes with more than one thread.
        return [re.sub(r"^(Search +)\d.*", r"\1", line.rstrip()) for line in text.splitlines()]

    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines(shown))
    assert re.fullmatch(pattern, "\n".join(lines(printed)) + "\n"), f"Shown:\n{shown}\nPrinted:\n{printed}"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a line of shell in process and returns what it printed."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def run(line):
        printed = ""
        for arguments, piped in calls(line):
            if arguments[0] == "serve" and "--help" not in arguments:  # it never returns; test_routes.py starts it
                continue
            monkeypatch.setattr("sys.stdin", io.StringIO(piped))
            code = main(arguments)
            out, err = capsys.readouterr()
            assert code == (1 if line.endswith("# exit 1") else 0), f"{line}\n{err}"
            printed += out or err
        return printed

    return run


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    broken = []
    for path, anchor in links(page):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_index_lists_every_page():
    listed = {path for path, _ in links(DOCS / "README.md")}
    assert {page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")} - listed == {"README.md"}


def test_the_manual_is_short():
    assert sum(len(read(page).split()) for page in DOCS.glob("*.md")) <= 10_000
    assert sum(len(read(page).split()) for page in DOCS.rglob("*.md")) < 25_000


def test_the_source_names_only_pages_that_exist():
    sources = [path for pattern in ("*.py", "*.js") for path in (ROOT / "src").rglob(pattern)]
    named = {page for source in sources for page in re.findall(r"docs/[\w/-]+\.md", read(source))}
    assert named
    assert not [page for page in named if not (ROOT / page).exists()]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_manual_names_only_files_that_exist(page):
    files = [path.as_posix() for folder in ("src", "tests", "scripts") for path in (ROOT / folder).rglob("*.py")]
    named = set(re.findall(r"`([\w/]+\.py)`", prose(page))) - {"baseline.py"}
    assert not [path for path in named if not any(file.endswith(f"/{path}") for file in files)]


def test_the_manual_names_only_flags_that_exist():
    options = [option for _, command in commands() for option in command.params if not getattr(option, "hidden", False)]
    flags = [{flag for flag in option.opts + option.secondary_opts if flag.startswith("-")} for option in options]
    quoted = {flag for page in PAGES for flag in re.findall(r"`(--[a-z-]+)", prose(page))}
    assert not quoted - {"--help"}.union(*flags)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_command_parses(page):
    """Also those that are too long to run, and those in running text."""
    lines = [line for block in blocks(page) for line, _ in shell_lines(block)]
    inline = re.findall(r"`(unriddle [^`]*)`", prose(page))
    for line in lines + [line for line in inline if not re.search(r"\b[A-Z]{3,}\b", line)]:
        for arguments, _ in calls(line):
            parse(arguments)
    assert all(re.fullmatch(r"|slow|not run: .+|file: \S+", block.mark) for block in blocks(page))


def pages_with_examples():
    for page in PAGES:
        marks = {block.mark for block in blocks(page) if block.language in {"sh", "console", "python"}}
        if "" in marks:
            yield pytest.param(page, {""}, id=name(page))
        if "slow" in marks:
            yield pytest.param(page, {"", "slow"}, id=f"{name(page)}-slow", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "marks"), list(pages_with_examples()))
def test_examples_run(page, marks, run, capsys):
    for block in blocks(page):
        if block.mark.startswith("file: "):
            Path(block.mark.removeprefix("file: ")).write_text(block.text, encoding="utf-8")
        if block.mark not in marks:
            continue
        if block.language == "python":
            exec(compile(block.text, name(page), "exec"), {"__name__": "example"})
            printed = capsys.readouterr().out.splitlines()
            shown = re.findall(r"^print\(.*\)  # (.*)", block.text, re.MULTILINE)
            assert [line for line in printed if line in shown] == shown, printed
        for line, shown in shell_lines(block):
            printed = run(line)
            if shown:
                assert_shown(shown, printed)


def test_the_notations_show_one_strategy(tmp_path):
    texts = {block.mark.removeprefix("file: "): block.text for block in blocks(DOCS / "reference" / "formats.md")}
    for file in ("plain.json", "shared.json", "irving.txt", "huang.txt", "arai.txt", "paths.txt"):
        (tmp_path / file).write_text(texts[file], encoding="utf-8")
    assert unriddle.verify(tmp_path / "shared.json").worst == 3
    for file in ("plain.json", "irving.txt", "huang.txt", "arai.txt", "paths.txt"):
        assert unriddle.verify(tmp_path / file).distribution == {1: 1, 2: 2, 3: 1}


@pytest.mark.parametrize(
    ("author", "result"),
    [
        pytest.param("Huang", r"Total +26274", marks=pytest.mark.slow),
        ("Peczarski", "6 patterns, 47 equations"),
        pytest.param("Klimoš", r"Worst case +3", marks=pytest.mark.slow),
        ("Arai", "163/36"),
        ("mmstrat", r"Classes +57"),
    ],
)
def test_each_paper_is_reproduced(author, result, run):
    [command] = re.findall(
        rf"^\|[^|]*{author}.*`(unriddle [^`]*)`", read(DOCS / "reference" / "papers.md"), re.MULTILINE
    )
    if author == "Arai":
        appendix = SHARED / "strategies" / "knuth-arai.txt"
        if not appendix.exists():
            pytest.skip("Arai's strategy does not come with unriddle")
        shutil.copy(appendix, ".")
    assert re.search(result, run(command))


@pytest.mark.parametrize("path", [path for path, _ in commands()], ids=lambda path: " ".join(path) or "unriddle")
def test_help_has_an_example_that_parses(path, run):
    text = run(shlex.join(["unriddle", *path, "--help"]))
    lines = re.findall(r"^ {4}(\S.*)", re.search(r"Examples?:\n((?: {4}.*\n)+)", text)[1], re.MULTILINE)
    shown = [parse(arguments) for line in lines for arguments, _ in calls(line)]
    assert any(words[: len(path)] == path for words in shown)
