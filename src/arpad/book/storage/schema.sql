-- Format version 4. Months are YYYY-MM, and days YYYY-MM-DD.
-- A column named entry, published, withdrawn, raised, settled or undone points into the log.

CREATE TABLE log (
    entry INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    action TEXT NOT NULL,
    text TEXT NOT NULL,
    reason TEXT,
    undone INTEGER REFERENCES log
);

-- One row.
CREATE TABLE book (
    opening TEXT NOT NULL,
    opening_assumed INTEGER NOT NULL, -- it follows the earliest event until a list is published
    from_fide INTEGER NOT NULL,
    whole_list INTEGER NOT NULL,      -- absence from the opening list means unrated
    federation TEXT,
    stale_from TEXT,                  -- the first published list that a correction may change
    old_readings TEXT,                -- the last list that reads FIDE's rules as Arpad 0.3 did
    old_readings_kept INTEGER NOT NULL DEFAULT 0 -- the officer has declined to correct those lists
);

-- Only a club's book has rows here. The latest holds.
CREATE TABLE club (
    entry INTEGER PRIMARY KEY REFERENCES log,
    has_members INTEGER NOT NULL -- it was given a list of members, so a new player is a guest
);

-- Facts.

CREATE TABLE rules (
    entry INTEGER PRIMARY KEY REFERENCES log,
    since TEXT, -- NULL: from the beginning
    toml TEXT NOT NULL,
    -- 1: for the games on the lists from that month on. 0, only from format 1: for those begun then.
    by_list INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE player (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    id, -- an integer or a text
    title TEXT,
    women_title TEXT,
    federation TEXT,
    sex TEXT,
    born INTEGER,
    born_given INTEGER NOT NULL DEFAULT 0, -- 1: by the opening list or the officer. 2: as an age
    member INTEGER NOT NULL DEFAULT 0,     -- stays in the book without events
    vouched INTEGER NOT NULL DEFAULT 0,    -- the opening list settles whether they are rated
    edited INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER REFERENCES player,
    lent TEXT,    -- the details that a merge copied from here, as a JSON list of column names
    reported TEXT -- likewise the details that come from reports, and leave with them
);
CREATE INDEX player_by_id ON player (id);
CREATE INDEX merged_player ON player (merged_into) WHERE merged_into IS NOT NULL;

-- A name that the officer changed. Reports that still use it are matched by it.
CREATE TABLE former_name (
    player INTEGER NOT NULL REFERENCES player,
    name TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES log,
    PRIMARY KEY (player, name)
) WITHOUT ROWID;

-- A player without a row is a member, and is shown by the book's default. See membership.py.
CREATE TABLE membership (
    player INTEGER PRIMARY KEY REFERENCES player,
    role TEXT NOT NULL,
    since TEXT, -- the first list without a member who has gone
    public TEXT,
    entry INTEGER NOT NULL REFERENCES log
);

-- What the officer said that a table's columns hold. Later tables with those columns are read so.
CREATE TABLE column_mapping (
    entry INTEGER PRIMARY KEY REFERENCES log,
    columns TEXT NOT NULL
);

CREATE TABLE opening (
    player INTEGER NOT NULL REFERENCES player,
    type TEXT NOT NULL,
    rating INTEGER NOT NULL,
    k INTEGER,
    games INTEGER NOT NULL,
    total_games INTEGER,
    peak INTEGER,
    title TEXT,
    active INTEGER NOT NULL,
    PRIMARY KEY (player, type)
) WITHOUT ROWID;

CREATE TABLE doubt (
    player INTEGER NOT NULL REFERENCES player,
    other INTEGER NOT NULL REFERENCES player,
    kind TEXT NOT NULL,
    settled INTEGER REFERENCES log,
    raised INTEGER REFERENCES log,
    PRIMARY KEY (player, other)
) WITHOUT ROWID;

CREATE TABLE setting (
    entry INTEGER PRIMARY KEY REFERENCES log,
    player INTEGER NOT NULL REFERENCES player,
    type TEXT NOT NULL,
    month TEXT NOT NULL,
    month_given INTEGER NOT NULL,
    rating INTEGER, -- 0: unrated
    k INTEGER,      -- 0: as the rules give it
    withdrawn INTEGER REFERENCES log
);

-- One version of an event. At most one version is not withdrawn.
CREATE TABLE report (
    report INTEGER PRIMARY KEY,
    event INTEGER NOT NULL,
    name TEXT NOT NULL,
    unnamed INTEGER NOT NULL,
    source TEXT NOT NULL,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    seconds INTEGER,
    first_period_moves INTEGER,
    equal_clocks INTEGER,
    time_control TEXT,
    stated_type TEXT,
    rounds INTEGER,
    round_robin INTEGER NOT NULL,
    by_game INTEGER NOT NULL,
    site TEXT,
    given_type TEXT,
    given_month TEXT,
    fast_classic INTEGER NOT NULL,
    entry INTEGER NOT NULL REFERENCES log,
    withdrawn INTEGER REFERENCES log,
    earlier INTEGER REFERENCES report, -- the version that this one corrected
    group_system TEXT CHECK (group_system = 'scheveningen' OR group_system = 'schiller'),
    approved_format INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX report_by_event ON report (event);

-- A player as a report shows them, and who they are in the book.
CREATE TABLE entrant (
    report INTEGER NOT NULL REFERENCES report,
    seat INTEGER NOT NULL,
    player INTEGER NOT NULL REFERENCES player,
    name TEXT NOT NULL,
    rating INTEGER,
    id,
    k INTEGER,
    born INTEGER,
    games INTEGER,
    peak INTEGER,
    sex TEXT,
    federation TEXT,
    title TEXT,
    PRIMARY KEY (report, seat)
) WITHOUT ROWID;
CREATE INDEX entrant_by_player ON entrant (player);

-- The games of a report that go on one list. Only a long event has several parts.
CREATE TABLE part (
    part INTEGER PRIMARY KEY,
    report INTEGER NOT NULL REFERENCES report,
    first_day TEXT NOT NULL,
    last_day TEXT NOT NULL,
    type TEXT NOT NULL,
    received TEXT, -- the first list that was still open when these games were first reported
    month TEXT,    -- NULL: played before the opening list
    played INTEGER NOT NULL
);
CREATE INDEX part_by_report ON part (report);
CREATE INDEX part_by_month ON part (month);

CREATE TABLE game (
    part INTEGER NOT NULL REFERENCES part,
    position INTEGER NOT NULL,
    white INTEGER NOT NULL, -- the entrant's seat: their position in the report
    black INTEGER,
    score INTEGER CHECK (score = 0 OR score = 50 OR score = 100),
    status TEXT NOT NULL,
    round INTEGER,
    day TEXT,
    colours_known INTEGER NOT NULL,
    black_score INTEGER CHECK (black_score = 0 OR black_score = 50 OR black_score = 100), -- NULL: the opposite of White's
    trace TEXT, -- without a round: a JSON object of checksums of its times, moves and address
    PRIMARY KEY (part, position)
) WITHOUT ROWID;

-- Derived, and kept as published.

-- One row for each revision of a month's list.
CREATE TABLE list (
    month TEXT NOT NULL,
    entry INTEGER NOT NULL REFERENCES log,
    PRIMARY KEY (month, entry)
) WITHOUT ROWID;

-- A player's figures from one list on, until their next row. See lists/standing.py.
CREATE TABLE standing (
    player INTEGER NOT NULL REFERENCES player,
    type TEXT NOT NULL,
    published INTEGER NOT NULL REFERENCES log,
    withdrawn INTEGER REFERENCES log,
    month TEXT NOT NULL,
    active_until TEXT,
    pool_since TEXT,
    rating INTEGER,
    k INTEGER,
    games INTEGER NOT NULL,
    total_games INTEGER,
    peak INTEGER,
    born INTEGER,
    provisional INTEGER NOT NULL,
    rating_assumed INTEGER NOT NULL,
    k_assumed INTEGER NOT NULL,
    entered_at INTEGER,
    compressed_from INTEGER,
    setting INTEGER REFERENCES log,
    working TEXT -- the period's cards as JSON; see lists/stored_cards.py
);
CREATE INDEX standing_by_player ON standing (player, type, month);
CREATE INDEX junior_standing ON standing (born) WHERE born IS NOT NULL;

-- For undoing the latest changes. See journal.py.

-- The highest numbers that were in use before a change.
CREATE TABLE undoable (
    entry INTEGER PRIMARY KEY REFERENCES log,
    player INTEGER NOT NULL,
    report INTEGER NOT NULL,
    part INTEGER NOT NULL
);

-- A row as it was before a change updated or deleted it.
CREATE TABLE former_row (
    position INTEGER PRIMARY KEY,
    entry INTEGER NOT NULL REFERENCES log,
    name TEXT NOT NULL, -- its table
    row TEXT NOT NULL   -- its cells, as a JSON list
);
