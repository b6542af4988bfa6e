"""The live stream: frames go from the tick through Redis to one hub a town in each web process, then to sockets."""
