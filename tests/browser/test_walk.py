"""A seeded random walk over the explorer. After each step, the page shows what the library gives for the same state.

The state is read from the address. What the address may hold is checked against the walker's own notes.
"""

import random
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from pages import button, rows, see, tab, upload
from playwright.sync_api import expect

import unriddle

TABLES = [
    "Pet,Barks,Swims,Flies,Fur\ndog,yes,yes,no,yes\ncat,no,no,no,yes\nfish,no,yes,no,no\nowl,no,no,yes,no\n"
    "seal,yes,yes,no,no\n",
    "Pet,Fur,Barks,Swims,Flies\nfox,yes,yes,no,no\notter,yes,no,yes,no\nduck,no,no,yes,yes\nbat,yes,no,no,yes\n"
    "frog,no,no,yes,no\nsnail,no,no,no,no\n",
]
TERMINALS = ["bumpy dumpy jumpy jibed crane", "crane crate grate irate plate slate bumpy"]
TABS = {"assistant": "Assistant", "play": "Play", "solve": "Solve", "tree": "Tree", "editor": "Editor"}
CHIPS = ["Mastermind", "Fallout terminal"]
UPLOAD = re.compile(r"\w+-[0-9a-f]{8}\.(?:csv|txt)")
DRAFT = re.compile(r"my-[0-9a-f]{8}\.game")
SHORT_SEED = 0
SETTLED = "main > :first-child:not([data-old]) h1"


def lamps(count):
    names = ", ".join(f"d{lamp}" for lamp in range(count))
    tests = "".join(
        f"EXPERIMENT 't{lamp}' 0\n OUTCOME 'on' !d{lamp}\n OUTCOME 'off' d{lamp}\n" for lamp in range(count)
    )
    return f"VARIABLES {names}\nCONSTRAINT Exactly-1({names})\n{tests}"


class State:
    def __init__(self, url):
        self.view, _, query = url.partition("#/")[2].partition("?")
        self.values = parse_qs(query)
        self.spec = self.get("game")
        self.name = re.match(r"[a-z]*", self.spec)[0]
        self.rows = [*zip(self.values.get("g", []), self.values.get("r", []), strict=True)]
        self.upload = next(iter(UPLOAD.findall(self.spec)), None)

    def get(self, key):
        return self.values.get(key, [""])[0]

    def apart_from_the_editors_text(self):
        return self.view, self.values | {"game": DRAFT.sub("", self.spec), "grade": None}


