from django.urls import path

from qcity.staff.dashboard import polls, scene_review, scenes, views

app_name = "dashboard"
urlpatterns = [
    path("", views.page, name="page"),
    path("switch/", views.switch, name="switch"),
    path("polls/", polls.page, name="polls"),
    path("scenes/", scenes.page, name="scenes"),
    path("scenes/<int:number>/", scene_review.page, name="scene"),
    path("scenes/<int:number>/video.mp4", scene_review.file),
    path("scenes/<int:number>/frame-<int:frame>.jpg", scene_review.file),
    path("notices/", views.notices, name="notices"),
]
