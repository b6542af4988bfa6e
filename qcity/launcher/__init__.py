"""The `qcity` command, and starting, watching and stopping the programs that make up a town."""
