"""The explorer's routes, against a server that these tests start on the loopback address."""

import asyncio
import base64
import json
import signal
import time
from contextlib import suppress
from random import Random
from unittest import mock

import psutil
import pytest
from explorer import post, serving, solved, wait_for
from matrices import DELTA, NEXUS
from paths import EXAMPLES, FIXTURES

import unriddle
from unriddle import limits
from unriddle.cli import main
from unriddle.files import only_uploads, read_text
from unriddle.web import matches
from unriddle.web.pool import Pool, Question
from unriddle.web.processes import Process
from unriddle.web.protocol import RouteError
from unriddle.web.task import Task

WORDS = {"game": "words:answers=w.txt", "files": {"w.txt": "bumpy\ndumpy\njumpy\njibed\n"}}
TABLE = {"game": "p.csv", "files": {"p.csv": (EXAMPLES / "printer.csv").read_text()}}
LAMPS = {"game": "l.game", "files": {"l.game": (EXAMPLES / "lamps.game").read_text()}}
ENDLESS = {"game": "mastermind:4x9", "first": "1111"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as client:
        yield client


def workers(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_matrices_and_records_are_uploaded(server):
    records = json.dumps([{"Name": name, "Legs": legs} for name, legs in zip("abcd", (0, 2, 4, 6), strict=True)])
    for game, uploads in (("m.nex", {"m.nex": NEXUS}), ("items", DELTA), ("r.json", {"r.json": records})):
        assert post(server, "game", game=game, files=uploads)["questions"]
        assert post(server, "table", game=game, files=uploads)["row_roles"] == ["header", *["secret"] * 4]
        assert post(server, "advise", game=game, files=uploads)["guess"]


def test_games_are_listed_and_described(server):
    listed = server.get("/api/games").json()
    assert [game["name"] for game in listed["games"]] == [family.name for family in unriddle.list_games()]
    assert "irving" in listed["notations"]
    pegs = post(server, "game", game="mastermind:4x3,symbols=RGB,lies=1")
    assert (pegs["board"], pegs["length"], pegs["lies"], pegs["colours"]["G"]) == ("pegs", 4, 1, "green")
    assert len(pegs["replies"]) == 14
    assert post(server, "game", game="mastermind:2x3,reply=black")["replies"] == ["0A", "1A", "2A"]
    assert post(server, "game", **WORDS)["board"] == "tiles"
    assert post(server, "game", game="number:9")["replies"] == ["<", "=", ">"]
    questions = post(server, "game", **TABLE)["questions"]
    assert [question["name"] for question in questions] == [*unriddle.load_game(EXAMPLES / "printer.csv").guesses]
    wide = {"w.txt": {"base64": base64.b64encode("größe\nmaßes\n".encode("utf-16")).decode()}}
    assert post(server, "game", game=WORDS["game"], files=wide)["secrets"] == 2


def test_an_attribute_game_is_served(server):
    game = {"game": "d.csv,guess=rows", "files": {"d.csv": (EXAMPLES / "dragons.csv").read_text()}}
    described = post(server, "game", **game)
    assert described["replies"] is None and "BBBGU" in described["questions"][4]["replies"]
    assert post(server, "advise", **game, history=[["Ember", "bbbgu"]])["guess"] == "Ivy"
    assert post(server, "table", **game)["column_roles"] == ["names", *["question"] * 3, *["numbers"] * 2, "ignored"]
    assert solved(server, **game)["result"]["total"] == 30


def test_the_editor_gets_examples_and_places(server):
    examples = server.get("/api/examples").json()["examples"]
    assert post(server, "check", text=examples[0]["text"])["game"]["secrets"] == 9
    [fault] = post(server, "check", text="VARIABLES a, b\nCONSTRAINT a & c\nEXPERIMENT 'e' 0\n OUTCOME 'x' a\n")[
        "errors"
    ]
    assert (fault["line"], fault["column"]) == (2, 16)
    unfinished = post(server, "check", text="VARIABLES a\nEXPERIMENT 'e' 0\n OUTCOME 'x' a\n")
    assert not unfinished["valid"] and "no outcome" in unfinished["errors"][0]["message"]
    assert unfinished["errors"][0]["line"] == 2


@pytest.mark.parametrize("route", ["advise", "grade"])
def test_the_json_is_that_of_the_command(server, route, capsys):
    ours = post(server, route, game="mastermind:3x3", history=[["112", "1,0"]])
    assert main([route, "mastermind:3x3", "112=1,0", "--json"]) == 0
    apart = dict.fromkeys(["seconds", "source", "notices"])
    assert ours | apart == json.loads(capsys.readouterr().out) | apart


@pytest.mark.parametrize(
    ("spec", "history"),
    [
        ("mastermind", [("1122", "1A0B"), ("1344", "0A1B")]),
        ("mastermind:2x3,lies=1", [("12", "2A0B"), ("13", "0A0B")]),
        ("mastermind:2x50", [("1.2", "0A0B"), ("3.4", "1A0B")]),
        ("ulam:20,lies=1", [("1-10", "yes"), ("1-3", "no")]),
    ],
)
def test_a_position_agrees_with_scoring_each_secret(server, spec, history):
    game = unriddle.load_game(spec)
    history = [(game.parse_guess(guess), reply) for guess, reply in history]
    secrets = [*map(str, range(1, 21))] if spec.startswith("ulam") else game.secrets

    def fitting(rows):
        return [s for s in secrets if sum(game.reply(guess, s) != reply for guess, reply in rows) <= game.lies]

    found = post(server, "position", game=spec, history=history)
    assert sorted(found["remaining"]) == sorted(fitting(history))
    for at, step in enumerate(found["steps"]):
        assert step["cells"] == {
            reply: len(fitting([*history[:at], (step["guess"], reply)])) for reply in step["cells"]
        }


@pytest.mark.parametrize("route", ["position", "advise"])
def test_a_contradiction_names_suspects_and_a_typo_its_row(server, route):
    error = post(server, route, 422, game="mastermind", history=[["1111", "0A0B"], ["1111", "1A0B"]])
    assert (error["kind"], [suspect["row"] for suspect in error["suspects"]]) == ("contradiction", [1, 2])
    assert post(server, route, 400, game="mastermind", history=[["1111", "0A0B"], ["19", "1A0B"]])["row"] == 2


@pytest.mark.parametrize(
    ("game", "codemaker"),
    [
        *(({"game": "mastermind:2x3"}, codemaker) for codemaker in ("random", "equilibrium", "devil")),
        ({"game": "number:5,lies=1"}, "random"),
        ({"game": "ulam:9,lies=1"}, "random"),
        (TABLE, "devil"),
        (LAMPS, "random"),
    ],
)
def test_a_game_is_played_to_its_end(server, game, codemaker):
    setup = game | {"codemaker": codemaker, "seed": 3}
    state = post(server, "play", **setup)
    while not state["over"]:
        assert state["secret"] is None
        guess = post(server, "advise", history=state["history"], **game)["guess"]
        state = post(server, "play", history=state["history"], guess=guess, **setup)
    assert post(server, "advise", history=state["history"], **game)["answer"] == state["secret"]
    assert "over" in post(server, "play", 400, history=state["history"], guess=guess, **setup)["error"]


def test_play_refuses_a_false_equation(server):
    assert "not a true equation" in post(server, "play", 400, game="nerdle:5", seed=1, guess="1+1=3")["error"]


def test_a_solved_strategy_is_downloaded_and_opened_in_every_notation(server):
    job = solved(server, game="mastermind:3x3")
    assert (job["result"]["total"], job["result"]["optimal"], job["trace"][-1][1:]) == (73, True, [73, 73])
    tree = post(server, "tree", job=job["id"])
    nodes, game = tree["nodes"], unriddle.load_game("mastermind:3x3")
    assert sorted(filter(None, nodes["answer"])) == [*game.secrets]
    assert sum(nodes["count"]) == tree["total"] == 73
    for to in set(job["result"]["notations"]) - {"dot", "key", "html", "svg"}:
        files = {"s": server.get(f"/api/jobs/{job['id']}/download", params={"to": to}).text}
        assert post(server, "tree", strategy="s", files=files)["nodes"] == nodes
    line = post(server, "follow", job=job["id"], secret="333")
    assert line["length"] == nodes["depth"][nodes["answer"].index("333")] + 1
    assert all(step["reply"] == game.reply(step["guess"], "333") for step in line["steps"])


def test_no_download_holds_an_ignored_column(server):
    table = "Fault,Hot,Phone\nFan,no,555-0101\nCoil,yes,555-0102\n"
    job = solved(server, game="t.csv,ignore=Phone", files={"t.csv": table})
    path = f"/api/jobs/{job['id']}/download"
    texts = [server.get(path, params={"to": to}).text for to in job["result"]["notations"]]
    assert texts and all("Coil" in text and "555-01" not in text for text in texts)
    earlier = (FIXTURES / "tables" / "meter-2.json").read_text()
    converted = post(server, "convert", strategy="s", files={"s": earlier})["text"]
    assert "diode" in converted and "555-01" not in converted


@pytest.mark.parametrize(
    ("game", "secret"),
    [(WORDS, "jumpy"), ({"game": "number:5,lies=1"}, "2"), ({"game": "ulam:9,lies=1"}, "2")],
)
def test_a_job_keeps_what_its_tree_needs(server, game, secret):
    job = solved(server, **game)
    assert post(server, "tree", job=job["id"])["nodes"]["count"][0] == job["result"]["secrets"]
    assert 0 < post(server, "follow", job=job["id"], secret=secret)["length"] <= job["result"]["worst"]


def test_a_tree_has_the_ranges_of_its_key(server):
    table = "Fault,Volts\nCost,10\nfuse,0 V\nfuse,1 V\ncell,5-9 V\nbulb,12 V\n"
    job = solved(server, game="v.csv", files={"v.csv": table})
    nodes = post(server, "tree", job=job["id"])["nodes"]
    assert nodes["reply"] == [None, "up to 3 V", "over 3 to 10.5 V", "over 10.5 V"]
    [step] = post(server, "follow", job=job["id"], secret="cell")["steps"]
    assert (step["guess"], step["reply"]) == ("Volts", "over 3 to 10.5 V")


def test_a_tree_has_the_steps_of_its_key_and_bounds_on_its_cost(server):
    table = "Fault,Open case,Fuse whole,Hot\nCost,10,1,2\nNeeds,,Open case,\nfuse,,no,no\ncoil,,yes,no\nfan,,yes,yes\n"
    job = solved(server, game="f.csv", files={"f.csv": table})
    assert (job["optimal"], job["progress"]["measure"]) == (True, "cost")
    assert job["progress"]["lower"] == pytest.approx(2 + 11 * 2 / 3)
    nodes = post(server, "tree", job=job["id"])["nodes"]
    notes = {guess: note for guess, note in zip(nodes["guess"], nodes["note"], strict=True) if guess}
    assert notes == {"Hot": None, "Fuse whole": "First: Open case (cost 10)."}


def test_the_chances_of_a_noisy_key_weigh_its_questions(server):
    job = solved(server, game="w.csv", files={"w.csv": (EXAMPLES / "washer.csv").read_text()})
    nodes = post(server, "tree", job=job["id"])["nodes"]
    asked = [chance for chance, guess in zip(nodes["chance"], nodes["guess"], strict=True) if guess]
    assert sum(asked) == pytest.approx(job["result"]["average"])
    assert sum(nodes["chance"]) - sum(asked) == pytest.approx(1)


def test_failures_of_jobs_and_strategies(server):
    job = solved(server, game="mastermind:3x3", max_guesses=1)
    assert (job["state"], job["error"]["kind"]) == ("failed", "no-strategy")
    post(server, "tree", 400, job=job["id"])
    post(server, "tree", 404, job="none")
    wrong = {"format": "unriddle-strategy", "version": 1, "game": "mastermind:2x2", "tree": {"guess": "11"}}
    assert post(server, "tree", 422, strategy="s", files={"s": json.dumps(wrong)})["secret"] == "12"


def test_a_search_blocks_nothing_and_cancel_ends_its_process(server):
    job = wait_for(server, post(server, "jobs", 202, **ENDLESS), lambda job: job["progress"])
    assert post(server, "position", game="mastermind")["candidates"] == 1296
    before = workers(server)
    assert post(server, f"jobs/{job['id']}/cancel")["state"] == "cancelled"
    assert sum(not is_alive(worker) for worker in before) == 1


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))])
def test_cancel_keeps_the_tree_that_was_shown(server, seed):
    job = post(server, "jobs", 202, game="mastermind:4x10")
    job = wait_for(server, job, lambda job: job["progress"] and job["progress"]["upper"])
    time.sleep(Random(seed).uniform(0, 10 if seed else 1))
    job = post(server, f"jobs/{job['id']}/cancel")
    shown = min(upper for _, _, upper in job["trace"] if upper)
    assert (job["state"], job["has_strategy"]) == ("done" if job["result"]["optimal"] else "cancelled", True)
    assert post(server, "tree", job=job["id"])["total"] == job["result"]["total"] <= shown


