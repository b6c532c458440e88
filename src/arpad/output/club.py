"""Single games, the members and a season's table, as text and as plain data."""

from collections.abc import Sequence

from arpad.book.importing.single_games import DayGame, GameChange
from arpad.book.lists.season import Season, SeasonLine
from arpad.book.storage.membership import Public, Role
from arpad.book.storage.players import Person
from arpad.model import RatingType
from arpad.model.values import count
from arpad.output import book
from arpad.output.records import Record
from arpad.output.text import paragraph, table

PUBLIC = {
    Public.ALL: "shown",
    Public.NO_YEAR: "shown without year of birth",
    Public.HIDDEN: "hidden",
}


def change_text(change: GameChange) -> str:
    game = change.game
    if not change.entry:
        return paragraph(f"Nothing changed. {game} is already game {game.number} of {game.date}.")
    doubts = [book.doubts_text(change.doubts)] if change.doubts else []
    return "\n\n".join([book.entry_text(change.entry), *doubts])


def game_record(game: DayGame) -> Record:
    return game._asdict() | {
        "date": str(game.date),
        "white": game.white.name,
        "black": game.black.name,
    }


def change_record(change: GameChange) -> Record:
    return {
        "changed": change.entry is not None,
        "game": game_record(change.game),
        "players": [
            {
                "name": each.player.name,
                "number": each.player.number,
                "previous_rating": each.previous,
                "rating": each.rating,
                "change": each.change,
            }
            for each in change.ratings
        ],
        "doubts": [book.doubt_record(doubt) for doubt in change.doubts],
        "notes": list(change.notes),
    }


def games_text(games: Sequence[DayGame]) -> str:
    if not games:
        return "The book has no game on that day."
    rows = [[str(g.number), g.white.name, g.result, g.black.name, g.event] for g in games]
    return table(["No.", "White", "Result", "Black", "Event"], rows, "><<<<", name=4)


def members_text(people: Sequence[Person]) -> str:
    if not people:
        return "Nobody is in the book yet."
    rows = [
        [each.player.handle, each.player.name, each.status, PUBLIC[each.public]] for each in people
    ]
    return table(["No.", "Player", "Status", "On the public pages"], rows, "><<<", name=1)


def member_record(person: Person) -> Record:
    return person.player._asdict() | {"status": person.status, "public": person.public}


def gain(line: SeasonLine) -> str:
    return f"{line.change:+}{', new' if line.new else ''}"


def season_text(season: Season) -> str:
    kind = "" if season.type is RatingType.STANDARD else f", {season.type}"
    heading = f"{season.span.in_words}{kind}"
    if not season.players:
        return f"{heading}: no games were played."
    rows = [
        [
            line.player.name + (" (guest)" if line.status is Role.GUEST else ""),
            *map(str, (line.games, line.wins, line.draws, line.losses)),
            f"{line.points:.1f}",
            f"{line.change:+}" if line.change else "0",
            str(line.rating or "none"),
        ]
        for line in season.players
    ]
    header = ["Player", "Games", "Won", "Drawn", "Lost", "Points", "Change", "Rating"]
    named = {
        "Most improved": [f"{e.player.name} ({gain(e)})" for e in season.most_improved],
        "Most active": [f"{e.player.name} ({count(e.games, 'game')})" for e in season.most_active],
    }
    lines = [
        paragraph(f"{what}: {'; '.join(who)}.", "", "  ") for what, who in named.items() if who
    ]
    return "\n\n".join([heading, table(header, rows, "<>>>>>>>"), "\n".join(lines)]).rstrip()


def _line_record(line: SeasonLine) -> Record:
    figures = "games", "wins", "draws", "losses", "change", "rating", "new", "status"
    return {
        "name": line.player.name,
        **{name: getattr(line, name) for name in figures},
        "points": float(line.points),
        "number": line.player.number,
    }


def season_record(season: Season) -> Record:
    return {
        "from": str(season.span.first),
        "to": str(season.span.last),
        "type": season.type,
        "players": [_line_record(line) for line in season.players],
        "most_improved": [line.player.name for line in season.most_improved],
        "most_active": [line.player.name for line in season.most_active],
        "notes": list(season.notes),
    }
