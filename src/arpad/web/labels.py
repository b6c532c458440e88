"""The labels of the forms' fields and of the desk's parts. Pages and messages both use these."""

from typing import NamedTuple

Labels = dict[str, str]
"""A form's labels, each under the name of the setting that its field gives."""

_READING: Labels = {
    "reports": "Reports",
    "broadcast": "Lichess broadcast",
    "type": "Type",
    "time_control": "Rate of play",
    "date": "First day",
    "match_games": "Games in a match",
    "date_order": "Order of dates",
    "encoding": "Encoding",
    "fast_classic": "FIDE has approved it as fast classic",
    "approved_format": "FIDE has approved its format",
}
_OTHER_RULES: Labels = {
    "rules": "Month of the rules",
    "cap": "No 400-point rule",
    "floor": "No rating floor",
}

CALCULATOR: Labels = _OTHER_RULES | {
    "player": "Your name or FIDE id",
    "rating": "Your rating",
    "k": "K",
    "born": "Birth year",
    "games_played": "Games in your career",
    "peak": "Peak rating",
    "next": "Next opponent",
    "type": "List",
    "formula": "The formula",
    "date": _READING["date"],
    "end": "Last day",
    "on_list": "Rated on the list of",
    "standard": "Your standard rating",
    "target": "Target rating",
    "remaining": "Games still to play",
}
OWN_FACTS: Labels = {
    "player": "Your name",
    **{name: CALCULATOR[name] for name in ("k", "born", "games_played", "peak")},
}
"""The fields that the report page's answer has."""
CLOSING = "prizes", "by", "name", "city", "arbiter", "end", "round_dates"
"""The report page's fields for prizes and for the TRF, which have a fold of their own."""
REPORT: Labels = {
    **_READING,
    **_OTHER_RULES,
    "rating_list": "Rating list",
    "columns": "Columns",
    "month": "Events that end in",
    "on_list": CALCULATOR["on_list"],
    "undated": "I do not know the date",
    "list_month": "Month of the rating list",
    "kind": "Kind of event",
    "host": "Host federation",
    "system": "Pairing system",
    "rounds": "Rounds in all",
    "prizes": "Prize groups",
    "by": "Rank the groups by",
    "name": "Event’s name",
    "city": "City",
    "arbiter": "Chief arbiter",
    "end": CALCULATOR["end"],
    "round_dates": "Rounds’ dates",
    "formula": "The formula in place of FIDE’s table",
}
FIT: Labels = {
    "games": "Games",
    "anchors": "Anchors",
    "file_ratings": "Take the level from the games’ own ratings",
    "over_time": "A curve for each player, over time",
    "follow": "Players to draw",
    "at": "Rank on",
    "start": "Mean rating",
    "scale": "Scale",
    "advantage": "White’s advantage",
    "prior": "No prior",
    "by_pool": "Fit each speed apart",
    "columns": "Columns",
    "date_order": _READING["date_order"],
    "encoding": _READING["encoding"],
}
STRENGTH: Labels = {
    "pgn": "Games to judge",
    "user": "User name",
    "site": "Playing site",
    "player": "Judge this player",
    "side": "Your side",
    "speed": "Speed, if not named",
    "date_order": _READING["date_order"],
    "limit": "Games, at most",
}
FOLLOW: Labels = {
    "type": "List",
    "federation": "Federation",
    "limit": "Players shown",
    "women": "Women",
    "juniors": "Juniors",
    "played": "Only those who played",
}
CONVERT: Labels = {"rating": "Rating", "from_pool": "From", "to_pool": "To"}

REASON: Labels = {"reason": "Reason"}
START: Labels = {
    "rating_list": "Opening list",
    "month": "In force in",
    "type": "Type of its ratings",
    "federation": "Only this federation",
    "encoding": _READING["encoding"],
    "empty": "Start without a list",
    "club": "Kind of list",
    "columns": REPORT["columns"],
}
ADD: Labels = {
    **_READING,
    **REASON,
    "month": "Rate on the list of",
    "replaces": "Replaces event number",
    "new": "This is a new event",
    "columns": REPORT["columns"],
}
MEMBERS: Labels = {"table": "List of members", **{n: START[n] for n in ("encoding", "columns")}}
PUBLISH: Labels = REASON | {
    "month": "Every list up to",
    "confirm": "Go ahead",
    "new_readings": "Lists from Arpad 0.3",
}
PLAYER: Labels = REASON | {
    "player": "Name, id or @number",
    "name": "Name",
    "id": "Id",
    "born": "Birth year",
    "sex": "Sex",
    "federation": "Federation",
    "title": "Title",
    "rating": "Rating",
    "k": "K",
    "month": "On the list of",
    "type": "Type",
    "into": "The player to keep",
    "event": "Event",
    "status": "Status",
    "public": "On the public pages",
}
GAME: Labels = {
    "white": "White",
    "black": "Black",
    "new_white": "White’s name",
    "new_black": "Black’s name",
    "result": "Result",
    "date": "Day",
    "event": "Event",
    "again": "They played again",
}
RULES: Labels = REASON | {
    "starting_rating": "Starting rating",
    "k_newcomer": "K for a newcomer",
    "newcomer_games": "Games as a newcomer",
    "k_established": "K for everyone else",
    "k_junior": "K for a junior",
    "k_top": "K from a rating of 2400",
    "minimum_games": "Games needed",
    "inactive_after_months": "Months until inactive",
    "season_starts": "A season begins in",
    "one_list": "One list for all speeds",
    "report_ratings": "Take new players’ ratings from files",
    "floor": "Lowest rating",
    "floor_holds": "Ratings stop at the lowest",
    "cap": "Widest gap",
    "k_times_games": "Most for K times games",
    "minimum_minutes": "Minutes for a standard game",
    "minimum_blitz_minutes": "Minutes for a blitz game",
    "pool_months": "Months toward a first rating",
    "imaginary_opponent": "Imaginary opponent",
    "closing_days": "Days before a list closes",
    "compression": "Raise ratings in March 2024",
    "month": "From the list of",
}
"""In the order of the form."""


class Link(NamedTuple):
    label: str
    address: str | None = None


DESK = {
    "start": Link("Start a book", "/desk"),
    "games": Link("Enter games", "/desk/games"),
    "members": Link("Members", "/desk/members"),
    "add": Link("Add reports", "/desk"),
    "settle": Link("Settle names", "/desk#state"),
    "undo": Link("Undo", "/desk#undo"),
    "publish": Link("Publish", "/desk/publish"),
    "events": Link("Correct an event", "/desk/events"),
    "player": Link("Correct a player", "/desk/player"),
    "rules": Link("Rules", "/desk/rules"),
    "log": Link("Log", "/desk/log"),
}
"""The desk's pages, and the sections of its first page."""

ACTIONS = {
    "Book.remove": "Remove it",
    "Book.restore": "Bring it back",
    "Book.edit": "Details",
    "Book.set": "Set a rating or K",
    "Book.unset": "Withdraw the last figure set",
    "Book.merge": "Merge with another player",
}
"""The button or the form that runs a command, where a page has several."""
