from django.contrib import admin
from django.urls import include, path

from qcity.ops.health import healthz
from qcity.ops.metrics import metrics
from qcity.staff.curation import pictures
from qcity.staff.login import login

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("metrics", metrics),
    path("api/v1/", include("qcity.web.api.urls")),
    path("admin/login/", login),
    path("admin/", admin.site.urls),
    path("staff/review/", include("moderation.urls")),
    path("staff/pictures/<int:id>/", pictures.file, name="staff_picture"),
    path("staff/", include("qcity.staff.dashboard.urls")),
    path("towns/<slug:slug>/episodes/scenes/", include("qcity.web.episodes.scenes")),
    path("towns/<slug:slug>/episodes/", include("qcity.web.episodes.pages")),
    path("", include("qcity.web.pages")),
]

handler404 = "qcity.web.pages.not_found"
