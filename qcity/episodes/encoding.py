"""Small raw frames and a WAV to H.264 and AAC in MP4, and one frame as a poster. FFmpeg is never given any text."""

import subprocess
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from qcity.episodes import programs
from qcity.episodes.programs import RenderError

FRAMES_A_SECOND = 15
ENLARGED = 4
"""Even, so that each pixel of the art has chroma of its own, and the size of H.264's smallest block."""
VIDEO, POSTER, SOUND = "episode.mp4", "poster.png", "sound.wav"
GRAINS = {"2d": 1, "3d": 2}
"""Each view, and how many times finer than its words its picture is drawn. Slanted edges need more pixels."""
H264 = (
    *("-c:v", "libx264", "-preset", "veryfast"),
    *("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"),
)
AAC_IN_MP4 = ("-c:a", "aac", "-b:a", "64k", "-ar", "44100", "-movflags", "+faststart")


@dataclass(frozen=True)
class Frame:
    width: int
    height: int
    view: str = "2d"

    @property
    def grain(self) -> int:
        return GRAINS[self.view]

    @property
    def size(self) -> str:
        return f"{self.width * self.grain}x{self.height * self.grain}"

    @property
    def bytes(self) -> int:
        return self.width * self.height * self.grain**2 * 4

    @property
    def enlarging(self) -> str:
        return f"scale={self.width * ENLARGED}:{self.height * ENLARGED}:flags=neighbor"

    def for_reel(self) -> dict[str, Any]:
        return asdict(self) | {"grain": self.grain}


WIDE, TALL = Frame(480, 270), Frame(270, 480)


def encode(pixels: Iterable[bytes], frame: Frame, folder: Path, *, poster: int, done: Callable[[int], None]) -> None:
    """Reads SOUND in `folder`, and writes VIDEO and POSTER there. `done` is told how many frames are in."""
    enlarge = frame.enlarging
    # Colours are converted while the picture is small, which is a sixteenth of the work.
    video = f"scale=out_color_matrix=bt709,format=yuv444p,{enlarge},format=yuv420p"
    command = [
        *(programs.find("ffmpeg"), "-nostdin", "-v", "error", "-f", "rawvideo", "-pixel_format", "rgb0"),
        *(
            "-video_size",
            frame.size,
            "-framerate",
            str(FRAMES_A_SECOND),
            "-i",
            "pipe:",
            "-i",
            SOUND,
        ),
        *("-vf", video, *H264, "-crf", "27", "-g", str(10 * FRAMES_A_SECOND), *AAC_IN_MP4, VIDEO),
        *("-map", "0:v", "-vf", f"select=eq(n\\,{poster}),format=rgb24,{enlarge}", "-frames:v", "1", POSTER),
    ]
    with (folder / "ffmpeg.log").open("w+") as log:
        ffmpeg = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=log, stderr=log)
        assert ffmpeg.stdin
        try:
            with suppress(BrokenPipeError), ffmpeg.stdin as pipe:  # If it breaks, the log says why.
                count = 0
                for some in pixels:
                    pipe.write(some)
                    done(count := count + len(some) // frame.bytes)
            ffmpeg.wait()
        finally:
            ffmpeg.kill()
            ffmpeg.wait()
        if ffmpeg.returncode:
            log.seek(0)
            raise RenderError(f"FFmpeg stopped with status {ffmpeg.returncode}. {log.read().strip()[-400:]}")
