"""The inputs in ../shared/data/misreads and ../shared/data/cases, with the right answers that are listed there."""

import json
import shlex

import pytest
from paths import SHARED

from unriddle.cli import main

pytestmark = pytest.mark.skipif(not (SHARED / "misreads").is_dir(), reason="the shared inputs are absent")


def left(*names):
    return {"remaining": list(names)}


MISREADS = {
    "advise spans.csv Pressure=low": left("Leak", "Worn seal"),
    "solve spans.csv": {"average_exact": "15/8"},
    "advise states.csv c1=0": left("Ash", "Cedar"),
    "advise pipes.csv Colour=black": left("Ash", "Cedar"),
    "advise pipes.csv Length=5": left("Birch", "Cedar"),
    "advise variable.csv Gas=positive": left("Alpha", "Gamma"),
    "advise variable.csv Form=rod Acid=positive": left("Beta"),
    "advise ranges.csv Span=13": left("Ash", "Birch", "Cedar"),
    "advise limits.csv Volts=12": left("a", "b"),
    "advise touching.csv Length=10": left("wren"),
    "advise touching.csv Length=12": left("wren", "robin"),
    "advise lengths.csv,numbers=Length Length=14.1": left("robin"),
    "solve volts.csv,numbers=Volts": {"cost": "10", "optimal": True},
    "solve chances.csv": ",chances=all",
    "solve chances.csv,chances=all --miss-cost 10": {"risk": 2.45, "optimal": True},
    "solve chances.csv,chances=all --miss-cost 30": {"risk": 4.75175, "optimal": True},
    "solve chances.csv,chances=all --miss-cost 100": {"risk": 12.24, "optimal": True},
    "solve remedy.csv,only=Hot+Noisy,errors=10% --miss-cost 20": {"risk": 5.8, "optimal": True},
    "advise blank.csv Hums=yes": left("a", "b", "c"),
    "advise dash.csv Noise=hum": left("a", "b", "d"),
    "solve regions.csv": ",questions=Range",
    "advise regions.csv,questions=Range Range=NA": left("robin"),
    "solve error-cell.csv": "line 3, column 2",
    "solve remedy.csv": {"total": 8},
    "solve slots.csv": {"total": 12},
    "solve kg.csv": ",numbers=Weight",
    "solve overrun.csv": {"secrets": 4},
    "solve twice.csv": {"total": 8},
    "info traits-in-rows.csv": ",transpose=yes",
    "info traits-in-rows.csv,transpose=yes": {"secrets": 3, "guesses": 2},
    "advise number:3 --weights weights-id.csv": {"likeliest": {"1": 0.8, "2": 0.1, "3": 0.1}},
    "info words:answers=headed.txt": "#header=1",
    "info words:answers=headed.txt#header=1": {"secrets": 3},
    "info words:answers=headed.txt#header=no": {"secrets": 4},
    "info words:answers=sums.csv,punctuation=yes": {"secrets": 5},
    "advise words:answers=sums.csv,punctuation=yes 2*3+4=GGGGG": {"answer": "2*3+4"},
    "advise words:answers=three.txt --weights ranked.tsv": {"guess": "bumpy", "average_exact": "17/12"},
    "info dated-title.xlsx": {"secrets": 12},
    "info footnote.xlsx": {"secrets": 12},
    "advise two-headers.xlsx Margin=entire": left("Salix caprea", "Salix repens"),
    "info families.xlsx": {"secrets": 4},
    "advise ticks.xlsx Thorns=no Colour=white": left("Hedera", "Cornus"),
    "advise ticks.xlsx Length=2": left("Rosa", "Ilex"),
    "advise merge.ods A=no": left("c"),
    "info error-cell.xls": "line 3, column 2",
    "info formula.xlsx": "line 2, column 2",
    "advise rounded.xlsx Volts=5": {"answer": "a or b"},
    "advise percent.xlsx,numbers=A A=25%": left("b"),
    "advise zeros.xlsx": left("0007", "0012", "0003"),
    "info far-cell.xlsx": {"secrets": 2},
    "advise czech.csv L\u00e9t\u00e1=ne '\u017dere maso=ano'": left("ko\u010dka"),
    "advise japanese.csv \u8089\u98df=\u306f\u3044": left("\u732b"),
    "advise sparse.csv q1=a": {"candidates": 19, "answer": None},
    "advise sparser.csv": {"candidates": 60, "answer": None},
}
BUMPY = {"guess": "bumpy", "average_exact": "17/12"}
CASES = {
    "advise either.csv petals=red": left("rubra", "varia", "ignota"),
    "solve either.csv": {"average": 2, "worst": 2},
    "solve twins.csv": {"total": 14, "worst": 3},
    "advise twins.csv hair=yes": {"candidates": 4, "answer": None},
    "solve costs.csv": {"secrets": 3, "cost": "5/3"},
    "solve probability.csv": {"average_exact": "7/5", "first": "Look"},
    "solve router.csv,notes=Fix": {"secrets": 6, "cost": "2421/200"},
    "advise router.csv,notes=Fix 'Voltage (V)=12'": left("Bad port", "ISP outage"),
    "solve name-last.csv": {"total": 8},
    "solve faults-in-columns.csv,transpose=yes": {"secrets": 4, "total": 8},
    "solve no-header.csv": "header missing",
    "solve no-header.csv,header=no": {"secrets": 4},
    "advise words:answers=three.txt crane=BBBBB": {"candidates": 3},
    "info words:answers=oneline.js": {"secrets": 3},
    "info words:answers=lists.ts": "lists.ts#words",
    "info words:answers=words-count.csv": {"secrets": 3},
    "advise words:answers=three.txt --weights freqs.txt": BUMPY,
    "advise words:answers=three.txt --weights freqs.json": BUMPY,
    "advise words:answers=three.txt --weights counts-superset.txt": BUMPY,
    "advise words:answers=accents.txt,accents=fold elire=GGGBG": left("\u00e9lite"),
    "advise words:answers=equations.txt,punctuation=yes 4*7=28=YGBGGY": left("3*8=24", "8*3=24"),
    "solve words:answers=boards.txt,boards=2": {"total": 109},
    "verify tree.json --game words:answers=three.txt": {"total": 6},
    "solve blank-names.game": {"total": 4},
}


@pytest.mark.parametrize(
    ("folder", "command"),
    [*(("misreads", command) for command in MISREADS), *(("cases", command) for command in CASES)],
)
def test_the_right_answer(folder, command, monkeypatch, capsys):
    """An expected text stands in a refusal."""
    monkeypatch.chdir(SHARED / folder)
    expected = (MISREADS | CASES)[command]
    code = main([*shlex.split(command), "--json"])
    out, err = capsys.readouterr()
    if isinstance(expected, str):
        assert (code, expected in err) == (2, True), err
    else:
        assert code == 0, err
        assert {key: json.loads(out)[key] for key in expected} == expected
