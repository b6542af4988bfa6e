import pytest
from django.contrib.auth.models import Group, User
from django.test import Client


@pytest.fixture
def staff(db):
    """Makes a logged-in client for a new member of a group."""

    def member(group, name=None):
        user = User.objects.create_user(name or group.lower(), password="a-test-password", is_staff=True)
        user.groups.add(Group.objects.get(name=group))
        client = Client()
        client.force_login(user)
        client.user = user
        return client

    return member
