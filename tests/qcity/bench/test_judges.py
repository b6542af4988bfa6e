"""The parts of the benchmarks that judge. The benchmarks themselves take minutes."""

import math
import sys

import pytest
from django.core.management import CommandError

from qcity.bench import _home, fanout, page
from qcity.bench._drill_viewers import Follower
from qcity.bench._fanout_rig import Trial


@pytest.mark.parametrize("capacity", [0, 1, 7, 299, 1234, 9000, 20_000])
@pytest.mark.parametrize("overload", [1001, math.inf])
def test_the_search_ends_within_a_tenth_of_what_a_server_holds(capacity, overload):
    best, worst, size, trials = None, None, 300, 0
    while size:
        trial = Trial(size, 0, 999 * size / capacity if size <= capacity else overload * size / max(1, capacity))
        best, worst = (trial, worst) if trial.held else (best, trial)
        size, trials = fanout.next_size(best, worst, 20_000), trials + 1
    assert capacity / 1.1 <= (best.viewers if best else 0) <= capacity and trials < 15


def test_the_drill_s_viewer_counts_every_gap_and_repeat():
    follower = Follower("")
    follower.take({"type": "snapshot", "snapshot": {"seq": 4}})
    follower.take({"type": "events", "events": [{"seq": seq, "type": "day"} for seq in (5, 5, 7, 8)]})
    follower.take({"type": "snapshot", "snapshot": {"seq": 12}})
    assert (follower.gaps, follower.repeats, follower.events) == (2, 1, 3)


def test_a_benchmark_s_own_town_is_not_given_the_host_s_chat_alerts_or_servers(monkeypatch, tmp_path):
    hosts = {"QCITY_TWITCH_CHANNEL", "QCITY_ALERT_URL", "QCITY_STORAGE_URL", "QCITY_TLS", "DATABASE_URL", "REDIS_URL"}
    for name in hosts:
        monkeypatch.setenv(name, "the host's")
    monkeypatch.setenv("QCITY_PROFILE", "fast")
    given = _home.variables(tmp_path)
    assert not hosts & set(given) and given["QCITY_PROFILE"] == "fast"

    say = f"import os; print('Given', {hosts!r} & set(os.environ) or 'none', os.environ['QCITY_PROFILE'])"
    monkeypatch.setattr(page, "QCITY", [sys.executable, "-c", say])
    with pytest.raises(CommandError, match="Given none instinct"), page._own_town():
        pass
