-- Version 1 of the map format. docs/map-format.md describes it.

CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Disjoint aligned squares. Four that make up a larger one, from one source, are merged.
CREATE TABLE coverage (
    z INTEGER PRIMARY KEY, -- the corner's place on the Z-order curve
    x INTEGER NOT NULL,
    y INTEGER NOT NULL,
    side INTEGER NOT NULL,
    source INTEGER NOT NULL -- 0 hashed, 1 imported from a game file, 2 imported and visibly lacking planets
);

-- Keyed by strips 256 wide, so that a tile's planets are written, and a region's read, together.
CREATE TABLE planet (
    strip INTEGER NOT NULL CHECK (strip = x >> 8),
    y INTEGER NOT NULL,
    x INTEGER NOT NULL,
    id BLOB NOT NULL,
    perlin INTEGER NOT NULL,
    biomebase INTEGER NOT NULL,
    space INTEGER NOT NULL,
    biome INTEGER NOT NULL,
    level INTEGER NOT NULL,
    type INTEGER NOT NULL,
    bonuses INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    PRIMARY KEY (strip, y, x)
) WITHOUT ROWID;

CREATE INDEX unmined ON planet (origin) WHERE origin != 0;

-- About one planet in 250, and all that a picture of a large world shows.
CREATE INDEX large ON planet (strip, y, x, level) WHERE level >= 4;

CREATE TABLE levels (
    level INTEGER PRIMARY KEY,
    planets INTEGER NOT NULL DEFAULT 0
);

INSERT INTO levels (level) VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);

CREATE TRIGGER count_added AFTER INSERT ON planet BEGIN
    UPDATE levels SET planets = planets + 1 WHERE level = new.level;
END;

CREATE TRIGGER count_removed AFTER DELETE ON planet BEGIN
    UPDATE levels SET planets = planets - 1 WHERE level = old.level;
END;

-- The regions that scans have asked for, as JSON.
CREATE TABLE regions (region TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE taken (id BLOB PRIMARY KEY) WITHOUT ROWID;
