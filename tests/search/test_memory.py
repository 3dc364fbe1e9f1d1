"""The plan for a search's memory."""

import pytest

import unriddle
from unriddle import TooLargeError, machine
from unriddle.search import memory
from unriddle.search.memory import plan


@pytest.mark.parametrize(
    ("group", "root", "system", "name"),
    [
        ("0::/job/step", "/", "cgroup2 cgroup2 rw", "memory.max"),
        ("5:cpu:/\n4:memory:/job/step\n0::/", "/", "cgroup cgroup rw,memory", "memory.limit_in_bytes"),
        ("4:cpu,memory:/docker/1/job/step", "/docker/1", "cgroup cgroup rw,cpu,memory", "memory.limit_in_bytes"),
    ],
)
def test_the_limits_of_enclosing_cgroups_count(group, root, system, name, tmp_path):
    assert machine._cgroup_limits(tmp_path) == []
    (tmp_path / "cgroup").write_text(group)
    (tmp_path / "mountinfo").write_text(f"1 0 0:1 / / rw - ext4 disk rw\n2 1 0:2 {root} {tmp_path} rw - {system}\n")
    for folder, limit in {"": 900, "job": 500, "job/step": "max", "other": 1}.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / name).write_text(f"{limit}\n")
    assert machine._cgroup_limits(tmp_path) == [500, 900]


def test_a_cgroup_limit_bounds_the_plan(monkeypatch):
    monkeypatch.setattr(machine, "_cgroup_limits", lambda process: [1 << 20])
    with pytest.raises(unriddle.TooLargeError, match="Use a larger machine"):
        memory.plan(unriddle.load_game("mastermind"), 1296, 1, None)


@pytest.mark.parametrize("megabytes", [40, 100, 300, 1000])
def test_the_plan_keeps_within_the_limit(megabytes):
    game = unriddle.load_game("ab")
    layout = plan(game, game.secret_count, 2, megabytes << 20)
    assert 5040**2 + layout.threads * layout.arena_bytes + layout.cache_bytes + layout.anagram_bytes <= megabytes << 20


def test_a_large_matrix_leaves_room_for_the_rest_of_the_process(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 1 << 40)
    game = unriddle.load_game("mastermind:5x8")
    with pytest.raises(TooLargeError) as refusal:
        memory.plan(game, 8**5, 1, 1100 << 20)
    needed = refusal.value.remedy.options[0].value
    plain, saving = (memory.plan(game, 8**5, 1, needed, snapshots) for snapshots in (False, True))
    assert 8**10 + plain.arena_bytes + plain.cache_bytes + (200 << 20) < needed
    assert saving.cache_bytes == plain.cache_bytes // 2
