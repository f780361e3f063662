"""Lists of things that are imported when they are used, so that the command starts quickly."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")


def loaded(package: str, path: str) -> Any:
    """What a path such as "sheets.xlsx" names within one of the library's packages."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"confusion_calculator.{package}.{module}"), name)


class Lazy(Mapping[str, T]):
    """A mapping whose values are imported when they are asked for. Listing its keys imports nothing."""

    def __init__(self, package: str, paths: Mapping[str, str]) -> None:
        self._package, self._paths = package, paths

    def __getitem__(self, key: str) -> T:
        value: T = loaded(self._package, self._paths[key])
        return value

    def __contains__(self, key: object) -> bool:
        return key in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