def test_running_jobs_are_bounded_and_ctrl_c_leaves_no_process(tmp_path):
    with serving(tmp_path) as server:
        for _ in range(limits.MAX_RUNNING_JOBS):
            post(server, "jobs", 202, **ENDLESS)
        post(server, "jobs", 429, **ENDLESS)
        started = workers(server)
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(30), server.process.stderr.read()) == (130, "Interrupted.\n")
        assert started and not any(map(is_alive, started))


@pytest.mark.parametrize(("limit", "status"), [("MAX_REQUEST_SECONDS", 504), ("MAX_REQUEST_MEMORY", 413)])
def test_a_request_past_a_limit_is_ended(monkeypatch, limit, status):
    monkeypatch.setattr(limits, limit, 0)

    async def ask():
        pool = Pool(Process.start)
        try:
            await pool.ask(Question("solve", ENDLESS, lambda: asyncio.sleep(0, False)))
        finally:
            await pool.close()

    before = psutil.Process().children()
    with pytest.raises(RouteError) as caught:
        asyncio.run(ask())
    assert caught.value.status == status
    assert set(psutil.Process().children()) <= set(before)


def test_a_taken_port_is_named(server, capsys):
    assert main(["serve", "--port", str(server.base_url.port), "--no-browser"]) == 2
    assert f"Port {server.base_url.port} is taken" in capsys.readouterr().err


