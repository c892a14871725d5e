from annotations.label import Label, Span

ABUSE = "Kes sesini aptal, sen tam bir salaksın"
KIND = "The new library opens on Saturday, and entry is free."
FRENCH = "La nouvelle bibliothèque ouvre ses portes samedi matin"


def marked(category, start=0, end=2, hate=False):
    spans = (Span(start, end, category, 0.7),)
    return Label(hate, True, spans, (category,), targets=(), groups=(), intensity=5)
