-- From format 1 to format 2.

-- Each pass over a document's text has a stamp of its own. No old stamp is current, so all the passes run again.
DROP INDEX analyses_by_stamp;
ALTER TABLE analyses RENAME TO annotations;
ALTER TABLE annotations RENAME COLUMN stamp TO tags_stamp;
ALTER TABLE annotations ADD COLUMN words_stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE annotations ADD COLUMN labels_stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE annotations ADD COLUMN names BLOB NOT NULL DEFAULT x'';
ALTER TABLE annotations ADD COLUMN subjects_stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE annotations ADD COLUMN subjects BLOB NOT NULL DEFAULT x'';
CREATE INDEX annotations_by_stamps ON annotations (tags_stamp, words_stamp, labels_stamp, subjects_stamp);

-- Where the next scan of a source goes on, after one that a rate limit or an interruption has cut short.
CREATE TABLE bookmarks (
    source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    place TEXT NOT NULL
);

-- What OCR found in each picture of an item. The key stands for the picture's bytes, so any item may use the row.
CREATE TABLE recognised (
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    heading TEXT NOT NULL,
    failure TEXT NOT NULL,
    PRIMARY KEY (item, key)
);
CREATE INDEX recognised_by_key ON recognised (key);

-- The addresses whose originals hold something that was not indexed. With a reason, all of it was left out.
CREATE TABLE withheld (
    uri TEXT PRIMARY KEY,
    item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    reason TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX withheld_by_item ON withheld (item);
-- The exclude patterns under which the members of a source's files were chosen.
CREATE TABLE member_patterns (source INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE, patterns TEXT NOT NULL);

-- The close reading. A long text's passages are stored in parts, so that a kill loses little.
CREATE TABLE passages (
    content BLOB NOT NULL,
    part INTEGER NOT NULL,
    spans BLOB NOT NULL,
    vectors BLOB NOT NULL,
    UNIQUE (content, part)
);
-- Contents that may belong to no document.
CREATE TABLE loose_passages (content BLOB PRIMARY KEY) WITHOUT ROWID;
-- The latest encoding of each document, in the order that the vector index follows. A null content withdraws it.
CREATE TABLE encodings (number INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE, content BLOB);
CREATE INDEX encodings_by_content ON encodings (content);
CREATE TABLE unencoded (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, time REAL NOT NULL);
CREATE INDEX unencoded_by_time ON unencoded (time);
CREATE VIEW document_times AS
SELECT id, coalesce((julianday(date) - 2440587.5) * 86400, modified, 0) AS time FROM documents WHERE content_hash != '';
INSERT INTO unencoded SELECT id, time FROM document_times;

CREATE TRIGGER text_stored AFTER INSERT ON texts BEGIN
    DELETE FROM unencoded WHERE document = NEW.document;
    INSERT INTO unencoded SELECT id, time FROM document_times WHERE id = NEW.document;
    DELETE FROM encodings WHERE document = NEW.document AND content IS NOT NULL;
END;
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    DELETE FROM encodings WHERE document = OLD.id AND content IS NOT NULL;
END;
CREATE TRIGGER encoding_withdrawn AFTER DELETE ON encodings WHEN OLD.content IS NOT NULL BEGIN
    INSERT OR IGNORE INTO loose_passages VALUES (OLD.content);
    INSERT INTO encodings (document) VALUES (OLD.document);
END;
-- A text that has left its document, remembered for the sake of what users had attached to it.
CREATE TABLE anchors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uri TEXT NOT NULL,
    title TEXT NOT NULL DEFAULT '',
    content_hash TEXT NOT NULL,
    lost REAL NOT NULL DEFAULT 0,
    newest_document INTEGER NOT NULL DEFAULT 0,  -- documents with higher ids have come since it was last looked for
    packed_size INTEGER NOT NULL DEFAULT 0,
    sketch BLOB NOT NULL DEFAULT x''
);
ALTER TABLE sources ADD COLUMN newest_document INTEGER NOT NULL DEFAULT 0;  -- when its last scan ended
UPDATE sources SET newest_document = coalesce((SELECT max(id) FROM documents), 0);
ALTER TABLE corrections ADD COLUMN anchor INTEGER REFERENCES anchors ON DELETE SET NULL;
CREATE INDEX corrections_by_anchor ON corrections (anchor);
INSERT INTO anchors (uri, content_hash) SELECT DISTINCT uri, content_hash FROM corrections WHERE document IS NULL;
UPDATE corrections AS c SET anchor = (SELECT id FROM anchors a WHERE (a.uri, a.content_hash) = (c.uri, c.content_hash))
WHERE document IS NULL;
ALTER TABLE corrections DROP COLUMN uri;
ALTER TABLE corrections DROP COLUMN content_hash;
DELETE FROM corrections WHERE id NOT IN (SELECT max(id) FROM corrections GROUP BY document, anchor, action, concept, quote);

