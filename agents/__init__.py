from importlib import import_module

# Some modules here work without Django, and their old names must too. This loads the table of those, and nothing else.
import_module("qcity.released")
