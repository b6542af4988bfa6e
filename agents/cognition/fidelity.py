from dataclasses import dataclass


@dataclass
class Test:
    move: object
    speaker: str
    listener: str
    phrases: object
    sentence: str
    cast: dict
    language: str

    def fault(self, line):
        return ""
