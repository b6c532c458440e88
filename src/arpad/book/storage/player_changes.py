"""The officer's changes to a player's details, and to who is who."""

import json
import re
from collections import Counter
from collections.abc import Mapping

from arpad.book.storage import membership, players, reported_details, reports
from arpad.book.storage.co_appearances import CoAppearances
from arpad.book.storage.membership import Role
from arpad.book.storage.players import DETAILS, PRESENT, Member
from arpad.book.storage.possible_duplicates import Likeness, open_doubts, raise_doubts
from arpad.book.storage.reports import ReportHeader
from arpad.book.storage.store import LogEntry, Store, among, month_of
from arpad.formats import fields
from arpad.identity import names
from arpad.model import InputError, Month, values
from arpad.model.messages import Command, Message
from arpad.model.values import quote, some

_STATUS = "status"
"""Among the details that a merge has lent: the player who was kept had been a guest."""


def _first_month(store: Store, number: int) -> Month | None:
    """The first published list that may depend on who this player is."""
    month = store.value(
        """SELECT min(month) FROM (
            SELECT month FROM standing WHERE player IN (SELECT value FROM json_each(?1))
            UNION ALL SELECT month FROM entrant JOIN part USING (report)
            WHERE player IN (SELECT value FROM json_each(?1)))""",
        among(store.aliases(number)),
    )
    return month_of(month) if month else None


def edit(store: Store, player: Member, typed: Mapping[str, object], reason: str | None) -> LogEntry:
    """Change details. An empty text clears one."""
    if not typed:
        remedy = Message("Give a detail, such as {name} or {born}")
        raise InputError("there is nothing to change", remedy)
    texts = {field: values.clean(str(value)) for field, value in typed.items()}
    role, public = texts.pop("status", None), texts.pop("public", None)
    details = {field: _detail(field, text) for field, text in texts.items()}
    if other := players.other_bearer(store, player, details.get("id")):
        merging = Command("Book.merge", (player.handle, other.handle))
        remedy = Message("If they are one person, use {}", merging)
        raise InputError(f"that id belongs to {other}", remedy)
    namesakes = _rename(store, player, str(details["name"])) if "name" in details else []
    players.update(store, player.number, {**details, "edited": 1})
    reported_details.mark(store, player.number, details, reported=False)
    if "born" in details:
        players.update(store, player.number, {"born_given": int(details["born"] is not None)})
        store.touch(_first_month(store, player.number))
    changes = [
        f"{field} {getattr(player, field) or 'none'} -> {value or 'none'}"
        for field, value in details.items()
    ]
    if (role, public) != (None, None):  # That must outlast the player's last game.
        players.update(store, player.number, {"member": 1})
    changes += membership.change(store, player.number, role, public)
    lines = [f"{player}: {'; '.join(changes)}"]
    if namesakes:
        lines.append(f"That is also the name of {some(namesakes)}")
    return store.log("edit", "\n".join(lines), reason)


def _rename(store: Store, player: Member, name: str) -> list[Member]:
    """Remember the old name. Return those who have the new one, and may be the same person."""
    if names.same(name, player.name):
        return []
    row = player.number, player.name, store.next_entry
    store.db.execute("INSERT OR IGNORE INTO former_name VALUES (?, ?, ?)", row)
    may_be = names.sieve([name])
    everyone = store.db.execute(f"SELECT number, name FROM player WHERE {PRESENT}")
    bearers = (n for n, theirs in everyone if may_be(theirs) and names.same(name, theirs))
    others = sorted(set(map(store.person, bearers)) - {player.number})
    raise_doubts(store, player.number, ((other, Likeness.NAMESAKE) for other in others))
    return players.members(store, others)


def _detail(field: str, text: str) -> object:
    if not text and field != "name":
        return None
    value = {
        "name": str,
        "id": fields.player_id,
        "title": fields.title,
        "federation": lambda text: text.upper() if re.fullmatch("[A-Za-z]{3}", text) else None,
        "sex": fields.sex,
        "born": values.parse_birth_year,
    }[field](text)  # type: ignore[operator]
    if not value:
        examples = {"name": "'Berg, Ida'", "id": "1503014", "title": "FM or WGM", "sex": "F or M"}
        examples["federation"] = "NOR"
        raise InputError(
            f"{quote(text)} is not a usable {field}", f"Write it like {examples[field]}"
        )
    return value


def merge(store: Store, duplicate: Member, kept: Member, reason: str | None) -> LogEntry:
    """`duplicate` was `kept` all along, who gains the details that they lacked."""
    return store.log("merge", _merge(store, duplicate, kept), reason)


def merge_doubts(store: Store, reason: str | None) -> LogEntry:
    """Merge each player in doubt who resembles only one other, and is the only one to do so."""
    doubts = open_doubts(store)
    named = Counter(each.number for doubt in doubts for each in (doubt.player, doubt.other))
    plain = [d for d in doubts if named[d.player.number] == named[d.other.number] == 1]
    if not plain:
        remedy = Message("To see who is in doubt, use {}", Command("Book.doubts"))
        raise InputError("no player in doubt resembles just one other", remedy)
    return store.log("merge", "\n".join(_merge(store, d.player, d.other) for d in plain), reason)