def requests_that_name(path):
    strategy = {"format": "unriddle-strategy", "version": 1, "game": f"{path}.csv", "tree": {"guess": "a"}}
    yield "game", {"game": f"{path}.csv"}
    yield "position", {"game": f"{path}.game,lies=1"}
    yield "advise", {"game": f"words:answers={path}.txt"}
    yield "play", {**WORDS, "game": f"words:answers=w.txt,guesses={path}.txt"}
    yield "grade", {"game": "mastermind:2x2", "history": ["11=0,0"], "weights": f"{path}.csv"}
    yield "tree", {"strategy": f"{path}.txt"}
    yield "tree", {"strategy": "s", "files": {"s": json.dumps(strategy)}}
    yield "convert", {"strategy": "s", "files": {"s": f"# game: words:answers={path}.txt\nbumpy GGGGG1\n"}}


def test_no_request_reads_a_file_or_learns_that_it_exists(server):
    for suffix, text in {"csv": TABLE["files"]["p.csv"], "game": LAMPS["files"]["l.game"], "txt": "bumpy\n"}.items():
        (server.folder / f"kept.{suffix}").write_text(text)
    for folder in "", f"{server.folder}/":
        pairs = zip(requests_that_name(f"{folder}kept"), requests_that_name(f"{folder}gone"), strict=True)
        for (route, kept), (_, gone) in pairs:
            error = post(server, route, 400, **kept)["error"]
            assert "not among the uploaded files" in error
            assert error.replace("kept", "gone") == post(server, route, 400, **gone)["error"]
    assert "not among the uploaded files" in solved(server, game="kept.csv")["error"]["error"]
    assert server.get("/static/%2e%2e/routes.py").status_code == 404