class Walk:
    """Uploads are written to the working folder under the names that the page gave them, for the library to read."""

    def __init__(self, page, seed):
        self.page, self.chance = page, random.Random(seed)
        self.log = []
        self.text = None  # the editor's
        self.table = None  # its latest spec
        self.left = {}  # each view's last state of each game
        self.undos = defaultdict(list)  # by game, the states that Undo is known to lead to
        self.texts_of_jobs = {}

    @property
    def state(self):
        return State(self.page.evaluate("location.href"))

    def settle(self):
        self.page.locator(SETTLED).wait_for()
        expect(self.page.locator("main .waiting")).to_have_count(0)

    def redrawing(self, action):
        self.page.locator("main > :first-child").evaluate("root => root.dataset.old = true")
        action()
        self.settle()

    def changing(self, action):
        before = self.page.evaluate("location.href")
        action()
        self.page.wait_for_function("before => location.href !== before", arg=before)
        self.settle()

    # What the library gives

    def game(self):
        state = self.state
        if state.name != "my":
            return unriddle.load_game(state.spec)
        text = self.texts_of_jobs.get(state.get("job"), self.text)
        Path(name := f"lamps{len(text)}.game").write_text(text)
        return unriddle.load_game(name)

    def figure(self, name):
        return (
            self.page.locator("main .figures > div").filter(has=self.page.get_by_text(name, exact=True)).locator("dd")
        )

    def check(self):
        state = self.state
        if state.spec and state.spec != "fallout":
            expect(self.page.get_by_role("alert")).to_have_count(0)
            getattr(self, f"check_{state.view}")(state, self.game())
            self.left[state.view, state.name] = state
        if state.name == "pets" and not state.get("job"):
            assert state.spec == self.table

    def check_assistant(self, state, game):
        refused, objective = state.get("refused").split(), state.get("objective") or None
        advice = unriddle.advise(game, state.rows, exclude=refused, objective=objective)
        expect(rows(self.page)).to_have_count(len(state.rows))
        expect(self.page.get_by_role("button", name=re.compile("Allow .* again"))).to_have_count(len(refused))
        expect(self.page.get_by_label("Objective")).to_have_value(objective or "")
        shown = self.page.locator(".advice .code.large")
        if advice.guess is None:
            expect(self.page.locator(".advice button.primary")).to_have_text(re.compile("New game|Start again"))
        else:
            see(self.page, re.compile(rf"^{advice.count} candidates?$"))
            expect(self.page.locator(".advice .figures dd").first).to_have_text(f"{float(advice.average) + 1e-9:.2f}")
            assert (shown.get_attribute("aria-label") or shown.inner_text()) == advice.guess
        expect(self.page.locator(".grades tbody tr")).to_have_count(len(state.rows) if state.get("grade") else 0)

    def check_play(self, state, game):
        match = unriddle.Match(game, seed=int(state.get("seed")))
        assert state.rows == [(guess, match.guess(guess)) for guess, _ in state.rows]
        expect(rows(self.page)).to_have_count(len(state.rows))
        if self.page.locator(".composer").is_visible():
            see(self.page, re.compile(rf"^{unriddle.advise(game, state.rows).count} candidates?$"))

    def check_solve(self, state, game):
        if state.get("job"):
            expect(self.figure("Total")).to_have_text(str(unriddle.solve(game).total))
        else:
            expect(self.figure("Total")).to_have_count(0)

    def check_tree(self, state, game):
        if state.get("job"):
            see(self.page, f"verified on {game.secret_count} secrets")
            expect(self.figure("Total").first).to_have_text(str(unriddle.solve(game).total))

    def check_sheet(self, state, game):
        names = self.page.locator(".grid td[data-role=names]")
        expect(names).to_have_text(["Pet", *game.secrets])
        expect(self.page.locator(".grid tbody tr:first-child td[data-role=question]")).to_have_text([*game.guesses])

    def check_as_left(self):
        """Rows are about one file or terminal, and a search about one set of rules."""
        state = self.state
        if not (left := self.left.get((state.view, state.name))):
            assert not state.rows
        elif left.spec == state.spec:
            assert state.values == left.values
        else:
            kept = left.rows if left.upload == state.upload else []
            assert [guess for guess, _ in state.rows] == [guess for guess, _ in kept]
            assert state.rows == kept or state.view == "play"  # which scores them again
            assert not state.get("job")

    # What a user does

    def possible(self):
        state, page = self.state, self.page
        has_game = state.spec not in ("", "fallout")
        is_open = page.locator(".composer").is_visible()
        assisting = state.view == "assistant" and has_game
        has_chips = state.view in ("assistant", "play", "solve") or (state.view == "tree" and not state.get("job"))
        weights = {
            self.switch_view: 5,
            self.reload: 1,
            self.back: 2 * page.evaluate("navigation.currentEntry.index > 0"),
            self.upload_table: 4 if state.name == "pets" and state.rows else 1,
            self.answer: 8 * (state.view == "sheet"),
            self.edit_and_return: 6 * (state.name == "my"),
            self.edit_text: 12 * (state.view == "editor"),
            self.switch_game: 1 * has_chips,
            self.enter_terminal: 1 * (state.view in ("assistant", "play") and state.name in ("fallout", "mastermind")),
            self.correct: 5 * (state.view == "sheet"),
            self.add_row: 6 * (assisting and is_open),
            self.remove_row: 1 * (assisting and bool(state.rows)),
            self.refuse: 3 * (assisting and is_open and state.name == "fallout" and not state.get("refused")),
            self.set_objective: 1 * assisting,
            self.grade: 1 * (assisting and bool(state.rows) and not state.get("grade")),
            self.undo: 3 * (assisting and button(page, "Undo").is_enabled()),
            self.play: 4 * (state.view == "play" and is_open),
            self.search: 5 * (state.view in ("solve", "tree") and has_game and not state.get("job")),
        }
        return self.chance.choices([*weights], [*weights.values()])[0]

    def step(self, action=None):
        action = action or self.possible()
        self.log.append(f"{action.__name__} at {self.page.url.partition('#')[2]}")
        action()
        self.check()

    def switch_view(self):
        views = [view for view in ["assistant", *TABS] if view != self.state.view]
        self.redrawing(lambda: tab(self.page, TABS[self.chance.choice(views)]))
        if self.state.view == "editor":
            self.text = self.text or self.page.get_by_label("The game's text").input_value()
        else:
            self.check_as_left()

    def switch_game(self):
        has_terminal = any(name == "fallout" and view == self.state.view for view, name in self.left)
        chip = button(self.page, self.chance.choice(CHIPS) if has_terminal else CHIPS[0])
        if chip.get_attribute("aria-pressed") != "true":
            self.redrawing(chip.click)
            self.check_as_left()

    def reload(self):
        before = self.state
        self.page.reload()
        self.settle()
        assert self.state.values == before.values

    def adopt(self):
        """Back and Undo may lead to an earlier version or reading of the table."""
        state = self.state
        if state.name == "pets" and not state.get("job"):
            self.table = state.spec

    def back(self):
        url = self.page.evaluate("navigation.entries()[navigation.currentEntry.index - 1].url")
        if url == self.page.url:
            return
        self.undos.clear()
        self.redrawing(self.page.go_back)
        found, wanted = self.state, State(url)
        if found.view == "play" and found.name == "my":  # its rows are scored again under the latest text
            found.values["r"] = wanted.values["r"] = []
        assert found.apart_from_the_editors_text() == wanted.apart_from_the_editors_text()
        self.adopt()

    def note_upload(self, text):
        state = self.state
        Path(state.upload).write_text(text)
        self.undos[state.name].clear()

    def upload_table(self):
        earlier = self.table and Path(UPLOAD.search(self.table)[0]).read_text()
        text = self.chance.choices(TABLES, [1 if table == earlier else 4 for table in TABLES])[0]
        ignored = self.table and {*["Barks", "Swims", "Flies", "Fur"]} - {*unriddle.load_game(self.table).guesses}
        if self.state.view not in ("sheet", ""):
            self.redrawing(self.page.get_by_role("link", name="unriddle").click)
        self.redrawing(lambda: upload(self.page, "Choose a spreadsheet", "pets.csv", text))
        self.note_upload(text)
        self.table = self.state.spec
        assert not (ignored or set()) & {*self.game().guesses}

    def answer(self):
        self.redrawing(self.page.get_by_role("link", name="Answer the questions").click)
        self.check_as_left()

    def correct(self):
        """Flies is the one column that neither table needs."""
        column = Path(self.state.upload).read_text().split("\n")[0].split(",").index("Flies") + 1
        chooser = self.page.get_by_label(f"Column {column}", exact=True)
        self.changing(lambda: chooser.select_option("question" if chooser.input_value() == "ignored" else "ignored"))
        self.table = self.state.spec
        self.undos["pets"].clear()

    def enter_terminal(self):
        text, before = self.chance.choice(TERMINALS), self.state
        button(self.page, "Rules and word lists").click()
        self.page.locator("[data-key=family]").select_option("fallout")
        self.page.get_by_label("Word list").fill(text)
        self.redrawing(button(self.page, "Use these rules").click)
        self.note_upload(text)
        left = self.left.get((before.view, "fallout"))
        assert self.state.rows == (left.rows if left and left.upload == self.state.upload else [])

    def write_text(self):
        self.text = self.chance.choice([text for text in map(lamps, range(4, 8)) if text != self.text])
        self.page.get_by_label("The game's text").fill(self.text)
        self.undos["my"].clear()

    def edit_and_return(self):
        self.redrawing(lambda: tab(self.page, "Editor"))
        self.write_text()
        self.chance.choice([self.back, self.switch_view])()

    def edit_text(self):
        self.write_text()
        if self.chance.random() < 0.8:
            expect(self.page.locator("main .figures dd").first).to_have_text(str(self.text.count("EXPERIMENT")))
            self.redrawing(button(self.page, self.chance.choice(["Solve it", "Play it", "Get advice"])).click)

    def undoable(self, action):
        before = self.state
        self.changing(action)
        self.undos[before.name].append(before)

    def enter(self, game, guess):
        box = self.page.locator(".composer .typed").locator("input, select")
        box.select_option(guess) if box.evaluate("box => box.tagName") == "SELECT" else box.fill(guess)

    def next_guess(self, game):
        """Every text of the editor has the first tests, and Flies may be left out."""
        return self.chance.choice([guess for guess in game.guesses if guess not in ("Flies", "t4", "t5", "t6")])

    def add_row(self):
        game, state = self.game(), self.state
        guess = self.next_guess(game)
        secret = self.chance.choice(unriddle.advise(game, state.rows).candidates)
        self.enter(game, guess)
        self.page.locator(f'.composer [data-key="reply{game.reply(guess, secret)}"]').click()
        self.undoable(button(self.page, "Add row").click)
        assert self.state.rows == [*state.rows, (guess, game.reply(guess, secret))]

    def remove_row(self):
        before = self.state.rows
        self.undoable(lambda: button(self.page, "Remove row 1").press("Space"))
        assert self.state.rows == before[1:]

    def refuse(self):
        if unriddle.advise(self.game(), self.state.rows).count > 1:
            self.undoable(self.page.get_by_text("The game refused this word").locator("visible=true").first.click)

    def set_objective(self):
        chooser = self.page.get_by_label("Objective")
        if not chooser.is_visible():
            self.page.get_by_text("Kind of advice").click()
        self.undoable(lambda: chooser.select_option("" if self.state.get("objective") else "worst-then-average"))

    def grade(self):
        if not button(self.page, "Grade it").is_visible():
            self.page.get_by_text("Grade my game").click()
        self.changing(button(self.page, "Grade it").click)

    def undo(self):
        known = self.undos[self.state.name]
        self.redrawing(button(self.page, "Undo").click)
        if known:
            assert self.state.values == known.pop().values
        self.adopt()

    def play(self):
        game = self.game()
        self.enter(game, self.next_guess(game))
        self.changing(button(self.page, "Play it").click)

    def search(self):
        self.changing(button(self.page, "Start the search" if self.state.view == "solve" else "Build the tree").click)
        self.texts_of_jobs[self.state.get("job")] = self.text


def walk(page, seed, steps):
    walker = Walk(page, seed)
    page.add_init_script(f"crypto.getRandomValues = (numbers) => numbers.fill({seed + 1})")  # the secret in Play
    page.goto("./#/editor")
    page.get_by_label("The game's text").fill(lamps(4))
    walker.text = lamps(4)
    page.goto("./#/assistant?game=mastermind:3x3")
    walker.settle()
    walker.check()
    try:
        for action in walker.upload_table, walker.answer, walker.add_row:  # there is something to lose
            walker.step(action)
        for _ in range(steps):
            walker.step()
    except Exception as error:
        error.add_note("\n".join([*walker.log, f"ended at {page.url}"]))
        raise
    return {line.split()[0] for line in walker.log}


def test_a_short_walk(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = walk(page, seed=SHORT_SEED, steps=25)
    assert done >= {"upload_table", "edit_and_return", "back", "undo", "reload"}, "choose another SHORT_SEED"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 9))
def test_long_walks(page, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walk(page, seed, steps=80)