def _merge(store: Store, duplicate: Member, kept: Member) -> str:
    if duplicate.number == kept.number:
        raise InputError(f"both names refer to {kept}", "Name two different players")
    if event := CoAppearances(store).against(duplicate.number, kept.number):
        raise InputError(
            f"{duplicate} and {kept} are two players in {quote(event)}",
            "If they are one person, correct that report and add it again",
        )
    lent = {field: getattr(duplicate, field) for field in DETAILS if not getattr(kept, field)}
    lent = {field: value for field, value in lent.items() if value}
    sql = "SELECT born_given, vouched FROM player WHERE number = ?"
    born_given, vouched = store.row(sql, duplicate.number)
    if born_given and "born" in lent:
        lent["born_given"] = born_given
    if vouched or "born_given" in lent:  # Either bears on the past of the player who is kept.
        store.touch(_first_month(store, kept.number))
    store.touch(_first_month(store, duplicate.number))
    players.update(store, kept.number, lent)
    taken_over = [_STATUS] * membership.merge(store, duplicate.number, kept.number)
    reported_details.lend(store, duplicate.number, kept.number, lent.keys() & DETAILS)
    players.update(
        store,
        duplicate.number,
        {"merged_into": kept.number, "lent": json.dumps([*lent, *taken_over])},
    )
    text = f"{_rated(store, duplicate)} is merged into {_rated(store, kept)}"
    return text.removesuffix(",")


def _rated(store: Store, player: Member) -> str:
    rating = players.latest_rating(store, player.number)
    return f"{player}, rated {rating}," if rating else str(player)


def _unmerge(store: Store, duplicate: Member, reason: str | None) -> LogEntry:
    kept = players.member(store, store.merged[duplicate.number])
    lent = json.loads(store.value("SELECT lent FROM player WHERE number = ?", duplicate.number))
    returned: dict[str, object] = {
        f: None for f in DETAILS if f in lent and getattr(kept, f) == getattr(duplicate, f)
    }
    if "born" in returned:
        returned["born_given"] = 0
    store.touch(_first_month(store, store.person(kept.number)))
    players.update(store, kept.number, returned)
    if _STATUS in lent:
        own = membership.of(store, kept.number)
        membership.save(store, kept.number, own._replace(role=Role.GUEST, since=None))
    players.update(store, duplicate.number, {"merged_into": None, "lent": None})
    del store.merged[duplicate.number]
    reported_details.refresh(store, (kept.number, duplicate.number))
    return store.log("separate", f"{duplicate} is no longer merged into {kept}", reason)


def keep_apart(store: Store, player: Member, other: Member | None, reason: str | None) -> LogEntry:
    """Settle that a player is not `other`, or none of those they resemble. A merge is undone."""
    settled = store.db.execute(
        """UPDATE doubt SET settled = ?1 WHERE settled IS NULL AND player = ?2
        AND (?3 IS NULL OR other IN (SELECT value FROM json_each(?3)))""",
        (store.next_entry, player.number, other and among(store.aliases(other.number))),
    )
    if player.number in store.merged:
        return _unmerge(store, player, reason)
    if not settled.rowcount:
        raise InputError(
            f"{player} is neither in doubt nor merged into anyone",
            Message("If someone else played one of their events, name it with {event}"),
        )
    return store.log(
        "separate", f"{player} is not {other}" if other else f"{player} is a new player", reason
    )


def reassign(store: Store, player: Member, event: ReportHeader, reason: str | None) -> LogEntry:
    """An event matched to `player` was played by someone else, who becomes a new player."""
    numbers = reports.player_numbers(store, event.id)
    if player.number not in numbers:
        cause = f"{player} is not in {quote(event.tournament.name)}"
        history = Command("Book.player", (player.handle,))
        raise InputError(cause, Message("To see their events, use {}", history))
    position = numbers.index(player.number)
    shown = reports.reported(store, event.id)[position]
    # The id goes with the event only if the book has it from nowhere else.
    sql = """SELECT count(*) FROM entrant JOIN report USING (report)
        WHERE player = ? AND entrant.id = ? AND withdrawn IS NULL"""
    if (shown.id is not None and shown.id == player.id) and (
        "id" not in reported_details.of(store, player.number)
        or store.value(sql, player.number, shown.id) > 1
    ):
        cause = f"the report gives the id of {player}"
        raise InputError(cause, "Correct the id in the report, and add it again")
    other = players.create(store, shown)
    players.update(store, other.number, {"member": 1})
    store.db.execute(
        "UPDATE entrant SET player = ? WHERE report = ? AND seat = ?",
        (other.number, event.id, position),
    )
    reported_details.refresh(store, [player.number])
    for part in reports.parts(store, event.id):
        store.touch(part.month)
    text = f"Event {event.event}, {event.tournament.name}, was played by {other}, not {player}"
    return store.log("separate", text, reason)
