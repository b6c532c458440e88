"""One result for each row, from whichever columns the table has for it."""

import re
from collections.abc import Iterator, Mapping, Sequence

from arpad.formats import header_words, marks, results
from arpad.formats.columns import Layout
from arpad.formats.game_header import COLOURS, LOG, RESULT_FIELDS, SIDES, WINNER_AND_LOSER
from arpad.formats.results import Outcome
from arpad.formats.tidying import result_words
from arpad.formats.tidying.cells import Cells, rows_of
from arpad.formats.tidying.result_words import DRAW, NOBODY, UNFINISHED, WIN, Sides, names_nobody
from arpad.model import Colour, InputError, Score, Status
from arpad.model.errors import MAX_FAULTS
from arpad.model.messages import Message, Setting, assumption
from arpad.model.values import is_blank, quote, score_of

FIRST_COLOUR = "first_colour"
"""A field with the colour of the side that stands first, if it is known."""

_PLAYERS = [f"{side}_{field}" for side in SIDES for field in ("name", "fide_id", "id")]
_DRAWN_ENDING = re.compile(r"(?i)\b(?:draw|drawn|stalemate|repetition)\b")
_CLASHES = {
    ("0", "2"): "0 may be a loss or a draw, and 2 a score or a player",
    ("w", "b"): "W may mean White or a win",
}


