"""The names under which Python's classes and fields are sent to the browser."""

from dataclasses import dataclass, fields
from functools import cache
from typing import ClassVar, NamedTuple, get_type_hints


class WireName(NamedTuple):
    """The JSON key of a field, given in its `Annotated` type. A field without one is sent under its own name."""

    key: str


@dataclass
class WireObject:
    """Base class of every dataclass that the browser receives.

    The scripts read these objects by key, and no type checker connects the two languages. So a subclass names its
    `kind` in its class statement, and a field whose key differs from its name has a `WireName`.

    Attributes
    ----------
    wire_kind : str
        The value of the key "kind", by which the scripts distinguish the objects within a figure.
    """

    wire_kind: ClassVar[str]

    def __init_subclass__(cls, kind: str = "") -> None:
        cls.wire_kind = kind

    def to_wire(self) -> dict[str, object]:
        """Return the fields by JSON key. Their values are not converted."""
        return {key: getattr(self, name) for name, key in self.get_wire_keys().items()}

    @classmethod
    @cache
    def get_wire_keys(cls) -> dict[str, str]:
        """Return the JSON key of each field, by field name."""
        hints = get_type_hints(cls, include_extras=True)
        keys = {}
        for field in fields(cls):
            (wire_name,) = getattr(hints[field.name], "__metadata__", [WireName(field.name)])
            keys[field.name] = wire_name.key
        return keys
