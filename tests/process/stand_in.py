"""A small Discord on loopback, for what simcord cannot show: a real process, races and kills."""

import asyncio
import json
import random
from itertools import count

from aiohttp import web

from tests import messages
from tests.payloads import limits

TOKEN = "stand-in.token.0123456789abcdef"
APPLICATION, GUILD, CHANNEL = 900, 901, 902

_BOT = {
    "id": str(APPLICATION),
    "username": "Rearguard",
    "discriminator": "0",
    "avatar": None,
    "bot": True,
}
_OPTION_TYPES = {str: 3, int: 4}


def _json(body, status=200):
    # discord.py reads a body as JSON only under exactly this header.
    return web.Response(
        body=json.dumps(body), status=status, headers={"Content-Type": "application/json"}
    )


async def _body(request):
    """Read a request's JSON, which comes as one part of a form when there is a file with it."""
    if request.content_type == "multipart/form-data":
        return json.loads((await request.post())["payload_json"])
    return await request.json()


def _user(user):
    return {"id": str(user), "username": f"user{user}", "discriminator": "0", "avatar": None}


class StandIn:
    def __init__(self):
        self.messages = {}
        self.commands = []
        self.intents = None
        self.checking = True  # a benchmark turns this off, as it would pad every figure
        self.latency = 0.0  # the most that a write is held up, so that writes can overtake
        self.hold_next_answer = False  # until `release` is set
        self.release = asyncio.Event()
        self.refuse_gateway = False
        self.held = asyncio.Event()
        self.ready = asyncio.Event()
        self._ids = count(10**18)
        self._sequence = count(1)
        self._chance = random.Random(0)
        self._interactions = {}
        self._socket = None

    async def __aenter__(self):
        app = web.Application(middlewares=[self._delay_and_check])
        api, hook = "/api/v10", "/api/v10/webhooks/{application}/{token}"
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get(f"{api}/users/@me", self._me),
                web.get(f"{api}/oauth2/applications/@me", self._application),
                web.put(f"{api}/applications/{{application}}/commands", self._sync),
                web.post(f"{api}/interactions/{{id}}/{{token}}/callback", self._callback),
                web.post(hook, self._post),
                web.patch(f"{hook}/messages/@original", self._edit),
                web.post(f"{api}/channels/{{channel}}/messages", self._post),
                web.patch(f"{api}/channels/{{channel}}/messages/{{message}}", self._edit),
                web.delete(f"{api}/channels/{{channel}}/messages/{{message}}", self._delete),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.api_url = f"http://127.0.0.1:{port}{api}"
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def card(self):
        found = [m for m in self.messages.values() if messages.button_named(m["components"], "GM")]
        return found[-1]

    @property
    def card_text(self):
        return messages.text_of(self.card["components"])

    @property
    def texts(self):
        return [messages.text_of(message["components"]) for message in self.messages.values()]

    async def until(self, test):
        async with asyncio.timeout(20):
            while not test():  # noqa: ASYNC110 - any request may be the one that makes it true
                await asyncio.sleep(0.01)

    async def type(self, user, command, /, **options):
        group, _, name = command.partition(" ")
        typed = [
            {"name": k, "type": _OPTION_TYPES[type(v)], "value": v} for k, v in options.items()
        ]
        data = {
            "id": "1",
            "name": group,
            "type": 1,
            "options": [{"name": name, "type": 1, "options": typed}] if name else typed,
        }
        return await self._interact(user, 2, data)

    async def press(self, user, label):
        custom_id = messages.button_named(self.card["components"], label)["custom_id"]
        return await self._interact(
            user, 3, {"custom_id": custom_id, "component_type": 2}, self.card
        )

    async def submit(self, user, opened, **answers):
        form = opened["data"]
        fields, labels = messages.inputs(form), []
        for key, value in messages.filled(form, answers).items():
            given = {"values" if isinstance(value, list) else "value": value}
            labels.append(
                {"type": 18, "component": {"type": fields[key]["type"], "custom_id": key, **given}}
            )
        return await self._interact(
            user, 5, {"custom_id": form["custom_id"], "components": labels}, self.card
        )

    async def _interact(self, user, kind, data, message=None):
        """Send an interaction, and give its first answer."""
        token = str(next(self._ids))
        answer = asyncio.get_running_loop().create_future()
        self._interactions[token] = {"answer": answer, "original": message and message["id"]}
        member = {
            "user": _user(user),
            "roles": [],
            "joined_at": None,
            "flags": 0,
            "permissions": "0",
        }
        payload = {
            "id": token,
            "token": token,
            "application_id": str(APPLICATION),
            "type": kind,
            "version": 1,
            "data": data,
            "guild_id": str(GUILD),
            "channel": {"id": str(CHANNEL), "type": 0, "name": "table", "position": 0},
            "member": member,
            "attachment_size_limit": 10**7,
        }
        await self._dispatch(
            "INTERACTION_CREATE", payload | ({"message": message} if message else {})
        )
        return await asyncio.wait_for(answer, 20)

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 45000}})
        async for frame in socket:
            sent = frame.json()
            if sent["op"] == 1:
                await socket.send_json({"op": 11})
            elif sent["op"] == 2 and self.refuse_gateway:
                await socket.close(code=4004)
            elif sent["op"] == 2:
                self._socket, self.intents = socket, sent["d"]["intents"]
                session = {"session_id": "1", "resume_gateway_url": self.gateway_url}
                application = {"id": str(APPLICATION), "flags": 0}
                await self._dispatch(
                    "READY", {"user": _BOT, "guilds": [], "application": application, **session}
                )
                self.ready.set()
        return socket

    @web.middleware
    async def _delay_and_check(self, request, handler):
        if request.can_read_body and self.checking:
            limits.check_request(await _body(request))
            await asyncio.sleep(self._chance.random() * self.latency)
        return await handler(request)

    async def _me(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(_BOT)

    async def _application(self, _):
        flags = {"bot_public": True, "bot_require_code_grant": False}
        details = {"name": "Rearguard", "description": "", "icon": None, "verify_key": ""}
        return _json({"id": str(APPLICATION), "owner": _user(1), **flags, **details})

    async def _sync(self, request):
        self.commands = await _body(request)
        return _json([c | {"id": "1", "application_id": str(APPLICATION)} for c in self.commands])

    async def _callback(self, request):
        body, interaction = await _body(request), self._interactions[request.match_info["token"]]
        if self.hold_next_answer:
            self.hold_next_answer = False
            self.held.set()
            await self.release.wait()
        if body["type"] in (4, 5):
            interaction["original"] = self._create(body.get("data", {}))["id"]
        elif body["type"] == 7:
            self.messages[interaction["original"]]["components"] = body["data"]["components"]
        interaction["answer"].set_result(body)
        summary = {
            "id": request.match_info["id"],
            "type": 3,
            "response_message_id": interaction["original"],
        }
        return _json({"interaction": summary})

    async def _post(self, request):
        return _json(self._create(await _body(request)))

    async def _edit(self, request):
        path = request.match_info
        message = self.messages[
            path.get("message") or self._interactions[path["token"]]["original"]
        ]
        message["components"] = (await _body(request))["components"]
        return _json(message)

    async def _delete(self, request):
        del self.messages[request.match_info["message"]]
        return web.Response(status=204)

    def _create(self, data):
        message = {
            "id": str(next(self._ids)),
            "channel_id": str(CHANNEL),
            "author": _BOT,
            "type": 0,
            "content": "",
            "components": data.get("components", []),
            "flags": data.get("flags", 0),
        }
        self.messages[message["id"]] = message
        return message