class Outcomes:
    """Rewrites one table's results as 1-0 and the like, from the side that stands first.

    A result that cannot be read is replaced by `unread`, and its fault goes to `faults`.
    """

    def __init__(
        self, layout: Layout, header: Sequence[str], unread: str, faults: list[InputError]
    ) -> None:
        self._pair, self._unread, self._faults = layout.pair, unread, faults
        self._labels = {field: header[at] for field, at in layout.fields.items()}
        self._words = [self._words_for(n) for n in (0, 1)]
        scores = [self._labels.get(f"{side}_score", "") for side in SIDES]
        self._only_wins = "draw" not in self._labels and bool(
            re.search("(?i)w[io]n", "".join(scores))
        )
        first, second = (layout.fields.get(f"{side}_name", 0) for side in SIDES)
        self._is_turned = self._pair not in (COLOURS, LOG) and second < first
        self._seen: set[str] = set()
        self._notes: dict[str, None] = {}

    def _words_for(self, n: int) -> frozenset[str]:
        """With white=Home, "Home win" is still understood."""
        meaning = header_words.in_games(self._labels.get(f"{SIDES[n]}_name", ""))
        side = meaning.side if meaning else ""
        words = {self._pair[n], side, header_words.LETTERED.get(side, "")}
        return frozenset(words - {"", *COLOURS, *WINNER_AND_LOSER})

    def settle(self, cells: Cells) -> Iterator[str]:
        """It yields the notes."""
        fields = [
            field for field in (*RESULT_FIELDS, FIRST_COLOUR, "draw_remark") if field in cells
        ]
        has_winner = "winner" in cells or self._pair == WINNER_AND_LOSER
        fields += ["termination"] * (has_winner and "termination" in cells)
        if "winner" in cells and not ("result" in cells or "draw" in cells):
            _settle_exact_winners(cells)
        keys = cells.distinct(fields)
        is_plain = self._pair == COLOURS and fields == ["result"]
        if is_plain and all(results.is_result(text) for (text,) in keys):
            # In one player's record of games, such a word may be about that player.
            if any(text.lower() in ("win", "won", "loss", "lost", "l") for (text,) in keys):
                yield assumption("A result such as 'win' or 'loss' is assumed to be White's")
            return
        said = {key: dict(zip(fields, key, strict=True)) for key in keys}
        found = {key: self._outcome(row, ()) for key, row in said.items()}
        # A winner such as "1" or "White" may also be a player's id or name.
        winners = {row["winner"] for key, row in said.items() if found[key] and row.get("winner")}
        namesakes = {text for field in _PLAYERS for text in cells.among(field, winners)}
        self._require_one_code(cells, list(said.values()), namesakes)
        texts = {
            key: results.text_of(outcome)
            for key, outcome in found.items()
            if outcome and said[key].get("winner") not in namesakes
            if not (said[key].get("winner") and self._unsure_of(said[key]))
        }
        if len(texts) == len(keys):
            cells.translate(fields, "result", texts)
        else:
            cells["result"] = list(self._by_players(cells, fields, texts))
        cells.drop(*RESULT_FIELDS[1:])
        yield from self._notes

    def _unsure_of(self, row: Mapping[str, str]) -> bool:
        """Beside a result, a winner's name still has to be checked against it."""
        return "result" in row and not result_words.of_winner(row["winner"], self._sides(row, ()))

    def _by_players(
        self, cells: Cells, fields: list[str], texts: Mapping[tuple[str, ...], str]
    ) -> Iterator[str]:
        people = rows_of(cells, _PLAYERS)
        for at, key in enumerate(rows_of(cells, fields)):
            if key in texts:
                yield texts[key]
                continue
            row, p = dict(zip(fields, key, strict=True)), people[at]
            if outcome := self._outcome(row, ((p[0], p[1] or p[2]), (p[3], p[4] or p[5]))):
                yield results.text_of(outcome)
            elif not any(p):  # A row of totals, say, which is passed over as it is.
                yield "" if self._unread == "*" else self._unread
            else:
                if len(self._faults) < MAX_FAULTS:
                    self._faults.append(self._fault(row, cells, at))
                yield self._unread

    def _sides(self, row: Mapping[str, str], players: Sequence[tuple[str, str]]) -> Sides:
        colour = Colour.WHITE if self._pair == COLOURS else row.get(FIRST_COLOUR)
        return Sides(self._words, Colour(colour) if colour else None, players)

    def _outcome(
        self, row: Mapping[str, str], players: Sequence[tuple[str, str]]
    ) -> Outcome | None:
        sides, drawn = self._sides(row, players), _says_yes(row.get("draw", ""))
        if self._pair == WINNER_AND_LOSER:
            drawn = _shows_a_draw(row) or drawn
            found = _of_the_winner(row.get("result", ""), sides, bool(drawn))
        elif "white_score" in row or "black_score" in row:
            found = self._of_scores(row, sides, bool(drawn))
        else:
            found = self._of_result_and_winner(row, sides)
        if drawn:
            return DRAW if found in (DRAW, UNFINISHED) else None
        return None if drawn is None and "result" not in row else found

    def _of_result_and_winner(self, row: Mapping[str, str], sides: Sides) -> Outcome | None:
        text, name = row.get("result", ""), row.get("winner", "")
        winner = result_words.of_winner(name, sides) if name else UNFINISHED
        if not text:
            drawn = not name and _DRAWN_ENDING.search(row.get("termination", ""))
            return DRAW if drawn else winner
        result = self._of_result(text, sides)
        if winner in (None, UNFINISHED):
            # "Win" beside a winner who is not understood must not pass for the first side's.
            whites = self._pair == COLOURS and text[0].isdigit()
            return None if name and not winner and names_nobody(text) and not whites else result
        if names_nobody(text) or result is None:
            unplayed = marks.UNPLAYED.search(text) and "time" not in text.lower()
            return winner and (winner._replace(status=Status.FORFEIT) if unplayed else winner)
        agree = winner and (result.score is winner.score or result.status is Status.FORFEIT)
        return result if agree else None

    def _of_result(self, text: str, sides: Sides) -> Outcome | None:
        found = result_words.of_result(text, sides)
        if not found or (found.score in (None, Score.DRAW) and found.black_score is None):
            return found
        label, first = quote(self._labels["result"]), quote(self._labels.get("white_name", ""))
        if results.gives_both_scores(text) and sides.first_colour is Colour.BLACK:
            if self._pair == LOG:
                note = (
                    "A result such as 1-0 is assumed to give White's score first. If it gives the "
                    "player's own first, give {}"
                )
                own = Setting("columns", f"player_score={self._labels['result']}")
                self._notes[assumption(note, own)] = None
                return results.reversed_outcome(found)
            note = (
                "A result such as 1-0 is assumed to start with the player under {}, even as Black"
            )
            self._notes[assumption(note, first)] = None
        elif self._pair == LOG and results.gives_both_scores(text) and not sides.first_colour:
            note = (
                "Without a colour, a result such as 1-0 is assumed to start with the log's player"
            )
            self._notes[assumption(note)] = None
        elif self._is_turned and results.gives_both_scores(text):
            note = "A result such as 1-0 is assumed to start with the player under {}"
            self._notes[assumption(note, first)] = None
        elif text == "2":
            note = "Under {}, 1 is assumed to mean that the first player won, and 2 the second"
            self._notes[assumption(note, label)] = None
        elif self._pair not in (COLOURS, LOG) and names_nobody(text):
            note = "A result such as 1 or 'win' is assumed to be that of the player under {}"
            self._notes[assumption(note, first)] = None
        return found

    def _of_scores(self, row: Mapping[str, str], sides: Sides, drawn: bool) -> Outcome | None:
        one, other = (_as_a_score(row.get(f"{side}_score", "")) for side in SIDES)
        if not ({one, other} - {"", "0"}) and (drawn or (self._only_wins and (one or other))):
            return DRAW if drawn else None
        if one and other and (both := results.outcome_of(f"{one}-{other}")):
            return both
        mine = result_words.of_result(one, sides)
        theirs = result_words.of_result(other, sides)
        theirs = theirs and results.reversed_outcome(theirs)
        if not (one and other):
            return mine if one else theirs
        return mine if mine == theirs else None

    def _require_one_code(
        self, cells: Cells, rows: list[dict[str, str]], namesakes: set[str]
    ) -> None:
        """Some codes are plain alone, but show together that they may all be misread."""
        field = "result" if "result" in cells else "winner"
        self._seen |= {
            row[field].lower() for row in rows if len(row.get(field, "")) == 1
        } - namesakes
        clashes = dict(_CLASHES)
        if field == "winner":
            clashes = {("0", n): "0 may be a draw, a loss or a player" for n in "12"}
        elif self._pair == COLOURS:
            return
        for pair, doubt in clashes.items():
            if self._seen.issuperset(pair):
                both = " and ".join(map(str.upper, pair))
                cause = f"the column {quote(self._labels[field])} holds both {both}, so {doubt}"
                at = next(n for n, text in enumerate(cells[field]) if text.lower() in pair)
                remedy = "Write 1-0, 1/2-1/2 or 0-1, or the winner's name"
                raise InputError(cause, remedy, cells.place(at))

    def _fault(self, row: Mapping[str, str], cells: Cells, at: int) -> InputError:
        said = {field: row[field] for field in RESULT_FIELDS if row.get(field)}
        if list(said) == ["result"]:
            error = results.unknown_result(said["result"], cells.place(at))
            if self._pair != COLOURS and re.match("(?i)white|black", said["result"]):
                advice = Message("The row gives no colours. Name their columns with {columns}")
                return InputError(error.cause, advice, error.place)
            return error
        told = " and ".join(f"{quote(text)} under {self._labels[f]}" for f, text in said.items())
        remedy = (
            "Write 1, 1/2 or 0 for each player's score, or the name of one player as the winner"
        )
        if {"result", "winner"} <= said.keys():
            remedy = "Make the result and the winner agree"
        if self._pair == WINNER_AND_LOSER:
            remedy = "Write yes for a draw, and no or nothing for a win"
        cause = f"{told} {'give' if len(said) > 1 else 'gives'} an unknown result"
        return InputError(cause, remedy, cells.place(at))


