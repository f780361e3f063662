"""What pdfLaTeX must be told to set the characters of a text. The names stay as typed, so that they read back."""

import unicodedata
from collections.abc import Iterator

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon "
    "varphi chi psi omega"
)
_CAPITALS = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma Sigma T Upsilon Phi X Psi Omega"
_SIGNS = (
    "≥geq ≤leq ⩾geqslant ⩽leqslant ≠neq ≈approx ≡equiv ∼sim ≪ll ≫gg ∞infty √surd ∑Sigma ∆Delta ∈in ∉notin ∅emptyset "
    "∩cap ∪cup ⊂subset ∧wedge ∨vee ∓mp ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ✓checkmark ✔checkmark ✅checkmark "
    "✗times ✘times ❌times ★bigstar ■blacksquare □square ▲blacktriangle ▼blacktriangledown ●bullet ϵepsilon ϕphi"
)
_NAMES = {
    **{chr(ord("α") + i): name for i, name in enumerate(_GREEK.split())},
    **{chr(ord("Α") + i): name for i, name in enumerate(_CAPITALS.split())},
    **{entry[0]: entry[1:] for entry in _SIGNS.split()},
}
_MATHS = {char: f"\\{name}" if len(name) > 1 else rf"\mathrm{{{name}}}" for char, name in _NAMES.items()}
_MATHS |= {"\N{MINUS SIGN}": "-", "\N{PRIME}": "'"}


def _stand_in(char: str) -> str:
    if char in _MATHS:
        return rf"\ensuremath{{{_MATHS[char]}}}"
    if unicodedata.category(char) in ("Mn", "Cf"):
        return ""
    plain = "".join(part for part in unicodedata.normalize("NFKD", char) if not unicodedata.combining(part))
    if plain and all(part in _MATHS or (part.isascii() and part.isalnum()) for part in plain):
        text = "".join(_stand_in(part) if part in _MATHS else part for part in plain)
        place = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
        return f"{place.get(unicodedata.decomposition(char).partition(' ')[0], '')}{{{text}}}"
    return rf"{{\tiny[U+{ord(char):04X}]}}\allowbreak"


def declarations(text: str) -> Iterator[str]:
    """A preamble's line for each character outside ASCII.

    A character that has no glyph at hand is set as its code, which keeps two such names apart.
    """
    for char in sorted(char for char in set(text) if not char.isascii()):
        yield rf"\standin{{{char}}}{{{ord(char):04X}}}{{{_stand_in(char)}}}"
