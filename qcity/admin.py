from django.contrib import admin

from qcity.staff.curation.admin import SCREENS

admin.site.site_header = admin.site.site_title = "Q City"

for model, screen in SCREENS.items():
    admin.site.register(model, screen)
