"""The one way the audience is told no."""


class Refused(Exception):
    """A request that cannot be taken, with a machine word and a sentence for the viewer."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail


class Busy(Refused):
    """The same request may succeed later."""

    def __init__(self, code: str, detail: str, retry_after: int) -> None:
        super().__init__(code, detail)
        self.retry_after = retry_after


class Barred(Refused):
    """The writer is banned or timed out, or the town takes no messages."""


class OffAir(Refused):
    def __init__(self) -> None:
        super().__init__("off_air", "The town is off air for the moment.")


class KeyReused(Refused):
    def __init__(self) -> None:
        super().__init__("key_reused", "You have used this Idempotency-Key for a different message.")
