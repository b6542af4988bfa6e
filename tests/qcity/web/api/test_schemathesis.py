"""Requests made up from the API's own schema, valid and not, against a town in which they find things."""

from contextlib import contextmanager

import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from qcity.lab import researchers
from tests.qcity.lab.bench import SMALL
from tests.support.photos import hung
from tests.support.towns import step
from tests.support.visitors import API, Visitor, say

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


@contextmanager
def application():
    """As in Django's test client, a request must not close the connection that holds the test's transaction."""
    for signal in signals.request_started, signals.request_finished:
        signal.disconnect(close_old_connections)
    try:
        yield WSGIHandler()
    finally:
        for signal in signals.request_started, signals.request_finished:
            signal.connect(close_old_connections)


def test_no_request_finds_a_server_error_or_an_answer_that_the_schema_lacks(town, ana, limit, settings):
    limit(**dict.fromkeys(settings.AUDIENCE_LIMITS, "off"))
    step(town, 2)
    real = {"town": "qcity", "slug": "liam", "day": 1, "seq": 1, "name": "report.html", "table": "drawn"}
    real["key"] = hung(town)
    ids = {"replies": ana.reply().json()["id"], "utterances": say(town, "Hello.").data["text"]}
    kim = researchers.grant("kim")
    ids["lab"] = Visitor(HTTP_AUTHORIZATION=f"Token {kim}").send(f"{API}/lab/experiments/", file=SMALL).json()["id"]
    statuses = set()
    with application() as served:
        for result in schemathesis.openapi.from_wsgi(f"{API}/schema/?format=json", served).get_all_operations():
            operation = result.ok()
            area = operation.path.split("/")[3]
            statuses |= fuzz(operation, real | {"id": ids.get(area)}, kim if area == "lab" else ana.token)
    assert statuses >= {200, 201, 202, 400, 404}


def fuzz(operation, real, token):
    statuses = set()

    @settings(max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode), st.integers(0, 3))
    def attempt(case, astray):
        if astray < 3:
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
        response = case.call(headers={"Authorization": f"Token {token}", "Accept-Encoding": "identity"})
        case.validate_response(response, checks=CHECKS)
        statuses.add(response.status_code)

    attempt()
    return statuses
