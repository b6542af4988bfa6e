"""What `qcity up` shows: messages, and bars while libraries and the model arrive."""

from collections.abc import Mapping
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn

from agents.llm import registry
from agents.llm.status import Status
from qcity.install import arrival
from qcity.install.foreground import in_tenths
from qcity.install.records import Record
from qcity.machine import logs

PATIENCE_SECONDS = 45


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self.console = console or Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        self._bar = Progress(*columns, console=self.console, transient=True, refresh_per_second=2)
        self._tasks: dict[str, TaskID] = {}
        self._said: dict[str, str] = {}
        self._arrivals: Mapping[str, Record] = {}
        self._told_of_llama: set[str] = set()
        self._ticked: float | None = None
        self._stalled = False

    def say(self, message: str) -> None:
        self.console.print(message)

    def show_arrivals(self, news: Mapping[str, Record]) -> None:
        for stage in [stage for stage in self._arrivals if stage not in news]:
            self._tell(stage, f"Installed {arrival.title(stage)}.")
        for stage, record in news.items():
            if record.failure:
                self._tell(stage, f"{record.failure}\nThe town runs on meanwhile, and needs no restart afterwards.")
            else:
                self._measure(stage, record.doing, record.progress, in_tenths(record.doing, record.progress))
        self._arrivals = news
        if llama := news.get("minds"):
            self._told_of_llama.add(llama.failure or llama.doing)

    def show_minds(self, status: Status) -> None:
        if status.detail in self._told_of_llama:
            status = Status(status.state, "Waiting for llama.cpp")
        if status.state == "loading" and status.progress is not None:
            self._measure("model", status.detail, status.progress, describe(status))
        else:
            self._tell("model", describe(status))

    def show_ticks(self, ticking: bool, log: Path, now: float) -> None:
        """A tick that raises kills no process, so nothing else would tell the host that the town stands still."""
        if ticking or self._ticked is None:
            self._ticked = now
        stalled = now - self._ticked > PATIENCE_SECONDS
        if stalled and not self._stalled:
            self.say(f"The town is not ticking. The end of {log}:\n{logs.tail(log)}")
        elif self._stalled and not stalled:
            self.say("The town is ticking again.")
        self._stalled = stalled

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def _measure(self, subject: str, doing: str, done: float | None, line: str) -> None:
        """A bar on a screen, and `line` in a file."""
        if not self.console.is_interactive:
            self._tell(subject, line)
            return
        if subject not in self._tasks:
            self._tasks[subject] = self._bar.add_task(doing, total=None)
        self._bar.update(self._tasks[subject], description=doing, completed=done, total=None if done is None else 1)
        self._bar.start()
        self._said.pop(subject, None)

    def _tell(self, subject: str, line: str) -> None:
        if subject in self._tasks:
            self._bar.remove_task(self._tasks.pop(subject))
        if not self._tasks:
            self.close()
        if line != self._said.get(subject):
            self._said[subject] = line
            self.say(line)


def describe(status: Status) -> str:
    if status.state == "ready":
        return f"Minds: ready, thinking with {status.model}. {status.detail}".strip()
    if status.state == "off":
        return f"Minds: off. Residents live by instinct. {registry.overruled()}".strip()
    detail = status.detail.rstrip(".")
    if status.state == "loading":
        return f"Minds: loading. {in_tenths(detail, status.progress)}".strip()
    return f"Minds: failing. {detail}. Residents live by instinct."
