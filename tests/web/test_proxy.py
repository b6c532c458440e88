"""The desk behind nginx and HTTPS, with the configuration that the manual gives."""

import os
import shutil
import socket
import ssl
import subprocess
import time

import pytest

from arpad import Book
from tests.builders import EXAMPLES
from tests.web.helpers import Visitor

NAME = "ratings.example.org"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def proxied(serve, tmp_path, required):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        required("this test needs nginx and openssl")
    book = Book.create(tmp_path / "club.arpad", club=True)
    direct, port = serve(book, hosts=[NAME]), free_port()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-keyout privkey.pem -out fullchain.pem"
    command = f"openssl {request} -addext subjectAltName=IP:127.0.0.1 {files}"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    site = (
        (EXAMPLES / "nginx.conf")
        .read_text()
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace(f"/etc/letsencrypt/live/{NAME}", str(tmp_path))
        .replace("http://127.0.0.1:8000", direct.address)
    )
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {tmp_path / 'pid'}; events {{}}"
    user = "user root;" * (os.geteuid() == 0)
    (tmp_path / "conf").write_text(f"{user} {alone} http {{ {folders} {site} }}")
    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "conf"]) as process:
        while not (tmp_path / "pid").exists():
            assert process.poll() is None
            time.sleep(0.02)
        trusted = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        with Visitor(f"https://127.0.0.1:{port}", direct.app_state, trusted) as visitor:
            host = f"{NAME}:{port}"
            visitor.headers.update({"Host": host, "Origin": f"https://{host}"})
            yield visitor, book
        process.terminate()


def test_the_secretary_enters_a_game_and_adds_a_file(proxied):
    visitor, book = proxied
    assert visitor.page("/desk/games").status == 403
    entered = visitor.get(visitor.app_state.keys.link)
    assert (entered.url.scheme, entered.url.path) == ("https", "/desk/games")
    assert "Secure" in entered.history[0].headers["set-cookie"]
    assert entered.headers["server"].startswith("nginx")

    officer = visitor.as_officer()
    page = officer.sign("games", new_white="Ann", new_black="Bob", result="1-0")
    assert "Ann is rated 1530 (+30)" in page.text
    # Over nginx's usual limit of 1 MB.
    table = b"date,white,black,result\n2026-03-03,Cy,Di,1-0\n" + b",,,\n" * 300_000
    assert "added" in officer.sign("add", {"reports": ("games.csv", table)}).text
    assert len(book.events()) == 2
    assert len(visitor.page("/").rows("Ranking")) == 4


def test_other_names_and_other_sites_are_still_refused(proxied):
    officer = proxied[0].as_officer()
    assert officer.get("/list", headers={"Host": "other.example.org"}).status_code == 400
    officer.headers["Origin"] = "https://other.example.org"
    assert officer.sign("games", new_white="Ann", new_black="Bob", result="1-0").status == 403
    assert not proxied[1].events()


def test_the_manual_shows_this_configuration():
    manual = (EXAMPLES.parent / "docs/hosting.md").read_text("utf-8")
    assert f"```nginx\n{(EXAMPLES / 'nginx.conf').read_text()}```" in manual
