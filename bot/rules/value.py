"""The base of everything that the rules pass around and the store keeps."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """Copy with changes. Unlike `model_copy` this validates, so no bad state is ever stored."""
        return self.model_validate(self.__dict__ | changes)
