from django.urls import path, re_path
from django.views.decorators.gzip import gzip_page

from qcity.web.api import downloads, errors, lab, pictures, polls, schema, sounds, watching, writing

TOWN = "towns/<str:town>/"

urlpatterns = [
    path("schema/", schema.Schema.as_view()),
    path("towns/", watching.TownList.as_view()),
    path(TOWN, gzip_page(watching.TownState.as_view())),
    path(f"{TOWN}events/", gzip_page(watching.Events.as_view())),
    path(f"{TOWN}events/<int:seq>/sound/", sounds.Sound.as_view()),
    path(f"{TOWN}threads/", gzip_page(watching.Threads.as_view())),
    path(f"{TOWN}polls/", polls.Polls.as_view()),
    path(f"{TOWN}votes/", polls.Votes.as_view()),
    path(f"{TOWN}predictions/", polls.Predictions.as_view()),
    path(f"{TOWN}standings/", polls.Standings.as_view()),
    path(f"{TOWN}timeline/", watching.Timeline.as_view()),
    path(f"{TOWN}seek/", watching.Seek.as_view()),
    path(f"{TOWN}stats/", gzip_page(watching.Stats.as_view())),
    path(f"{TOWN}stats/<str:table>.csv", gzip_page(downloads.StatsTable.as_view()), name="stats_table"),
    path(f"{TOWN}days/<int:day>/", watching.Day.as_view()),
    path(f"{TOWN}previously/", watching.Previously.as_view()),
    path(f"{TOWN}residents/<str:slug>/", watching.ResidentCard.as_view()),
    path(f"{TOWN}residents/<str:slug>/replies/", writing.SendReply.as_view()),
    path("pictures/<slug:key>.jpg", pictures.PictureFile.as_view()),
    path("pictures/<slug:key>/", pictures.PictureDescription.as_view()),
    path("viewers/", writing.SignUp.as_view()),
    path("viewers/me/", writing.Me.as_view()),
    path("viewers/me/replies/", writing.MyReplies.as_view()),
    path("replies/<uuid:id>/", writing.ReplyStatus.as_view()),
    path("utterances/<int:id>/reports/", writing.Report.as_view()),
    path("lab/experiments/", lab.Experiments.as_view()),
    path("lab/experiments/<int:id>/", lab.OneExperiment.as_view()),
    path("lab/experiments/<int:id>/files/<str:name>/", gzip_page(lab.ExperimentFile.as_view())),
    # Only with a final slash, so that Django still redirects an address that lacks one.
    re_path(r"^(?:[\s\S]*/)?$", errors.no_route),
]