def _settle_exact_winners(cells: Cells) -> None:
    """Only for speed: most winners are spelt just as one of their row's players is."""
    winners = {text for (text,) in cells.distinct(["winner"]) if text}
    named = cells.among("white_name", winners) | cells.among("black_name", winners)
    if plain := {text for text in named if text.isdigit() or not header_words.side_named(text)}:
        cells["winner"] = [
            ("1-0" if text == one else "0-1" if text == other else text) if text in plain else text
            for text, one, other in rows_of(cells, ("winner", "white_name", "black_name"))
        ]


def _shows_a_draw(row: Mapping[str, str]) -> bool:
    """Whether a winner and a loser have equal scores or half a point, or a remark says so."""
    one, other = (row.get(f"{side}_score", "") for side in SIDES)
    halves = Score.DRAW in (score_of(one), score_of(other)) and not (one and other)
    level = bool(one) and _as_a_score(one) == _as_a_score(other)
    remarked = result_words.of_winner(row.get("draw_remark", ""), NOBODY) == DRAW
    return halves or level or remarked or bool(_DRAWN_ENDING.search(row.get("termination", "")))


def _of_the_winner(text: str, sides: Sides, drawn: bool) -> Outcome | None:
    """Beside a winner and a loser, 0-1 only shows that the winner had Black."""
    if not text:
        return DRAW if drawn else WIN
    found = result_words.of_result(text, sides)
    if found and found.score is Score.LOSS:
        return results.reversed_outcome(found) if results.gives_both_scores(text) else None
    return found or (WIN if result_words.PLAYED_OUT.fullmatch(text) else None)


def _says_yes(text: str) -> bool | None:
    """Of a column of draws. None is a cell that is not understood."""
    said = marks.ANSWERS.get(text.lower().removesuffix(".0"))
    if is_blank(text) or said is False:
        return False
    return True if said or result_words.of_winner(text, NOBODY) == DRAW else None


def _as_a_score(text: str) -> str:
    """A column such as "White won" may hold yes and no."""
    score = score_of(text)
    if score is not None:
        return results.SCORE_TEXTS[score]
    said = None if text == "-" else marks.ANSWERS.get(text.lower())
    return text if said is None else str(int(said))
