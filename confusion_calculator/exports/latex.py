"""A report as a LaTeX document whose tables keep within the page."""

import re
from collections.abc import Iterator, Sequence

from confusion_calculator.codecs import link
from confusion_calculator.core.escapes import link_lines, to_latex
from confusion_calculator.exports import documents
from confusion_calculator.exports.documents import Part
from confusion_calculator.exports.latex_characters import declarations
from confusion_calculator.report import about
from confusion_calculator.report.gates import wording
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display

# Widths are in characters, of which about this many fill a line. The gap between two columns takes _GAP.
_LINE, _GAP = 102, 3
_LONGEST_WORD = 14
_MOST_CLASSES_UPRIGHT = 12
# A larger matrix could not be read once it was shrunk, and would be wider than TeX can measure.
_MOST_CLASSES_SET = 100
_TOO_LARGE = "Too many classes to print. The counts are at the top of this document's source."

_PREAMBLE = r"""% For names in other scripts than Latin and Greek, use lualatex or xelatex with a font that has them.
\documentclass[a4paper]{article}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\else\usepackage{fontspec}\fi
\usepackage[margin=2cm]{geometry}
\usepackage{amssymb,array,booktabs,graphicx,longtable}
\setcounter{LTchunksize}{200}
\setlength{\parindent}{0pt}
\newcommand{\wordbreak}{\penalty100\relax}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
% A column whose heading is turned.
\newsavebox{\cell}
\newif\ifheading
\newcolumntype{T}{>{\begin{lrbox}{\cell}}r<{\end{lrbox}\ifheading\rotatebox{90}{\usebox{\cell}}\else\usebox{\cell}\fi}}
\newcommand{\headrule}{\noalign{\global\headingfalse}\midrule}
% Shrinks a table that is wider or higher than the page.
\newsavebox{\whole}
\newcommand{\fitted}[1]{\global\headingtrue\sbox{\whole}{#1}%
  \ifdim\wd\whole>\linewidth\sbox{\whole}{\resizebox{\linewidth}{!}{\usebox{\whole}}}\fi
  \ifdim\dimexpr\ht\whole+\dp\whole>.9\textheight\sbox{\whole}{\resizebox*{!}{.9\textheight}{\usebox{\whole}}}\fi
  \usebox{\whole}}
% Sets a character that the engine or its font lacks.
\ifPDFTeX
  \newcommand{\standin}[3]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi}
  \newcommand{\showmatrix}{\confusionmatrix}
\else
  \newcommand{\standin}[3]{\AtBeginDocument{\iffontchar\font"#2 \else\catcode"#2=\active
    \begingroup\lccode`\~="#2 \lowercase{\endgroup\protected\def~}{#3}\fi}}
  \newcommand{\showmatrix}{\scantokens\expandafter{\confusionmatrix}}
\fi"""


def _breakable(text: str) -> str:
    """Escaped text in which a long word, such as a path or a name_with_underscores, may break anywhere."""
    pieces = re.split(rf"(\S{{{_LONGEST_WORD + 1},}})", text)
    return "".join(
        r"\wordbreak{}".join(map(to_latex, piece)) if i % 2 else to_latex(piece) for i, piece in enumerate(pieces)
    )


def _length(text: str) -> float:
    """A text's width in characters, erring on the wide side. A character of another script may be set as its code."""
    return sum(map(_character_width, text))


def _character_width(char: str) -> float:
    # From Cyrillic up to the Latin additions, and from the East Asian scripts on.
    if 0x400 <= ord(char) < 0x1E00 or ord(char) >= 0x2E80:
        return 7
    return 1.5 if char.isupper() else 1


def _shares(widths: Sequence[float], least: Sequence[float]) -> str:
    """Columns for these widths of text. If they are too wide for a line, the widest wrap, down to their least."""
    for most in range(_LINE, 0, -1):
        capped = [max(min(width, most), floor) + _GAP for width, floor in zip(widths, least, strict=True)]
        if sum(capped) <= _LINE:
            break
    whole = max(sum(capped), _LINE)
    return "".join(f"{'R' if i else 'L'}{{{int(width / whole * 1000) / 1000}}}" for i, width in enumerate(capped))


