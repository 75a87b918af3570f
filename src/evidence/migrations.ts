/** Step n takes a store from version n to n + 1. Released steps never change. */
export const MIGRATIONS = [
  `CREATE TABLE records (
     id TEXT PRIMARY KEY, kind TEXT NOT NULL, parent TEXT REFERENCES records, state TEXT NOT NULL,
     created_at TEXT NOT NULL, title TEXT NOT NULL, outcome TEXT, owner TEXT, imported INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX records_by_parent ON records (parent);
   CREATE INDEX records_running ON records (owner) WHERE state = 'running';
   CREATE TABLE events (
     record TEXT NOT NULL REFERENCES records, seq INTEGER NOT NULL, at TEXT NOT NULL, body TEXT NOT NULL,
     blobs TEXT NOT NULL, hash TEXT NOT NULL, PRIMARY KEY (record, seq));
   CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
   CREATE TABLE blobs (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
   CREATE TABLE leases (path TEXT PRIMARY KEY, owner TEXT NOT NULL);`,
  // Followers resume from a position, so none may be used again or renumbered once `gc` has removed events.
  `ALTER TABLE events RENAME TO old_events;
   CREATE TABLE events (
     record TEXT NOT NULL REFERENCES records, seq INTEGER NOT NULL, at TEXT NOT NULL, body TEXT NOT NULL,
     blobs TEXT NOT NULL, hash TEXT NOT NULL, position INTEGER PRIMARY KEY AUTOINCREMENT, UNIQUE (record, seq));
   INSERT INTO events SELECT *, rowid FROM old_events;
   DROP TABLE old_events;
   CREATE TRIGGER events_are_append_only BEFORE UPDATE ON events
     BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;`,
];
