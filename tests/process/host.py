"""Run the bot as a host would."""

import asyncio
import os

from tests.command import REARGUARD
from tests.process.stand_in import TOKEN


class Host:
    """Runs the `rearguard` command in a folder whose config points only at the stand-in."""

    def __init__(self, folder, discord):
        self.folder = folder
        self.discord = discord
        self.command = REARGUARD
        self.processes = []
        self.configure()

    def configure(self, more="", **urls):
        urls = {"api_url": self.discord.api_url, "gateway_url": self.discord.gateway_url} | urls
        keys = "".join(f'{key} = "{url}"\n' for key, url in urls.items())
        (self.folder / "config.toml").write_text(f"[discord]\n{keys}{more}", "utf-8")

    async def spawn(self, *arguments, token=TOKEN):
        process = await asyncio.create_subprocess_exec(
            *self.command,
            *arguments,
            cwd=self.folder,
            env=os.environ | {"DISCORD_TOKEN": token},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.processes.append(process)
        return process

    async def start(self, **options):
        self.discord.ready.clear()
        process = await self.spawn(**options)
        await asyncio.wait_for(self.discord.ready.wait(), 60)
        return process

    async def run(self, *arguments, **options):
        return await self.finish(await self.spawn(*arguments, **options))

    async def finish(self, process):
        output, _ = await asyncio.wait_for(process.communicate(), 60)
        return process.returncode, output.decode()
