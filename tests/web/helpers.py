"""A visitor without JavaScript."""

import base64
from pathlib import Path
from uuid import uuid4

import httpx
from bs4 import BeautifulSoup

HOSTILE = [
    '<script>alert("x")</script>',
    '"><img src=x onerror=alert(1)>',
    "=HYPERLINK(1) {{ 7*7 }} </title></svg>",
    "../../etc/Ö'Hara & Co",
]


def words(element):
    return " ".join(element.get_text().split())


class Page:
    def __init__(self, html, status=200):
        self.html, self.status = html, status
        self.soup = BeautifulSoup(html, "html.parser")
        self.text = words(self.soup)

    def rows(self, label):
        rows = self.soup.select(f'[aria-label="{label}"] tbody tr')
        return [[words(cell) for cell in row.select("th, td")] for row in rows]

    @property
    def tiles(self):
        return {words(each.dt): words(each.b) for each in self.soup.select(".tiles > div")}

    @property
    def problem(self):
        found = self.soup.select_one(".problem")
        return found and words(found).removeprefix("Error: ")

    def value(self, name):
        field = self.soup.select_one(f"[name={name}]")
        if field.name == "select":
            return field.select_one("[selected]")["value"]
        return field.get("value", field.text)

    def download(self, suffix):
        link = self.soup.select_one(f'[download$=".{suffix}"]')
        return base64.b64decode(link["href"].split(",")[1])


def attached(**fields):
    """From paths, or from (name, bytes) pairs."""
    return [
        (field, (file.name, file.read_bytes()) if isinstance(file, Path) else file)
        for field, files in fields.items()
        for file in (files if isinstance(files, list) else [files])
    ]


class Visitor(httpx.Client):
    def __init__(self, address, app_state, verify=False):
        super().__init__(
            base_url=address, follow_redirects=True, timeout=60, trust_env=False, verify=verify
        )
        self.address, self.app_state = address, app_state

    def page(self, path, **query):
        answer = self.get(path, params=query or None)
        return Page(answer.text, answer.status_code)

    def submit(self, path, files=None, **fields):
        answer = self.post(path, data=fields, files=files and attached(**files))
        return Page(answer.text, answer.status_code)

    def as_officer(self):
        self.token = self.page(self.app_state.keys.link).value("token")
        return self

    def sign(self, action, files=None, **fields):
        return self.submit(
            f"/desk/{action}", files, **{"token": self.token, "serial": uuid4().hex} | fields
        )

    def publish(self, month, **fields):
        previewed = self.page("/desk/publish", month=month).value("previewed")
        return self.sign("publish", month=month, previewed=previewed, **fields)