-- The file systems that held a local source's files: at its root, and mounted below it.
CREATE TABLE disks (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    uri TEXT NOT NULL,
    identity TEXT NOT NULL,
    inode TEXT NOT NULL,
    state TEXT NOT NULL,
    last_item INTEGER NOT NULL,
    PRIMARY KEY (source, uri)
) WITHOUT ROWID;

-- A user sees all sources or those that are granted. Ids are never reused, so nothing passes to a later user.
CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    sees_all INTEGER NOT NULL DEFAULT 0,
    password_hash TEXT NOT NULL DEFAULT '',
    created REAL NOT NULL
);
CREATE TABLE grants (
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    PRIMARY KEY (user, source)
) WITHOUT ROWID;
CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    kind TEXT NOT NULL,
    hash BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    expires REAL,
    issuer INTEGER REFERENCES users ON DELETE CASCADE  -- the admin who made it, and so has seen it
);
ALTER TABLE saved_searches ADD COLUMN user INTEGER REFERENCES users ON DELETE CASCADE;  -- null for the owner

ALTER TABLE saved_searches ADD COLUMN page TEXT NOT NULL DEFAULT '';
-- The last change of each document's text, placed among the additions by the id of the document that was then newest.
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    document INTEGER NOT NULL UNIQUE REFERENCES documents ON DELETE CASCADE,
    newest INTEGER NOT NULL
);
CREATE TRIGGER text_edited AFTER UPDATE OF content_hash ON documents WHEN OLD.content_hash != NEW.content_hash BEGIN
    DELETE FROM edits WHERE document = NEW.id;
    INSERT INTO edits (document, newest) SELECT NEW.id, max(id) FROM documents;
END;

ALTER TABLE corrections ADD COLUMN author TEXT NOT NULL DEFAULT 'owner';
ALTER TABLE corrections ADD COLUMN created REAL;

-- Labels and notes. An author is kept by name, since what they wrote outlives their account.
CREATE TABLE remark_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    author TEXT NOT NULL,
    created REAL NOT NULL,
    action TEXT NOT NULL
);
CREATE TABLE remarks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER REFERENCES documents ON DELETE SET NULL,
    anchor INTEGER REFERENCES anchors ON DELETE SET NULL,
    origin TEXT,  -- once it has left the document that it was made on: the ids and addresses of that one's sources
    added INTEGER NOT NULL REFERENCES remark_edits,
    removed INTEGER REFERENCES remark_edits,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    quote TEXT NOT NULL,
    prefix TEXT NOT NULL,
    suffix TEXT NOT NULL,
    author TEXT NOT NULL,
    created REAL NOT NULL
);
CREATE INDEX remarks_by_document ON remarks (document);
CREATE INDEX remarks_by_anchor ON remarks (anchor);
CREATE INDEX remarks_by_addition ON remarks (added);
CREATE INDEX remarks_by_removal ON remarks (removed) WHERE removed IS NOT NULL;
CREATE TRIGGER remark_released AFTER UPDATE OF document ON remarks WHEN NEW.document IS NULL AND NEW.origin IS NULL BEGIN
    UPDATE remarks SET origin = (
        SELECT json_group_array(value) FROM documents d JOIN listings USING (item) JOIN sources s ON s.id = source,
        json_each(json_array(s.id, s.address)) WHERE d.id = OLD.document
    ) WHERE id = NEW.id;
END;

-- What a word means in all of a source's documents. One of quote and concept may be empty.
CREATE TABLE source_corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    quote TEXT NOT NULL,
    concept TEXT NOT NULL
);

-- Entities. They are worked out from the rosters when asked for, under the user's decisions.
ALTER TABLE annotations ADD COLUMN roster BLOB NOT NULL DEFAULT x'';
CREATE TABLE entity_decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE TABLE name_lists (key TEXT PRIMARY KEY, lines TEXT NOT NULL);
CREATE TRIGGER saved_list_deleted AFTER DELETE ON saved_searches BEGIN
    DELETE FROM name_lists WHERE instr(OLD.query, key)
        AND NOT EXISTS (SELECT 1 FROM saved_searches WHERE instr(query, key));
END;

-- A long text once more, with what was found in it, in pieces that can be read one at a time.
CREATE TABLE pieces (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    number INTEGER NOT NULL,
    piece BLOB NOT NULL,
    PRIMARY KEY (document, number)
);
CREATE INDEX foreign_annotations ON annotations (document) WHERE language NOT IN ('en', 'und');
