"""The two staff groups. Moderators look after what is said; curators, the town itself."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q

CURATING = [f"{verb}_{part}" for verb in ("add", "change") for part in ("place", "resident", "thingtype", "thing")]
DASHBOARD = Q(content_type__app_label="moderation", codename="view_dashboard")

ROLES = {
    "Moderator": DASHBOARD
    | Q(content_type__app_label="moderation", codename__startswith="view_")
    | Q(content_type__app_label="moderation", codename__in=("review", "add_policy", "change_policy"))
    | Q(content_type__app_label="moderation", content_type__model="listedword"),
    "Curator": DASHBOARD
    | Q(content_type__app_label__in=("world", "agents"), codename__startswith="view_")
    | Q(content_type__app_label="world", codename__in=["add_town", "change_town", *CURATING]),
}


def sync_groups(app_config: AppConfig, using: str, **signal: Any) -> None:
    """After each migration, give the groups exactly these permissions. For other mixes, make another group."""
    # This is connected to the last of our apps, and may run before Django has made that app's permissions.
    signal["verbosity"] = 0
    create_permissions(app_config, using=using, **signal)
    for name, wanted in ROLES.items():
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.set(Permission.objects.using(using).filter(wanted))
