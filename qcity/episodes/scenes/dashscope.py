"""Wan on DashScope (Alibaba Cloud Model Studio), by its asynchronous HTTP API."""

import base64
import io
import re
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import IO, Annotated, Any

import httpx
from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from moderation import gate
from qcity.episodes.scenes.seam import Failed, Later, Order, Trouble, Unanswered

CREATE = "services/aigc/video-generation/video-synthesis"
OLDER_MODELS = re.compile(r"wanx?2\.[0-6]\b")
"""These take the first frame as `img_url`, and later ones in `media`."""
LOOPBACK = ("127.0.0.1", "localhost", "::1")
TIMEOUT = httpx.Timeout(60, connect=10)
MOST_ANSWER_BYTES, MOST_VIDEO_BYTES = 1_000_000, 64_000_000
READING_SECONDS = 300
PAGE, MOST_PAGES = 50, 20
SAME_MOMENT = timedelta(minutes=5)
"""How far from our note of sending the service may date a task: an upload, and two clocks."""
UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError)
UNDER_WAY = ("PENDING", "RUNNING")
CENSORED = ("DataInspectionFailed", "IPInfringementSuspect")

TaskId = Annotated[str, Field(pattern=r"^[0-9A-Za-z][0-9A-Za-z_-]{0,99}$")]


class Task(BaseModel):
    task_id: TaskId
    task_status: str = ""
    video_url: str | None = None
    orig_prompt: str | None = None
    code: str | None = None
    message: str | None = None


class Listed(BaseModel):
    task_id: TaskId
    gmt_create: int


class Answer(BaseModel):
    output: Task | None = None
    data: list[Listed] | None = None
    total_page: int | None = None
    code: str | None = None
    message: str | None = None


