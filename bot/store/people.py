"""Who appears in which campaign, and as whom. Triggers keep this up to date."""

from collections.abc import Iterable

from bot.store.database import OF_CAMPAIGN, Database, Rows

# A user, a character that they have played, and a name that it has had.
Role = tuple[int, int, str]


async def guilds_of(database: Database, user: int) -> list[int]:
    found = await database.across_guilds(
        "SELECT DISTINCT guild_id FROM people WHERE user_id = :user", user=user
    )
    return [guild for (guild,) in found]


async def campaigns_of(rows: Rows, user: int) -> list[int]:
    found = await rows.run(
        "SELECT DISTINCT campaign_id FROM people WHERE guild_id = :guild AND user_id = :user",
        user=user,
    )
    return [campaign_id for (campaign_id,) in found]


async def roles(rows: Rows, campaign_id: int) -> list[Role]:
    found = await rows.run(
        "SELECT user_id, character_id, name FROM people"
        " WHERE guild_id = :guild AND campaign_id = :campaign AND character_id",
        campaign=campaign_id,
    )
    return [(user, character, name) for user, character, name in found]


async def add_roles(rows: Rows, campaign_id: int, each: Iterable[Role]) -> None:
    await rows.run_each(
        "INSERT INTO people VALUES (:guild, :campaign, :user, :id, :name) ON CONFLICT DO NOTHING",
        ({"campaign": campaign_id, "user": u, "id": c, "name": name} for u, c, name in each),
    )


async def forget(rows: Rows, campaign_id: int, user: int, characters: Iterable[int]) -> None:
    """Take a user's ID out of every table that has a place for it, and their characters' names."""
    naming_them = "(user_id = :user OR json_extract(upload, '$.player') = :user)"
    for statement in (
        f"UPDATE journal SET user_id = 0 WHERE {OF_CAMPAIGN} AND user_id = :user",
        f"DELETE FROM previews WHERE {OF_CAMPAIGN} AND {naming_them}",
        f"DELETE FROM people WHERE {OF_CAMPAIGN} AND user_id = :user",
    ):
        await rows.run(statement, campaign=campaign_id, user=user)
    # Whoever played one of them earlier still appears in the campaign, but not under that name.
    await rows.run_each(
        f"UPDATE OR REPLACE people SET character_id = 0, name = '' WHERE {OF_CAMPAIGN}"
        " AND character_id = :id",
        ({"campaign": campaign_id, "id": character} for character in characters),
    )