def test_the_disk_is_read_again_after_the_uploads():
    path = EXAMPLES / "lamps.game"
    with only_uploads({str(path): b"uploaded"}):
        assert read_text(path) == "uploaded"
    assert read_text(path) == path.read_text()


def test_other_sites_are_refused(server):
    own = str(server.base_url).rstrip("/")
    for headers in (
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Origin": "null"},
        {"Origin": own + "0"},
    ):
        assert server.get("/", headers=headers).status_code == 403
        assert server.post("/api/game", json={"game": "ab"}, headers=headers).status_code == 403
    assert server.post("/api/game", content='{"game": "ab"}', headers={"Content-Type": "text/plain"}).status_code == 415
    response = server.post("/api/game", json={"game": "ab"}, headers={"Origin": own})
    assert (response.status_code, response.headers["x-content-type-options"]) == (200, "nosniff")
    assert response.headers["content-security-policy"].startswith("default-src 'self';")
    listening = [c.laddr.ip for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_a_route_with_an_effort_answers_as_the_library_does(server):
    advice, expected = (
        post(server, "advise", game="mastermind", effort=0.01),
        unriddle.advise("mastermind", effort=0.01),
    )
    assert (advice["guess"], advice["total"], advice["optimal"]) == (expected.guess, expected.total, False)
    post(server, "advise", 413, game="ab", effort=limits.MAX_ADVICE_SECONDS + 1)


def test_bad_requests_get_a_message(server):
    game = '{"game": "ab", %s}'
    faults = '"x": 1', '"history": [7]', '"time_limit": NaN', '"files": {"a": 1}', '"goal": "x"', '"depth": true'
    for body in "", "[]", "{}", "[" * 100_000, '{"game": 4}', '{"game": "\\ud800"}', *(game % f for f in faults):
        response = server.post("/api/advise", content=body, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["kind"]) == (400, "input"), body
    post(server, "check", 413, text=" " * limits.MAX_REQUEST_BYTES)
    post(server, "advise", 413, game="ab", time_limit=limits.MAX_ADVICE_SECONDS + 1)
    post(server, "game", 413, game="ab", files={str(n): "" for n in range(limits.MAX_UPLOADS + 1)})


def test_a_table_with_costs_is_solved_and_its_grid_is_shown(server):
    pump = {"game": "p.csv", "files": {"p.csv": (EXAMPLES / "pump.csv").read_text()}}
    grid = post(server, "table", **pump)
    assert (grid["row_roles"][:3], grid["column_roles"][:2]) == (["header", "costs", "secret"], ["names", "weights"])
    job = solved(server, **pump)
    assert (job["result"]["cost"], job["progress"]["upper"]) == ("1451/200", 7.255)
    assert job["id"] in [each["id"] for each in server.get("/api/jobs").json()["jobs"]]


def test_a_table_has_a_panel_and_nearest_rows(server):
    pump = {"game": "p.csv", "files": {"p.csv": (EXAMPLES / "pump.csv").read_text()}}
    panel = post(server, "static", **pump, time_limit=60)
    assert (panel["cost"], panel["optimal"]) == ("65", True)
    assert not post(server, "static", **pump, history=panel["guesses"][1:])["valid"]
    rows = [["Motor sound", "hums"], ["Well level", "low"], ["Gauge", "zero"]]
    position, advice = (post(server, route, **pump, history=rows) for route in ("position", "advise"))
    assert (position["fits"], position["candidates"], position["over"]) == (False, 0, False)
    assert [step["after"] for step in position["steps"][1:]] == [0, None]
    assert position["nearest"] == advice["nearest"] and position["widened"] == advice["notices"]
    assert post(server, "position", **pump, history=rows, guess=advice["guess"])["split"]["cells"] is None


def test_rows_are_scored_again_only_if_they_do_not_fit(server):
    setup = {"game": "mastermind:3x3", "seed": 1, "rescore": True}
    played = post(server, "play", guess="112", **setup)
    assert post(server, "play", history=played["history"], **setup)["notices"] == []
    again = post(server, "play", history=[["112", "GGB"]], **setup)
    assert again["history"] == played["history"] and "scored again" in again["notices"][0]
    post(server, "play", 400, history=[7], **setup)


def test_a_match_against_the_equilibrium_counts_the_classes_once():
    fields = {"game": "mastermind:2x3", "codemaker": "equilibrium", "seed": 1, "rescore": True}
    matches._refuse_hopeless.cache_clear()
    with mock.patch.object(matches, "SecretGroups", wraps=matches.SecretGroups) as groups:
        for history in [], [["11", "GG"], ["12", "GG"]]:
            matches.play(Task(fields | {"history": history}, {}, [], print))
        assert groups.call_count == 1
        with pytest.raises(unriddle.TooLargeError, match="another opponent"):
            matches.play(Task(fields | {"game": "mastermind:5x8"}, {}, [], print))


def test_a_widened_list_is_told_and_a_refused_word_is_no_candidate(server):
    game = {"game": "wordle:answers=w.txt", "files": WORDS["files"]}
    assert post(server, "position", exclude=["bumpy"], **game)["remaining"] == ["dumpy", "jibed", "jumpy"]
    [notice] = post(server, "position", history=[["jumpy", "BBBBB"]], **game)["widened"]
    assert notice in post(server, "advise", history=[["jumpy", "BBBBB"]], effort=0.1, **game)["notices"]


def test_a_share_text_gives_rows_even_if_no_secret_fits(server):
    game = {"game": "wordle:answers=w.txt", "files": WORDS["files"]}
    shared = post(server, "share", text="jumpy dumpy\nWordle 7 X/6\n⬛⬛⬛⬛⬛\n⬛🟩🟩🟩🟩", **game)
    assert shared["history"] == [["jumpy", "BBBBB"], ["dumpy", "BGGGG"]]
    assert "no grid" in post(server, "share", 400, text="jumpy dumpy", **game)["error"]


def test_a_match_of_a_table_with_errors_ends_with_a_name(server):
    table = {"t.csv": "Tree,Red,Lit\nash,no,yes\nelm,no,no\nfir,yes,no"}
    match = {"game": "t.csv,errors=10%", "files": table, "seed": 1}
    asked = post(server, "play", guess="Red", **match)
    assert (asked["over"], asked["secret"]) == (False, None)
    for name in post(server, "game", game=match["game"], files=table)["names"]:
        end = post(server, "play", history=asked["history"], name=name, **match)
        assert (end["over"], end["named"], end["won"]) == (True, name, name == end["secret"])


def test_a_table_with_errors_states_its_accuracy(server):
    noisy = {
        "game": "t.csv,errors=10%",
        "files": {"t.csv": "Tree,Red,Lit\nash,no,yes\nelm,no,no\nfir,yes,no\noak,yes,yes"},
    }
    advice = post(server, "advise", **noisy, miss_cost=1)
    assert (advice["guess"], advice["answer"]) == (None, "ash")
    assert advice["notices"] == ["This answer is right 25.0% of the time."]
    end = post(server, "position", **noisy, history=[["Red", "yes"], ["Lit", "no"]])
    assert (end["answer"], end["notes"]) == ("fir", ["This answer is right 81.0% of the time."])
    job = solved(server, **noisy, accuracy="80%")
    assert (job["result"]["accuracy"], job["progress"]["measure"]) == (0.81, "risk")
    assert post(server, "tree", job=job["id"])["notices"] == ["This key is right 81.0% of the time."]
    steps = post(server, "follow", job=job["id"], secret="fir")["steps"]
    assert {step["guess"]: step["reply"] for step in steps} == {"Red": "yes", "Lit": "no"}
    assert "by chance" in post(server, "play", 400, **noisy, seed=1, codemaker="equilibrium")["error"]


def test_routes_take_share_texts_hidden_boards_fibble_and_swapped_operands(server):
    share = "mini nerdlegame 24 X/6\n\n⬛🟩🟩🟩🟪🟪\n\nhttps://nerdlegame.com #nerdle"
    swapped = "nerdle:6,commutative=yes"
    found = post(server, "position", game=swapped, history=["6*7=42", share])
    assert "4*7=28" in found["remaining"]
    assert post(server, "position", game=swapped, history=[*found["history"], "7*4=28=GGGGGG"])["over"]
    hidden = post(server, "position", game="nerdle:6,boards=12", history=["6*7=42=" + "/".join("?" * 12)])
    assert hidden["candidates"] == 5.84e27
    fibble = {"game": "words:3,fibble=yes", "seed": 1}
    state = post(server, "play", guess="cat", **fibble)
    state = post(server, "play", history=state["history"], give_up=True, **fibble)
    truth = unriddle.load_game("words:3").reply("cat", state["secret"])
    assert sum(map(str.__ne__, truth, state["history"][0][1])) == 1
