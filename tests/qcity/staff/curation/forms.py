"""Opening the admin's forms and sending them as a browser would."""

from html.parser import HTMLParser

from django.urls import reverse


def url(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def of(row, view="change"):
    return url(row, view, row.pk)


class Form(HTMLParser):
    """The last form on a page, with what a browser would send of it."""

    def __init__(self, client, address, response=None):
        super().__init__()
        self.client, self.address, self.values, self.open = client, address, {}, None
        self.response = response or client.get(address)
        self.text = self.response.text
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.values = {}
        elif tag == "input" and given["type"] in ("checkbox", "radio"):
            if "checked" in given:
                self.values[given["name"]] = given.get("value", "on")
        elif tag == "input" and "name" in given:
            self.values[given["name"]] = given.get("value", "")
        elif tag in ("select", "textarea"):
            self.open = given["name"]
        elif tag == "option" and ("selected" in given or self.open not in self.values):
            self.values[self.open] = given["value"]

    def handle_data(self, data):
        if self.open and self.lasttag == "textarea":
            self.values[self.open] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None

    def send(self, **changes):
        """The page that comes back. A change to None unticks a box."""
        values = {name: value for name, value in (self.values | changes).items() if value is not None}
        data = {name: v.replace("\n", "\r\n") if isinstance(v, str) else v for name, v in values.items()}
        return Form(self.client, self.address, self.client.post(self.address, data, follow=True))


def submit(client, address, **changes):
    return Form(client, address).send(**changes)
