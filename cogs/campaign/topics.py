"""What each setting, choice and preset is called, and what it means."""

from dataclasses import dataclass

from bot.rules import data


@dataclass(frozen=True)
class Setting:
    label: str
    choices: dict[str, list[str]]  # the name of each, and what it means

    def name(self, choice: object) -> str:
        return self.choices[str(choice)][0]


_WORDING = data.read(__package__, "topics.toml")
PRESETS: dict[str, list[str]] = _WORDING["presets"]
NEEDED_BY: dict[str, list[str]] = _WORDING["needed_by"]
TOPICS: dict[str, dict[str, Setting]] = {
    topic: {key: Setting(**setting) for key, setting in settings.items()}
    for topic, settings in _WORDING["topics"].items()
}
SETTINGS = {key: setting for topic in TOPICS.values() for key, setting in topic.items()}


def topic_of(setting: str) -> str:
    return next(topic for topic, settings in TOPICS.items() if setting in settings)
