import numpy as np

from agents.cognition.hearing import kernel


def test_an_array_is_kept_until_its_code_changes_or_it_has_long_gone_unused(settings, tmp_path, monkeypatch):
    settings.QCITY_CACHE, code, computed = tmp_path, tmp_path / "kernel.py", []
    monkeypatch.setattr(kernel, "CODE", [code])
    monkeypatch.setattr(kernel, "MOST_KEPT", 2)

    def ask(*names):
        for name in names:
            assert kernel.kept([name], lambda name=name: computed.append(name) or np.ones(len(name))).size == len(name)

    code.write_text("PHRASING = 1")
    ask("often", "once", "often", "new", "often", "once")
    code.write_text("PHRASING = 2")
    ask("often")
    assert computed == ["often", "once", "new", "once", "often"]
    assert len([*tmp_path.glob("hearing/*")]) <= 3
