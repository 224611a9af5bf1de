"""One package for each feature's commands, buttons, cards and narration. All are internal."""

__all__: list[str] = []
