from collections.abc import Iterable, Mapping
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from annotations.label import MAX_INTENSITY, TERM_FIELDS
from annotations.schemes import PARTIAL_VERDICTS

TEXT, INTENSITY, NO_CATEGORY = "post", "severity", "unknown"
COLOURS = ("#1f77b4", "#2ca02c", "#9467bd", "#ff7f0e", "#d62728", "#8c564b", "#e377c2", "#17becf")
# Label Studio lays every text out from left to right, which jumbles Arabic around a Latin word.
STYLE = ".lsf-richtext, .lsf-richtext__line { unicode-bidi: plaintext; }"


def labelling_config(terms: Mapping[str, Iterable[str]]) -> str:
    view = Element("View")
    SubElement(view, "Style").text = STYLE
    labels = SubElement(view, "Labels", name="spans", toName=TEXT)
    for key, colour in zip(dict.fromkeys([*terms["categories"], NO_CATEGORY]), cycle(COLOURS)):
        SubElement(labels, "Label", value=key, background=colour)
    SubElement(view, "Text", name=TEXT, value="$text")
    _add_choices(view, "verdict", "single-radio", PARTIAL_VERDICTS.values())
    for name in TERM_FIELDS:
        _add_choices(view, name, "multiple", terms[name])
    SubElement(view, "Header", value=f"Intensity (0-{MAX_INTENSITY})")
    SubElement(view, "Number", name=INTENSITY, toName=TEXT, min="0", max=str(MAX_INTENSITY))
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def _add_choices(view: Element, name: str, choice: str, values: Iterable[str]) -> None:
    SubElement(view, "Header", value=name.capitalize())
    control = SubElement(view, "Choices", name=name, toName=TEXT, choice=choice, showInline="true")
    for value in values:
        SubElement(control, "Choice", value=value)
