from django.urls import path

from qcity.dashboard import views

app_name = "dashboard"
urlpatterns = [
    path("", views.page, name="page"),
    path("switch/", views.switch, name="switch"),
    path("notices/", views.notices, name="notices"),
]
