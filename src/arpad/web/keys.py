"""The secret keys that show a request to be the officer's own."""

import secrets


class Keys:
    """Three secrets, new at each start, so that one that is seen does not give away the others."""

    def __init__(self) -> None:
        self.secret, self.cookie, self.token = (secrets.token_urlsafe(32) for _ in range(3))

    @property
    def link(self) -> str:
        return f"/desk/enter?key={self.secret}"


def fits(given: str | None, key: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), key.encode())