class DashScope:
    def __init__(self) -> None:
        self._url = httpx.URL(settings.QCITY_VIDEO_URL)
        # The key goes with each call of the API, and is no default of the client, which also follows result links.
        self._http = httpx.Client(
            timeout=TIMEOUT, headers={"Accept-Encoding": "identity"}, trust_env=self._url.host not in LOOPBACK
        )

    def close(self) -> None:
        self._http.close()

    def check(self) -> None:
        self._get("tasks", page_size=1)

    def send(self, order: Order) -> str:
        picture = f"data:image/png;base64,{base64.b64encode(order.first_frame).decode()}"
        older = OLDER_MODELS.match(order.model)
        frame = {"img_url": picture} if older else {"media": [{"type": "first_frame", "url": picture}]}
        body = {
            "model": order.model,
            "input": {"prompt": order.prompt, "negative_prompt": order.avoid, **frame},
            # No `duration`: five seconds is every model's default, and some refuse the field.
            # A rewritten prompt would describe a resident anew in each shot.
            "parameters": {"resolution": settings.QCITY_VIDEO_RESOLUTION.upper(), "prompt_extend": False},
        }
        task = self._call("POST", CREATE, {"X-DashScope-Async": "enable"}, json=body).output
        if task is None:
            raise Unanswered("garbled")
        return task.task_id

    def collect(self, task: str, file: IO[bytes]) -> bool:
        found = self._task(task)
        if found.task_status in UNDER_WAY:
            return False
        if found.task_status == "UNKNOWN":
            raise Failed("expired")
        if found.task_status in ("FAILED", "CANCELED"):
            cause = "censored" if found.code in CENSORED else "failed"
            raise Failed(cause, _said(found.code or found.task_status, found.message))
        self._download(self.trusted(found.video_url or ""), file)
        return True

    def find(self, model: str, prompt: str, sent_at: datetime, known: set[str]) -> str | None:
        """The API has no idempotency key. But it lists a day's tasks, and one that has succeeded shows its prompt."""
        undecided = False
        for listed in self._listed(model):
            apart = abs(listed.gmt_create / 1000 - sent_at.timestamp())
            if listed.task_id not in known and apart < SAME_MOMENT.total_seconds():
                task = self._task(listed.task_id)
                if task.orig_prompt == prompt:
                    return task.task_id
                undecided |= task.task_status in UNDER_WAY
        return None if undecided else ""

    def trusted(self, link: str) -> httpx.URL:
        """A result link, if it leads to the service itself or to its storage. Raises Later, so the host can act."""
        try:
            url = httpx.URL(link)
        except httpx.InvalidURL:
            raise Later("garbled") from None
        if not url.raw_host or url.userinfo:
            raise Later("garbled")
        if (url.scheme, url.netloc) == (self._url.scheme, self._url.netloc):
            return url
        stored = any(
            f".{url.raw_host.decode()}".endswith(f".{domain.lower()}") for domain in settings.QCITY_VIDEO_HOSTS
        )
        if not stored or url.port or url.scheme not in ("http", "https"):
            raise Later("host", _said(url.netloc.decode()))
        return url.copy_with(scheme="https")

    def _listed(self, model: str) -> Iterator[Listed]:
        """Of the last 24 hours. Its filter by time is not used, since the manual names no time zone for it."""
        for page in range(1, MOST_PAGES + 1):
            answer = self._get("tasks", model_name=model, page_no=page, page_size=PAGE)
            yield from answer.data or ()
            if page >= (answer.total_page or 0):
                return

    def _task(self, task: str) -> Task:
        if (found := self._get(f"tasks/{task}").output) is None:
            raise Later("garbled")
        return found

    def _get(self, path: str, **query: Any) -> Answer:
        """Asking costs nothing, so no fault in it ends a task that is paid for."""
        try:
            return self._call("GET", path, {}, params=query)
        except Trouble as trouble:
            raise Later(trouble.cause, trouble.detail) from None

    def _call(self, method: str, path: str, headers: dict[str, str], **more: Any) -> Answer:
        url, body = f"{str(self._url).rstrip('/')}/{path}", io.BytesIO()
        headers = headers | {"Authorization": f"Bearer {settings.QCITY_VIDEO_KEY}"}
        try:
            with self._http.stream(method, url, headers=headers, **more) as response:
                whole = _copy(response, body, MOST_ANSWER_BYTES)
        except httpx.HTTPError as error:
            kind = Later if isinstance(error, UNSENT) else Unanswered
            raise kind("unreachable", _said(type(error).__name__, str(error))) from None
        try:
            answer = Answer.model_validate_json(body.getvalue()) if whole else None
        except ValidationError:
            answer = None
        if response.status_code != 200:
            raise _refusal(response.status_code, answer or Answer())
        if answer is None:
            raise Unanswered("garbled")
        return answer

    def _download(self, url: httpx.URL, file: IO[bytes]) -> None:
        """A link lasts a day at most, so none is kept: each try asks for it anew. No redirect is followed."""
        try:
            with self._http.stream("GET", url) as response:
                if response.status_code != 200:
                    raise Later("link", f"HTTP {response.status_code}")
                if not _copy(response, file, MOST_VIDEO_BYTES):
                    raise Failed("large", f"{MOST_VIDEO_BYTES // 1_000_000} MB")
        except httpx.HTTPError as error:
            raise Later("link", type(error).__name__) from None
        file.seek(4)
        if file.read(4) != b"ftyp":
            raise Later("link", "no MP4")


def _copy(response: httpx.Response, file: IO[bytes], most: int) -> bool:
    """False once there is more than `most`. Nothing is decompressed, and a dripping answer is cut off."""
    deadline = time.monotonic() + READING_SECONDS
    for chunk in response.iter_raw():
        if file.tell() + len(chunk) > most:
            return False
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
        file.write(chunk)
    return True


def _refusal(status: int, answer: Answer) -> Trouble:
    code, detail = answer.code or "", _said(f"HTTP {status}", answer.code, answer.message)
    if status >= 500 or status == 408:
        return Unanswered("unreachable", detail)
    if status == 429:
        return Later("throttled", detail)
    if status == 401:
        return Later("key", detail)
    if not code:
        return Later("address", detail)
    if status in (402, 403) or code == "Arrearage":
        return Later("account", detail)
    return Failed("censored" if code in CENSORED else "refused", detail)


def _said(*parts: str | None) -> str:
    """The service's words, fit to store and log. It may echo the key, or a signed link."""
    text = ": ".join(filter(None, parts)).replace(settings.QCITY_VIDEO_KEY, "***")
    return gate.storable(" ".join(re.sub(r"https?://\S+", "...", text).split()))[:300]
