import subprocess
import sys

SCRIPT = """
import gc, weakref
from qcity import garbage

class Viewer:
    def __init__(self):
        self.itself = self

def searches():
    return gc.get_stats()[2]["collections"]

if {sparingly}:
    garbage.collect_sparingly()
crowd = [Viewer() for _ in range(100_000)]
first = weakref.ref(crowd[0])
gc.collect()
before = searches()
for _ in range(30):  # Objects that grow old and are then freed, as each viewer's wait for a message is.
    waits = [[] for _ in range(20_000)]
    del waits
steady = searches() - before
for _ in range(3):
    crowd = [Viewer() for _ in range(100_000)]
print(steady, first() is None)
"""


def serve(sparingly):
    output = subprocess.check_output([sys.executable, "-c", SCRIPT.format(sparingly=sparingly)], text=True)
    steady, freed = output.split()
    return int(steady), freed == "True"


def test_a_steady_crowd_is_never_searched_for_cycles_and_those_who_left_are_still_freed():
    assert serve(sparingly=False)[0] > 0
    assert serve(sparingly=True) == (0, True)
