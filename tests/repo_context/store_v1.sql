-- A store of format version 1. Users hold such files, so this one never changes.
PRAGMA user_version = 1;
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE pins (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (name) ON DELETE CASCADE,
    path TEXT NOT NULL,
    UNIQUE (session, path)
);
CREATE TABLE principles (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
INSERT INTO sessions VALUES (1, 'größe', 'Why it''s slow', '2026-12-01T09:30:00Z');
INSERT INTO pins VALUES (1, 'größe', 'sub/b.rs'), (2, 'größe', 'a.rs');
INSERT INTO principles VALUES (1, 'errors', 'Name the cause.');
