from importlib import import_module

from django.apps import AppConfig


class AgentsConfig(AppConfig):
    name = "agents"

    def ready(self) -> None:
        from agents.cognition import kinds

        for module in kinds.MODULES:
            import_module(module)
