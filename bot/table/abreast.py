"""Keep a busy bot's presses abreast of each other."""

import asyncio


async def abreast() -> None:
    """Wait for the other presses to get this far, which takes no time if there are none.

    A press runs more code than the processor's caches hold. Taking each stage for every press in
    turn, rather than each press through every stage, gets a quarter more of them done.
    """
    await asyncio.sleep(0)