def _longest(rows: Sequence[Sequence[str]], *, words: bool = False) -> list[float]:
    """The width of each column's longest cell, or of its longest word."""
    return [
        max((_length(piece) for cell in column for piece in (cell.split() if words else [cell])), default=1)
        for column in zip(*rows, strict=True)
    ]


def _fits(widths: Sequence[float]) -> bool:
    return sum(widths) + _GAP * len(widths) <= _LINE


def _lines(rows: Sequence[Sequence[str]]) -> list[str]:
    return [" & ".join(row) + r" \\" for row in rows]


def _matrix(rows: Sequence[Sequence[str]]) -> str:
    """The matrix as a tabular. Its cells hold only names and counts, since they are read back, so its columns do the
    fitting.
    """
    widths, words, size = _longest(rows), _longest(rows, words=True), len(rows[0]) - 1
    if _fits(widths):
        columns = "l" + "r" * size
    else:
        columns = _shares(widths, words) if size <= _MOST_CLASSES_UPRIGHT and _fits(words) else "l" + "T" * size
    header, *body = _lines(documents.padded(rows, to_latex))
    lines = [rf"\fitted{{\begin{{tabular}}{{{columns}}}\toprule", header, r"\headrule", *body]
    return "\n".join([*lines, r"\bottomrule\end{tabular}}"])


def _table(part: Part) -> str:
    if part.is_matrix:
        return _matrix(part.rows) if len(part.rows) - 1 <= _MOST_CLASSES_SET else "Too many classes to print."
    widths, escape = _longest(part.rows), to_latex
    if _fits(widths):
        columns = "l" + "r" * (len(widths) - 1)
    else:
        least = [min(word, _LONGEST_WORD) for word in _longest(part.rows, words=True)]
        columns, escape = _shares(widths, least), _breakable
    header, *rows = _lines([[escape(cell) for cell in row] for row in part.rows])
    begin = rf"\begin{{longtable}}[l]{{{columns}}}"
    return "\n".join([begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{longtable}"])


def _part(part: Part) -> Iterator[str]:
    yield part.title and rf"\subsection*{{{to_latex(part.title)}}}"
    yield _prose(part.text)
    yield _table(part) if part.rows else ""
    yield _prose(" ".join(part.notes))


def _prose(text: str) -> str:
    pieces = re.split(r"(\S{40,})", text)
    return "".join(_breakable(piece) if i % 2 else to_latex(piece) for i, piece in enumerate(pieces))


def _body(report: ReportContent, everything: bool) -> Iterator[str]:
    yield rf"\section*{{\raggedright {_prose(report.title)}}}"
    yield rf"{{\footnotesize {_prose(about.in_a_line(about.facts(report)))}\par}}\medskip"
    yield (report.verdict and rf"\textbf{{{_prose(report.verdict)}}} ") + _prose(report.opening)
    yield _prose(" ".join(sentence.text for sentence in report.bookkeeping))
    if report.gates:
        yield rf"\subsection*{{{wording.tally(report.gates)}}}"
        yield from (rf"\textbf{{{line.word}:}} {_prose(line.text)}" for line in wording.lines(report.gates))
    yield r"\subsection*{Confusion matrix}"
    yield r"\showmatrix" if report.results.tally.size <= _MOST_CLASSES_SET else _TOO_LARGE
    parts = [*documents.figures(report, everything), documents.counts(report), *documents.answers(report, everything)]
    for part in (*parts, documents.methods(report, everything)):
        yield from _part(part)


def latex(report: ReportContent, display: Display) -> str:
    """The report as a LaTeX document. The matrix stands first in the file, where the reader looks for it."""
    matrix, body = documents.matrix(report), documents.joined(_body(report, display.everything))
    # TeX has no memory for the largest matrices, so it skips one that it will not set.
    is_set = report.results.tally.size <= _MOST_CLASSES_SET
    begin, end = (r"\newcommand{\confusionmatrix}{%", "}") if is_set else (r"\iffalse", r"\fi")
    table = f"% {matrix.title}\n{begin}\n{_matrix(matrix.rows)}{end}"
    preamble = "\n".join([_PREAMBLE, *declarations(table + body)])
    carried = "\n".join(f"% {line}" for line in link_lines(link.carried(report.results.scenario)))
    return documents.joined([table, preamble, r"\begin{document}\small\raggedright", body + r"\end{document}", carried])
