"""How many small tables of names in Windows's code pages are decoded rightly.

Usage: uv run --group peers python -m benchmarks.decoding
"""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import chardet
import charset_normalizer
from faker import Faker

from arpad.formats import files

_WESTERN = "de_DE fr_FR es_ES pt_BR it_IT nl_NL sv_SE no_NO da_DK fi_FI is_IS ga_IE"
# Each group's code page, and its clubs. A club's members come from one or more countries.
GROUPS = {
    "Western": ("cp1252", _WESTERN.split()),
    "Western, mixed": ("cp1252", [_WESTERN] * 3),
    "Central": ("cp1250", ["cs_CZ", "pl_PL", "hu_HU", "hr_HR", "sl_SI", "sk_SK"]),
    "Cyrillic": ("cp1251", ["ru_RU", "uk_UA", "bg_BG"]),
    "Turkish": ("cp1254", ["tr_TR"]),
    "Baltic": ("cp1257", ["lt_LT", "lv_LV", "et_EE"]),
    "Greek": ("cp1253", ["el_GR"]),
    "Hebrew": ("cp1255", ["he_IL"]),
    "UTF-16": ("utf-16", [f"{_WESTERN} pl_PL ru_RU"]),
}
_MAIN = "Western", "Central", "Cyrillic"
_PLAIN = "Smith", "Hansen", "Martin", "Berg", "Rossi", "Lopez"
SIZES = [4, 8, 20, 60] * 5
DETECTORS = {
    "Arpad": lambda data: files.encoding_of(data, "", None),
    "chardet, 1251 and 1252 only": lambda data: chardet.detect(
        data, include_encodings=["utf-8", "utf-16", "cp1251", "cp1252"]
    )["encoding"],
    "chardet, unrestricted": lambda data: chardet.detect(data)["encoding"],
    "charset-normalizer": lambda data: charset_normalizer.from_bytes(data).best().encoding,
}
with suppress(ImportError):  # It has no wheel for Python 3.14.
    import chardetng_py

    DETECTORS["chardetng"] = lambda data: chardetng_py.detect(data, allow_utf8=True)


def names(chance: random.Random, countries: list[Faker], size: int, encoding: str) -> list[str]:
    """Names that the code page can hold, of which at least one is not ASCII."""
    while True:
        found = [f"{c.last_name()}, {c.first_name()}" for c in chance.choices(countries, k=size)]
        found = [name for name in found if name.encode(encoding, "ignore").decode(encoding) == name]
        if len(found) > 1 and not "".join(found).isascii():
            return found


def table(chance: random.Random, players: list[str], encoding: str) -> str:
    """A list of members, or a table of their games."""
    if chance.random() < 0.5:
        return "name;rating\n" + "".join(f"{p};{chance.randint(1400, 2400)}\n" for p in players)
    draw = chance.choice(["1/2-1/2", "½-½"]) if "½".encode(encoding, "ignore") else "1/2-1/2"
    rows = (
        f'2026-03-{chance.randint(1, 28):02},"{white}","{black}",{chance.choice(["1-0", draw])}\n'
        for white, black in zip(players, players[1:] + players[:1], strict=True)
    )
    return "date,white,black,result\n" + "".join(rows)


def tables() -> Iterator[tuple[str, list[str], bytes]]:
    chance = random.Random(1)
    Faker.seed(1)
    for group, (encoding, clubs) in GROUPS.items():
        for club in clubs:
            countries = [Faker(locale) for locale in club.split()]
            for size in SIZES:
                players = names(chance, countries, size, encoding)
                yield group, players, table(chance, players, encoding).encode(encoding)
                if group in _MAIN and size == SIZES[0]:
                    for accented in (1, 2, 3, 4):
                        few = [name for name in players if not name.isascii()][:accented]
                        few = chance.sample([*few, *_PLAIN], len(few) + len(_PLAIN))
                        yield f"{group}, few", few, table(chance, few, encoding).encode(encoding)


def main() -> None:
    cases = list(tables())
    sizes = Counter(group for group, _, _ in cases)
    print("Tables with every name right", *(f"{g} ({n})" for g, n in sizes.items()), sep=" | ")
    for label, detect in DETECTORS.items():
        right: Counter[str] = Counter()
        for group, players, data in cases:
            text = data.decode(detect(data), "replace")
            right[group] += all(name in text for name in players)
        print(label, *(right[group] for group in sizes), sep=" | ")


if __name__ == "__main__":
    main()
