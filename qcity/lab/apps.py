from django.apps import AppConfig


class LabConfig(AppConfig):
    name = "qcity.lab"

    def ready(self) -> None:
        from agents import perception
        from qcity.lab import perturbations

        perception.PERCEIVED.update(perturbations.PERCEIVED)
