"""The broadcast page in Chromium without a GPU: bytes on first load, time to draw a frame, and the heap over time.

It watches a town of its own, on the `instinct` profile in a temporary home, and leaves yours alone.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import httpx
import numpy as np
from django.core.management import CommandError

from qcity.bench import _home
from qcity.engine import tick
from world import inputs
from world.models import Town

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

QCITY = [sys.executable, "-P", "-m", "qcity"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
START_SECONDS = 240
HEAP_SAMPLES = 10
BASELINE_FRAMES = 20
SOUND_TURNS, TURN_SECONDS = ("on", "off", "off", "on") * 2, 15
WATCH = "await import('/static/page/watch.js')"
REPAINT = f"""async () => {{
    const {{ broadcast }} = {WATCH}, {{ Scenery }} = await import('/static/town/scenery.js');
    probe.before = () => new Scenery(broadcast.snapshot);
}}"""
SETTLING_FRAMES = 30
SCRIPT_SIZES = "performance.getEntriesByType('resource').flatMap((e) => (e.name.endsWith('.js') ? e.transferSize : []))"
COUNT_DRAWS = """async (count) => {
    const until = probe.frames + count;
    probe.most = { calls: 0, triangles: 0 };
    while (probe.frames < until) await new Promise((done) => setTimeout(done, 20));
    return probe.most;
}"""
TIME_FRAMES = """async (count) => {
    const until = probe.frames + count;
    probe.timing = true;
    while (probe.frames < until) await new Promise((done) => setTimeout(done, 20));
    probe.timing = false;
}"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--minutes", type=float, default=30, help="minutes of the town to watch for the heap (30)")
    parser.add_argument("--speed", type=int, default=1, help="play those minutes up to this many times faster (1)")
    parser.add_argument("--frames", type=int, default=300, help="frames to time for each shot (300)")
    parser.add_argument("--sound", action="store_true", help="instead, count frames a second with sound off and on")
    parser.add_argument("--3d", action="store_true", help="instead, count the bytes, draws and triangles of 3D")


def run(options: dict[str, Any], report: Callable[[str], None]) -> dict[str, Any]:
    if not (0 < options["minutes"] <= 1440 and 1 <= options["speed"] <= 100 and 1 <= options["frames"] <= 10_000):
        raise CommandError("--minutes goes up to 1440, --speed from 1 to 100 and --frames from 1 to 10000.")
    with _chromium() as browser, _own_town() as (url, variables):
        page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
        page.set_default_timeout(START_SECONDS * 1000)
        page.add_init_script(path=Path(__file__).with_suffix(".js"))
        errors: list[str] = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)

        load = _first_load(page, url)
        report(f"First load: {load['bytes'] / 1000:.0f} KB in {load['requests']} requests.")
        if options["sound"] or options.get("3d"):
            found = _frame_rates(page, report) if options["sound"] else _solid(page, report)
            page.close()
            return {"first_load": load, **found, "errors": errors}
        with _in_town(variables, f"hurry({options['speed'] - 1})"):
            heap = _heap(page, round(options["minutes"] * 60), report)
        report(
            f"Heap over {heap['ticks'] / 60:.1f} minutes of ticks, played in {heap['real_minutes']} real minutes: "
            f"{heap['megabytes']} MB."
        )
        frames = _frames(browser, page, variables, options["frames"])
        for shot, took in frames.items():
            report(f"{shot}: p95 {took['p95_ms']} ms ({took['cpu_p95_ms']} ms on the processor).")
        page.close()  # Before its town stops, or the lost socket would count as an error.
    return {"first_load": load, "frames": frames, "heap": heap, "errors": errors}


@contextmanager
def _chromium() -> Iterator["Browser"]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise CommandError("This benchmark needs Playwright: pip install playwright") from None
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        if not path and not shutil.which(playwright.chromium.executable_path):
            raise CommandError("No Chromium on PATH. Install it, or run `playwright install chromium`.")
        with playwright.chromium.launch(executable_path=path, args=[*FLAGS, "--enable-unsafe-swiftshader"]) as browser:
            yield browser


