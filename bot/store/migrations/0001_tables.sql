-- The first format. Every key starts with the guild, so no row can point into another server,
-- and a server's rows can move to another database as they are.
BEGIN;

CREATE TABLE guilds (
    guild_id INTEGER PRIMARY KEY,
    -- Campaigns and scenes count up from here. Posted buttons hold their IDs, so none is reused.
    last_id INTEGER NOT NULL
);

CREATE TABLE campaigns (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    id INTEGER NOT NULL,
    details TEXT NOT NULL,
    last_character INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, id)
);

CREATE TABLE channels (
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, channel_id),
    FOREIGN KEY (guild_id, campaign_id) REFERENCES campaigns ON DELETE CASCADE
);

CREATE TABLE characters (
    guild_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    sheet TEXT NOT NULL,
    -- The scene that changed it last, or NULL for an edit, so that a refused undo can say why.
    changed_in INTEGER,
    PRIMARY KEY (guild_id, campaign_id, id),
    FOREIGN KEY (guild_id, campaign_id) REFERENCES campaigns ON DELETE CASCADE
);

CREATE TABLE scenes (
    guild_id INTEGER NOT NULL,
    id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('running', 'paused', 'ended')),
    -- The scene that this one paused, which resumes when it ends.
    interrupts INTEGER,
    -- A quick check runs beside the channel's scene, not in its place.
    beside INTEGER NOT NULL DEFAULT 0,
    prompt INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    undo_prompt INTEGER NOT NULL,
    undo_revision INTEGER NOT NULL,
    loss TEXT,
    painted INTEGER NOT NULL DEFAULT 0,
    placement TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (guild_id, id),
    FOREIGN KEY (guild_id, campaign_id) REFERENCES campaigns ON DELETE CASCADE,
    FOREIGN KEY (guild_id, interrupts) REFERENCES scenes
);
CREATE UNIQUE INDEX one_scene_a_channel ON scenes (guild_id, channel_id)
    WHERE status = 'running' AND beside = 0;
CREATE INDEX scenes_by_channel ON scenes (guild_id, channel_id, id);
CREATE INDEX scenes_by_campaign ON scenes (guild_id, campaign_id, status);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    scene_id INTEGER,
    revision INTEGER,
    -- Unique, so that an event which Discord sends twice is applied once.
    interaction_id INTEGER UNIQUE,
    user_id INTEGER NOT NULL,
    at INTEGER NOT NULL,
    events TEXT NOT NULL,
    -- What undo restores. NULL where there is nothing to take back.
    before TEXT,
    undone INTEGER NOT NULL DEFAULT 0,
    FOREIGN KEY (guild_id, campaign_id) REFERENCES campaigns ON DELETE CASCADE
);
CREATE INDEX journal_by_scene ON journal (guild_id, campaign_id, scene_id, revision);

PRAGMA application_id = 1380405828; -- "RGRD"
PRAGMA user_version = 1;
COMMIT;
