import json

import pytest
from paths import SHARED

from unriddle.cli import main


@pytest.fixture
def baseline(tmp_path):
    (tmp_path / "baseline.py").write_text("import sys; print(sys.argv[1], 73, 0.5)")
    return str(tmp_path)


def test_sections_report_values_nodes_and_memory(baseline, capsys, monkeypatch):
    monkeypatch.setattr("unriddle.bench.searches._THREAD_ROUNDS", 1)  # each starts four processes
    assert main(["bench", "exact", "threads", "--games", "mastermind:3x3", "--baseline", baseline, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert len({row["run"] for row in report["exact"]}) == 3  # one thread, two, and the baseline
    assert all(row["value"] == 73 and row["peak_mib"] > 0 for rows in report.values() for row in rows)
    assert "efficiency" in report["threads"][-1]


def test_values_must_agree(baseline, capsys):
    assert main(["bench", "exact", "--games", "ab:3x4", "--baseline", baseline]) == 1
    assert "72, 72, 73" in capsys.readouterr().err


def test_the_cluster_section_has_threads_workers_and_estimates(capsys, monkeypatch):
    monkeypatch.setattr("unriddle.bench.cluster._ROUNDS", 1)
    assert main(["bench", "cluster", "--games", "mastermind:3x5", "--json"]) == 0
    runs = [row["run"] for row in json.loads(capsys.readouterr().out)["cluster"]]
    assert all(any(word in run for run in runs) for word in ("threads", "workers", "estimate"))


@pytest.mark.slow
@pytest.mark.skipif(not (SHARED / "tables").is_dir(), reason="needs the shared tables")
def test_keys_with_errors_name_new_specimens(capsys):
    assert main(["bench", "errors", "--tables", str(SHARED / "tables"), "--json"]) == 0
    zoo, soybean = json.loads(capsys.readouterr().out)["errors"]
    assert zoo["right_percent"] >= 97
    assert zoo["least_questions"] <= zoo["questions"] <= 3.4
    assert soybean["dead_ends"] == 0
    assert soybean["right_percent"] >= 89.5
    assert soybean["questions"] <= 6.2
