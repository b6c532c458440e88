"""Writing the certificate of an achieved norm to a file."""

from pathlib import Path

from arpad import saving
from arpad.fide.norms.norm import Norm
from arpad.formats.files import FilePath
from arpad.model import InputError, Place
from arpad.model.messages import Message, joined
from arpad.model.values import some
from arpad.output import norms
from arpad.output.certificate.form import form_of
from arpad.output.certificate.page import to_html
from arpad.output.certificate.sheet import to_xlsx
from arpad.tournament.norms import Norms


def write_certificate(found: Norms, path: FilePath) -> list[str]:
    """Write the IT1 of the one norm that was achieved, as .html or .xlsx. Return its blanks."""
    if (suffix := Path(path).suffix.lower()) not in (".html", ".xlsx"):
        cause = "a certificate is a page to print or an Excel file"
        raise InputError(cause, "End its name in .html or .xlsx", Place(str(path)))
    form = form_of(found, _only_achieved(found))
    content = to_html(form).encode(errors="replace") if suffix == ".html" else to_xlsx(form)
    with saving.replacing(Path(path)) as draft:
        draft.write_bytes(content)
    return form.blanks


def _only_achieved(found: Norms) -> Norm:
    if len(found.achieved) == 1:
        return found.achieved[0]
    if found.achieved:
        made = some(f"{norm.title} for {norm.name}" for norm in found.achieved)
        raise InputError(f"there are several norms ({made})", Message("Give {player} and {title}"))
    rule = "a certificate is made only for an achieved norm"
    if len(found.norms) != 1:
        raise InputError(
            f"{rule}, and there is none", Message("To see why, give {player} and {title}")
        )
    (norm,) = found.norms
    why = joined(" ", norms.deciding(norm))
    raise InputError(f"{rule}, and this one is {norm.verdict}", why)
