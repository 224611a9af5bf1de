"""Validate request bodies against Discord's OpenAPI description, when DISCORD_OPENAPI names it."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

SPEC = os.environ.get("DISCORD_OPENAPI")

_seen = set()


@cache
def _spec():
    return json.loads(Path(SPEC).read_text("utf-8"))


def validator(method, path):
    paths = _spec()["paths"]
    # A literal segment, such as @original, wins over a parameter.
    for template in sorted(paths, key=lambda template: template.count("{")):
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            body = paths[template][method.lower()]["requestBody"]["content"]["application/json"]
            return Draft202012Validator(body["schema"] | {"components": _spec()["components"]})
    raise AssertionError(f"Discord has no route {path}")


def validate_once(method, path, body):
    """Validate each distinct shape once, since a validation takes about a tenth of a second."""
    shape = method, re.sub(r"/[^/]*[0-9][^/]*", "/_", path), _shape(body)
    if SPEC and shape not in _seen:
        _seen.add(shape)
        error = best_match(validator(method, path).iter_errors(_with_text_ids(body)))
        assert error is None, f"{method} {path} at {error.json_path}: {error.message[:300]}"


def _with_text_ids(body, key=None):
    """discord.py sends users to ping and files' IDs as numbers, where the spec has only strings."""
    if isinstance(body, dict):
        return {key: _with_text_ids(value, key) for key, value in body.items()}
    if key == "users":
        return [str(user) for user in body]
    return [file | {"id": str(file["id"])} for file in body] if key == "attachments" else body


def _shape(value, key=None):
    if isinstance(value, dict):
        return frozenset((key, _shape(item, key)) for key, item in value.items())
    if isinstance(value, list):
        return frozenset(map(_shape, value))
    return value if key in ("type", "flags") else type(value)
