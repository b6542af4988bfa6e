"""Whether a story ended as the experiment's file said in advance."""

from qcity.lab.design import Ending
from qcity.lab.measures import Value
from qcity.lab.measures.trace import Trace


def reached(ending: Ending, trace: Trace) -> Value:
    threads = (event["data"] for event in trace.story if event["type"] == "thread")
    closed = (thread for thread in threads if thread["kind"] == ending.kind and ending.about in thread["cast"][:1])
    came = any(thread.get("outcome") in ending.outcomes for thread in closed)
    return Value(f"ending.{ending.name}", f"Runs with the ending: {ending.name}", float(came), share=True)
