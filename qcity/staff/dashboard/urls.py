from django.urls import path

from qcity.staff.dashboard import polls, views

app_name = "dashboard"
urlpatterns = [
    path("", views.page, name="page"),
    path("switch/", views.switch, name="switch"),
    path("polls/", polls.page, name="polls"),
    path("notices/", views.notices, name="notices"),
]
