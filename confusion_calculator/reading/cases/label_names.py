"""Names the cells of a table of ratings or of sets, by their commonest spelling and the user's options."""

from collections.abc import Mapping
from dataclasses import dataclass

from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import class_name, is_among
from confusion_calculator.reading.names import is_missing, spelling
from confusion_calculator.reading.options import ReadOptions


@dataclass
class LabelNames:
    """The rules that give each cell its name. `as_given` says that the cells are Python's own values."""

    options: ReadOptions
    as_given: bool

    def names_of(self, cells: Mapping[str, int]) -> dict[str, str]:
        """Each cell as a name in its commonest spelling, or a blank if it stands for none. `cells` has their uses."""
        exact, commonest = self.as_given or self.options.exact_names, dict[str, str]()
        names = {cell: tidy_label(cell) if self.as_given else class_name(cell) for cell in cells}
        for cell in sorted(cells, key=lambda cell: (-cells[cell], cell)):
            names[cell] = commonest.setdefault(names[cell] if exact else spelling(names[cell]), names[cell])
        return {cell: "" if self._is_a_gap(name) else name for cell, name in names.items()}

    def _is_a_gap(self, name: str) -> bool:
        return not self.as_given and is_missing(name) and not is_among(name, self.options.keep)

    def _meant(self, name: str) -> str:
        """What the user said that a label means."""
        options = self.options
        if name and is_among(name, (*options.ignore, *options.no_answer)):
            return ""
        pairs = (text.rpartition("=") for text in options.recode)
        return next((class_name(label) for word, _, label in pairs if name and is_among(name, [word])), name)

    def meanings_of(self, cells: Mapping[str, int]) -> dict[str, str]:
        """Each cell's name, or what the user said that it means."""
        return {cell: self._meant(name) for cell, name in self.names_of(cells).items()}
