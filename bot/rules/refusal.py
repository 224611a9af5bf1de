"""How anything says no."""

from enum import Enum


class Reason(Enum):
    """A code for a refusal. Its value is the sentence, with a slot for each fact."""


class Refusal(Exception):  # noqa: N818 - an answer, not an error
    """Something that the rules or the table do not allow. Nothing has changed."""

    def __init__(self, reason: Reason, *, stale: int | None = None, **facts: object) -> None:
        super().__init__(reason.value.format(**facts))
        self.reason = reason
        # Facts stay apart from the sentence because they may be users' text.
        self.facts = facts
        # The character whose HP or Inspiration decided this, in case our numbers are out of date.
        self.stale = stale


class BadInput(Refusal):
    """Typed text that could not be read, and is worth another try."""
