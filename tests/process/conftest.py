import pytest

from tests.process.host import Host
from tests.process.stand_in import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def host(tmp_path, discord):
    host = Host(tmp_path, discord)
    yield host
    for process in host.processes:
        if process.returncode is None:
            process.kill()
            await process.communicate()
