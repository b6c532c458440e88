"""An IT1 certificate as one page of HTML, which needs no other file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpad.output.certificate.form import GAME_HEADINGS, NOTICE, Form

_PAGES = Environment(
    loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined
)


def to_html(form: Form) -> str:
    return _PAGES.get_template("page.html").render(form=form, headings=GAME_HEADINGS, notice=NOTICE)