@contextmanager
def _child(arguments: list[str], variables: dict[str, str], output: Any = None) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([*QCITY, *arguments], env=variables, stdout=output, stderr=output) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _own_town() -> Iterator[tuple[str, dict[str, str]]]:
    """The address of a ticking town, and the environment in which commands reach it."""
    with tempfile.TemporaryDirectory(prefix="qcity-page-") as folder:
        Path(folder).chmod(0o711)  # Under root, PostgreSQL runs as another user.
        variables = _home.variables(Path(folder, "home")) | {"QCITY_PROFILE": "instinct"}
        log, deadline = Path(folder, "up.log"), time.monotonic() + START_SECONDS
        with log.open("w") as output, _child(["up", "--port", "0"], variables, output) as process:
            while not (url := _address(log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise CommandError(f"The benchmark's town did not start:\n{log.read_text()}")
                time.sleep(0.5)
            yield url, variables


def _address(output: str) -> str | None:
    found = re.search(r"(http://\S+)/admin/", output)
    try:
        return found[1] if found and httpx.get(f"{found[1]}/healthz", trust_env=False).is_success else None
    except httpx.TransportError:
        return None


def _in_town(variables: dict[str, str], call: str) -> Any:
    """Run one of the two functions below against the benchmark's town, for the length of a `with` block."""
    return _child(["shell", "-v", "0", "-c", f"from qcity.bench import page; page.{call}"], variables)


def hurry(extra: int) -> None:
    """Add this many real ticks a second to the town's own."""
    town = Town.objects.get()
    while extra:
        due = time.monotonic() + 1 / extra
        tick.run(town.pk)
        time.sleep(max(0, due - time.monotonic()))


def rain() -> None:
    inputs.submit(Town.objects.get().pk, "weather", {"weather": "rainy"}, source="bench")


def _first_load(page: "Page", url: str) -> dict[str, int]:
    """Everything on the wire, headers and the socket's first frames included, until the town is on screen."""
    sizes: list[int] = []
    frames: list[int] = []
    session = page.context.new_cdp_session(page)
    session.on("Network.loadingFinished", lambda event: sizes.append(int(event["encodedDataLength"])))
    session.on("Network.webSocketFrameReceived", lambda event: frames.append(len(event["response"]["payloadData"])))
    session.send("Network.enable")
    page.goto(url)
    page.locator("body.tuned").wait_for(state="attached")
    page.wait_for_timeout(2000)
    session.detach()
    return {"bytes": sum(sizes) + sum(frames), "requests": len(sizes)}


def _frame_rates(page: "Page", report: Callable[[str], None]) -> dict[str, Any]:
    """By turns, in one shot of the whole town, with the server making the voices on the same machine."""
    rates: dict[str, list[float]] = {"off": [], "on": []}
    statuses: list[int] = []
    page.on("response", lambda answer: statuses.append(answer.status) if answer.url.endswith("/sound/") else None)
    page.locator("#camera-all").click()
    for turn in SOUND_TURNS:
        if (page.locator("#sound").get_attribute("aria-pressed") == "true") != (turn == "on"):
            page.locator("#sound").click()
        drawn, started = page.evaluate("[probe.frames, performance.now()]")
        page.wait_for_timeout(TURN_SECONDS * 1000)
        frames, now = page.evaluate("[probe.frames, performance.now()]")
        rates[turn].append(1000 * (frames - drawn) / (now - started))
        report(f"Sound {turn}: {rates[turn][-1]:.1f} frames a second.")
    means = {turn: round(float(np.mean(each)), 1) for turn, each in rates.items()}
    return {"frames_a_second": means, "lines_heard": statuses.count(200)}


def _solid(page: "Page", report: Callable[[str], None]) -> dict[str, Any]:
    """What choosing 3D fetches, and the most that it asks of a graphics card in one frame, shadows included."""
    page.evaluate("performance.clearResourceTimings()")
    page.locator("#view").click()
    page.locator("#view[aria-pressed=true]:not([aria-busy])").wait_for()
    sizes = page.evaluate(SCRIPT_SIZES)
    found: dict[str, Any] = {"load_3d": {"bytes": sum(sizes), "requests": len(sizes)}}
    report(f"Choosing 3D: {sum(sizes) / 1000:.0f} KB in {len(sizes)} requests.")
    for shot, control in (("whole_town", "#camera-all"), ("following", ".member >> nth=0")):
        page.locator(control).dispatch_event("click")
        page.evaluate(COUNT_DRAWS, SETTLING_FRAMES)
        found[shot] = most = page.evaluate(COUNT_DRAWS, SETTLING_FRAMES)
        report(f"{shot}: {most['calls']} draw calls, {most['triangles']} triangles.")
    return found


def _heap(page: "Page", ticks: int, report: Callable[[str], None]) -> dict[str, Any]:
    """The JavaScript heap after a collection, and the DOM's size, at even steps through the ticks."""
    session = page.context.new_cdp_session(page)

    def tick_shown() -> int:
        return int(page.evaluate(f"async () => ({WATCH}).broadcast.snapshot.tick"))

    first, started, drawn = tick_shown(), time.monotonic(), page.evaluate("probe.frames")
    megabytes, nodes = [], []
    for sample in range(HEAP_SAMPLES + 1):
        wanted, deadline = first + ticks * sample // HEAP_SAMPLES, time.monotonic() + 60 + ticks / HEAP_SAMPLES * 2
        while tick_shown() < wanted:
            if time.monotonic() > deadline:
                raise CommandError(f"The page stopped following the town at tick {tick_shown()}.")
            page.wait_for_timeout(500)
        session.send("HeapProfiler.collectGarbage")
        megabytes.append(round(session.send("Runtime.getHeapUsage")["usedSize"] / 1e6, 2))
        nodes.append(session.send("Memory.getDOMCounters")["nodes"])
        report(f"Tick {wanted - first} of {ticks}: {megabytes[-1]} MB, {nodes[-1]} DOM nodes.")
    return {
        "ticks": tick_shown() - first,
        "real_minutes": round((time.monotonic() - started) / 60, 1),
        "frames": page.evaluate("probe.frames") - drawn,
        "megabytes": megabytes,
        "dom_nodes": nodes,
    }


def _frames(browser: "Browser", page: "Page", variables: dict[str, str], count: int) -> dict[str, dict[str, float]]:
    def timed(control: str, frames: int) -> dict[str, float]:
        page.locator(control).dispatch_event("click")
        page.wait_for_timeout(2500)
        browser.start_tracing(page=page, categories=["devtools.timeline"])
        page.evaluate(TIME_FRAMES, frames)
        events = [e for e in json.loads(browser.stop_tracing())["traceEvents"] if e["name"] == "FireAnimationFrame"]
        wall, cpu = ([event[key] / 1000 for event in events if key in event] for key in ("dur", "tdur"))
        return {
            "p50_ms": round(float(np.median(wall)), 1),
            "p95_ms": round(float(np.percentile(wall, 95)), 1),
            "cpu_p95_ms": round(float(np.percentile(cpu or wall, 95)), 1),
        }

    shots = {"director": timed("#camera-auto", count), "whole_town": timed("#camera-all", count)}
    with _in_town(variables, "rain()") as process:
        process.wait()
    shots |= {"director_rain": timed("#camera-auto", count), "whole_town_rain": timed("#camera-all", count)}
    page.evaluate(REPAINT)
    return shots | {"baseline_uncached_layers": timed("#camera-all", BASELINE_FRAMES)}
