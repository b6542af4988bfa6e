from importlib import import_module

from django.apps import AppConfig


class WorldConfig(AppConfig):
    name = "world"

    def ready(self) -> None:
        for handlers in ("curation", "plot_curation", "intents", "pulse"):
            import_module(f"world.{handlers}")
