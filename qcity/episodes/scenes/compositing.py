"""A video model's takes, with our words and voices laid over them. Its own sound and metadata are left out."""

from dataclasses import dataclass
from pathlib import Path

from qcity.episodes import encoding, programs
from qcity.episodes.programs import RenderError
from qcity.episodes.scenes import seam
from qcity.episodes.storyboard.board import Panel, Storyboard

TAKE, VIDEO = "take-%d.mp4", "scene.mp4"
RATE = 30
SCALE = 3 / 4
"""Of the storyboard's size: the least that holds a 720P take, with every pixel of the lettering the same size."""
SLOWEST = 2
"""A take is slowed this far to last its line. After that its last frame is held."""
MOST_PIXELS = 2048 * 2048
SAMPLE_WIDTH = 720


class Unplayable(RenderError):
    def __init__(self, shot: int, why: str) -> None:
        super().__init__(why)
        self.shot = shot


@dataclass(frozen=True)
class Sample:
    """A frame as the model made it, without our words."""

    at: float
    path: Path


def compose(board: Storyboard, folder: Path) -> list[Sample]:
    """Reads the storyboard's files and each TAKE in `folder`, and writes VIDEO there. Raises RenderError."""
    samples = [sample for panel in board.shots for sample in _shot(board, panel, folder)]
    (folder / "parts.txt").write_text("".join(f"file part-{panel.number}.mp4\n" for panel in board.shots))
    programs.ffmpeg(
        [
            *("-f", "concat", "-i", "parts.txt", "-i", encoding.SOUND, "-map", "0:v", "-map", "1:a", "-c:v", "copy"),
            *("-t", str(board.shots[-1].end), *encoding.AAC_IN_MP4, VIDEO),
        ],
        folder,
    )
    return samples


def _shot(board: Storyboard, panel: Panel, folder: Path) -> list[Sample]:
    count = round(panel.end * RATE) - round(panel.start * RATE)
    size = ":".join(str(2 * round(side * SCALE / 2)) for side in (board.width, board.height))
    slowed = min(max(1, count / RATE / seam.SECONDS), SLOWEST)
    # The first frame is our own. A model strays further with each one after it.
    sampled = {f"frame-{panel.number}-{n}.jpg": frame for n, frame in enumerate((count // 2, count - 1), 1)}
    chosen = "+".join(f"eq(n,{frame})" for frame in sampled.values())
    graph = (
        f"[0:v:0]setpts=(PTS-STARTPTS)*{slowed:.4f},fps={RATE},tpad=stop_mode=clone:stop={count},"
        f"trim=end_frame={count},split[take][bare];"
        f"[take]scale={size}:force_original_aspect_ratio=increase:out_color_matrix=bt709,crop={size},setsar=1[under];"
        f"[1:v]scale={size}:flags=neighbor,scale=out_color_matrix=bt709,format=yuva420p[over];"
        "[under][over]overlay,format=yuv420p[part];"
        f"[bare]select='{chosen}',scale={SAMPLE_WIDTH}:-2[samples]"
    )
    # The file is a stranger's: it is read as MP4 whatever it claims to be, within limits, and may open no other.
    wary = ("-protocol_whitelist", "file", "-f", "mp4", "-max_pixels", str(MOST_PIXELS), "-t", str(seam.SECONDS))
    try:
        programs.ffmpeg(
            [
                *("-xerror", *wary, "-i", TAKE % panel.number, "-i", panel.words, "-filter_complex", graph),
                *("-map", "[part]", "-map_metadata", "-1", "-map_chapters", "-1", *encoding.H264, "-crf", "22"),
                *("-r", str(RATE), f"part-{panel.number}.mp4"),
                *("-map", "[samples]", "-vsync", "0", "-q:v", "4", f"frame-{panel.number}-%d.jpg"),
            ],
            folder,
        )
    except programs.BadInput as error:
        raise Unplayable(panel.number, str(error)) from None
    if not all((folder / name).exists() for name in sampled):
        raise Unplayable(panel.number, "It has no frames.")
    return [Sample(round(panel.start + frame / RATE, 1), folder / name) for name, frame in sampled.items()]
