-- A campaign's own creatures. They have a table apart from its details, which every press reads.
BEGIN;

CREATE TABLE creatures (
    guild_id INTEGER NOT NULL,
    campaign_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    block TEXT NOT NULL,
    PRIMARY KEY (guild_id, campaign_id, key),
    FOREIGN KEY (guild_id, campaign_id) REFERENCES campaigns ON DELETE CASCADE
);

PRAGMA user_version = 2;
COMMIT;
