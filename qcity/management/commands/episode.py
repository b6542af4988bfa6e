import json
import os
import shutil
import tempfile
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from qcity.episodes import editing, encoding, making, material, rendering
from qcity.episodes.cut import Cut, NoEpisode, in_language
from qcity.episodes.programs import RenderError
from qcity.episodes.scenes import library, seam, takes
from qcity.episodes.storyboard import board
from world import towns
from world.models import Town

LOWEST_PRIORITY = 19


class Command(BaseCommand):
    help = "Cut a day of a town into a video of one to three minutes. The town may be running or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--day", type=int, metavar="N", help="The day to tell.")
        parser.add_argument("--town", default=towns.DEFAULT, help="The town's slug (default: %(default)s).")
        parser.add_argument("--follow", default="", metavar="SLUG", help="Tell one resident's day.")
        parser.add_argument("--vertical", action="store_true", help="1080x1920, for phones.")
        parser.add_argument("--view", choices=encoding.GRAINS, default="2d", type=str.lower, help="3d is far slower.")
        parser.add_argument(
            "--thread", type=int, default=0, metavar="N", help="Whose scene (default: the episode's first story)."
        )
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("-o", "--output", type=Path, metavar="FILE", help="Where to write the MP4.")
        what.add_argument("--cut", action="store_true", help="Print the scenes and lines as JSON, and render nothing.")
        what.add_argument(
            "--storyboard",
            type=Path,
            nargs="?",
            const=Path("storyboard"),
            metavar="FOLDER",
            help="Write one scene's prompts, first frames, subtitles and sound there (default: %(const)s).",
        )
        what.add_argument("--scene", action="store_true", help="Order that scene from the video service, which costs.")
        what.add_argument("--waiting", action="store_true", help="Render what the episodes page is waiting for.")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["waiting"]:
            takes.step()
            return making.work()
        if options["day"] is None:
            raise CommandError("Say which day, as in --day 1.")
        town = Town.objects.filter(slug=options["town"]).first()
        if town is None:
            raise CommandError(f"There is no town called {options['town']!r}. `qcity town list` shows the towns.")
        if options["thread"] and not (options["storyboard"] or options["scene"]):
            raise CommandError("--thread goes with --storyboard or --scene. An episode tells several threads.")
        try:
            self._make(town, material.gather(town, options["day"]), options)
        except (NoEpisode, RenderError) as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            path = options["output"] or options["storyboard"]
            raise CommandError(f"Could not write {path}: {error.strerror or error}.") from error

    def _make(self, town: Town, day: material.Day, options: dict[str, Any]) -> None:
        if options["storyboard"] or options["scene"]:
            cut = editing.excerpt(day, options["thread"], options["follow"], most=board.MOST_SHOTS)
        else:
            cut = editing.cut(day, options["follow"])
        if options["cut"]:
            self.stdout.write(json.dumps(asdict(cut), ensure_ascii=False))
        elif options["scene"]:
            self._order(town, cut, shaped=options["vertical"] or options["view"] != "2d")
        elif options["storyboard"]:
            self._storyboard(town, day, cut, options["storyboard"], options["vertical"], options["view"])
        else:
            self._write(town, cut, options["output"], options["vertical"], options["view"])

    def _order(self, town: Town, cut: Cut, *, shaped: bool) -> None:
        if not seam.is_on():
            raise CommandError("No video service is set up: set QCITY_VIDEO_URL and QCITY_VIDEO_KEY.")
        if shaped:
            raise CommandError("The site's scenes are wide, and QCITY_VIDEO_VIEW sets their view.")
        scene, new = library.order(town, cut.day, cut.threads[0], by="command line")
        cost = f"is ordered, at {len(cut.scenes) * seam.SECONDS} s of the service"
        state = cost if new else f"exists already ({scene.status}), and nothing more is paid"
        self.stdout.write(f"Scene {scene.pk} {state}: {in_language(cut.title, cut.language)} See /staff/scenes/.")

    def _storyboard(self, town: Town, day: material.Day, cut: Cut, path: Path, vertical: bool, view: str) -> None:
        """Nothing is overwritten, and nothing appears until all of it is made."""
        path = path.resolve()
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise CommandError(f"{path} is in the way. Name a folder that is new or empty.")
        os.setpriority(os.PRIO_PROCESS, 0, LOWEST_PRIORITY)
        with tempfile.TemporaryDirectory(prefix=".qcity-storyboard-", dir=path.parent) as folder:
            (draft := Path(folder, "storyboard")).mkdir()
            drawn = board.write(town, day, cut, draft, vertical=vertical, view=view)
            path.mkdir(exist_ok=True)
            for file in draft.iterdir():
                file.rename(path / file.name)
        if drawn.mute:
            self.stderr.write(f"It has subtitles and no voices. {drawn.mute}")
        self.stdout.write(f"{path}: {in_language(cut.title, cut.language)} Shots: {len(drawn.shots)}.")

    def _write(self, town: Town, cut: Cut, path: Path, vertical: bool, view: str) -> None:
        """The file appears whole or not at all, and a place that cannot be written fails before the work."""
        if path.is_dir():
            raise CommandError(f"{path} is a folder. Name the file, as in -o {path / 'episode.mp4'}.")
        os.setpriority(os.PRIO_PROCESS, 0, LOWEST_PRIORITY)
        shape = "{percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} to go"
        with (
            tempfile.TemporaryDirectory(prefix=".qcity-episode-", dir=path.parent) as folder,
            tqdm(total=100, bar_format=shape, smoothing=0, mininterval=0.5 if self.stderr.isatty() else 10) as bar,
            rendering.render(
                town, cut, vertical=vertical, view=view, progress=lambda share: bar.update(int(100 * share) - bar.n)
            ) as film,
        ):
            Path(shutil.copyfile(film.video, Path(folder, "episode"))).replace(path)
        if film.mute:
            self.stderr.write(f"It has subtitles and no voices. {film.mute}")
        minutes, seconds = divmod(round(film.seconds), 60)
        self.stdout.write(f"{path}: {in_language(cut.title, cut.language)}, {minutes}:{seconds:02}")
