from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class QCityConfig(AppConfig):
    name = "qcity"
    verbose_name = "Q City"

    def ready(self) -> None:
        import qcity.celery  # noqa: F401  (so that any process can send tasks)
        from agents.cognition import kinds
        from qcity.staff import roles
        from qcity.voices import subtitles

        kinds.register(subtitles.KIND)
        post_migrate.connect(roles.sync_groups, sender=apps.get_app_config("moderation"))
